// The daemon's models, as the module reads them. A test holds their fields against the originals.
export {};

declare global {
  namespace Wire {
    type Condition = "up" | "unconscious" | "dying" | "stable" | "dead";
    type Person = "gm" | "owner" | "helper";
    type Values = Record<string, boolean | number | string | number[]>;
    type Event = { id: string; kind: string; turn: number; [field: string]: unknown };

    interface Text {
      key: string;
      values: Record<string, number | string | Text>;
    }
    interface Roll {
      label: string;
      sides: number;
      faces: number[];
      physical: boolean;
    }
    interface Line {
      text: Text;
      roll: Roll | null;
      bonus: number;
      passed: boolean | null;
      style: string;
      countdown: boolean;
    }
    interface Card {
      title: Text;
      name: string;
      helper: string | null;
      lines: Line[];
      private: boolean;
    }
    interface Choice {
      value: string;
      label: Text;
    }
    interface Blank {
      name: string;
      kind: "number" | "tick" | "choice" | "lines" | "dice";
      label: Text;
      default: Values[string] | null;
      low: number;
      high: number;
      dice: number;
      choices: Choice[];
      per_figure: boolean;
    }
    interface Question {
      to: Person;
      prompt: Text;
      blanks: Blank[];
    }
    interface Effect {
      id: string;
      name: Text;
      reminder: Text;
      icon: string;
      status: string | null;
      score: string | null;
      change: number;
      removable: boolean;
      link: string | null;
      counter: string | null;
      level: number | null;
    }
    interface Action {
      name: string;
      label: Text;
      by: Person;
      blanks: Blank[];
      kind: "action" | "override";
      once_a_turn: boolean;
      party: Text | null;
      for_unhurt: boolean;
      span: string | null;
      passes_time: boolean;
    }
    interface Score {
      name: string;
      label: Text;
      low: number;
      high: number;
      default: number | null;
      optional: boolean;
    }
    interface Attempt {
      explain: Text;
      bonus: string[][];
      odds: Record<string, string>;
      dose: boolean;
      carrying: boolean | null;
      talent?: string | null;
      levels_off?: boolean;
    }
    interface Derived {
      source: string;
      values: Record<string, number>;
    }
    interface Rescue {
      ways: Attempt[];
      derived: Record<string, Derived>;
      tried: string[];
      reach?: "require" | "remind" | null;
    }
    interface Button {
      action: string;
      on_card: boolean;
      note: Text | null;
      blocked: Text | null;
      defaults: Values;
      help?: Rescue | null;
      countdown?: boolean;
    }
    interface Countdown {
      text: Text;
      short: string;
      turns: number | null;
    }
    interface View {
      standing: Line[];
      effects: Effect[];
      offers: Button[];
      ticking: boolean;
      in_danger: boolean;
      in_peril?: boolean;
      own_turn: boolean;
      counters?: Record<string, number>;
      countdown?: Countdown | null;
      basis?: Record<string, number> | null;
    }
    interface Figure {
      hp: number;
      condition: Condition;
      injuries: string[];
      losses: { score: string; amount: number; on_sheet?: boolean }[];
      notes: Record<string, object>;
      links: object[];
      ruled_by?: string[];
    }
    interface OpenQuestion {
      question: Question;
      event: Event;
      helper: string | null;
      answers: Values;
    }
    interface Undoable {
      revision: string;
      kind: string;
      amount: number | null;
      action: string | null;
      meant: number | null;
      reroll: number | null;
      typed?: number | null;
    }
    interface State {
      format: number;
      world: string;
      uuid: string;
      count: number;
      revision: string;
      turn: number;
      ruleset: string | null;
      stamp: string;
      figure: Figure;
      question: OpenQuestion | null;
      undo: Undoable | null;
      card: string | null;
      had_turn: boolean;
      played_to?: number | null;
      retry?: string | null;
    }
    interface Sheet {
      name: string;
      hp: number;
      max_hp: number;
      floor: 0 | null;
      ceiling: number | null;
      scores: Record<string, number>;
      offstage: boolean;
      pools?: string[];
      counters?: Record<string, number>;
    }
    interface Dose {
      item: string;
      name: string;
      carried: number;
    }
    interface Helper {
      uuid: string;
      name: string;
      condition: Condition;
      scores: Record<string, number>;
      talents: string[];
      dose: Dose | null;
      adjacent: boolean;
      hp: number | null;
      max_hp: number | null;
      prone: boolean;
      hindrance: string | null;
    }
    interface HelperChange {
      uuid: string;
      item: string | null;
      doses: number;
      prone: boolean | null;
    }
    interface Learned {
      uuid: string;
      score: string;
      value: number;
    }
    interface TakenBack {
      blow: string;
      instead: { id: string; amount: number } | null;
    }
    interface Result {
      parent: string | null;
      state: State;
      view: View;
      card: Card | null;
      settles: string | null;
      helper: HelperChange | null;
      learned: Learned[];
      restore: Record<string, number>;
      strike: string | null;
      retire: string | null;
      dropped: Text | null;
      taken_back: TakenBack | null;
    }
    interface Unfinished {
      event: Event;
      helper: string | null;
      mode: string;
      result: Result;
    }
    interface RulesetInfo {
      id: string;
      options_schema: Loose;
      actions: Action[];
      hit_blanks: Blank[];
      healing_blanks: Blank[];
      tables: string[];
      home_systems: string[];
      // A rulebook that release 1.0.0 stored has none of the rest.
      offered_on?: string[];
      ships_tables?: boolean;
      words?: Record<string, string>;
      scores?: Score[];
      counters?: string[];
      downloadable?: boolean;
    }
    interface RuleFileChecked {
      ref: number;
      type: "rule_file_checked";
      rulebook: RulesetInfo;
      source: string;
    }
    interface RuleFileExported {
      ref: number;
      type: "rule_file_exported";
      name: string;
      source: string;
    }
    interface RulesTried {
      ref: number;
      type: "rules_tried";
      faults: Record<string, string>;
      slips?: Record<string, { why: Text; fix: string | null }>;
      sentences: Text[];
      chances: Chances[];
    }
    interface Welcome {
      type: "welcome";
      protocol: number;
      version: string;
      daemon: string;
      rulebooks: RulesetInfo[];
      notices: Text[];
    }
    interface Chances {
      unaided: string;
      aided: string;
      rescuer: string | null;
      why: Text | null;
    }
  }

  /** A state as it is kept on the actor, with the view that came with it. */
  type State = Wire.State & { view: Wire.View };

  /** What a person asks the leader to do. */
  interface Click {
    kind:
      | "action"
      | "override"
      | "answer"
      | "withdraw"
      | "undo"
      | "correct"
      | "retype"
      | "party"
      | "verdict";
    turn: number;
    uuid?: string;
    revision?: string | null;
    action?: string;
    helper?: string;
    values?: Wire.Values;
    /** For `party` and `verdict`, which are about several figures. */
    figures?: {
      uuid: string;
      revision?: string | null;
      values?: Wire.Values;
      entries?: string[];
      hadTurn?: boolean;
      asking?: boolean;
    }[];
    choice?: "resolve" | "waive";
  }

  /** One figure on the catching-up card. Cards that 1.0.0 posted lack the optional fields. */
  interface HeldFigure {
    uuid: string;
    name: string;
    entries: string[];
    blows: number[];
    turns: number;
    healings?: number[];
    others?: number;
    hadTurn?: boolean;
    ownTurn?: boolean;
    /** Whether a question is open, and whether it asks only for dice. */
    question?: boolean;
    asking?: boolean;
    warnings?: Wire.Text[];
  }
  type Backlog = { turn: number; figures: HeldFigure[] };

  interface Reply {
    ok: boolean;
    /** For the person who clicked, as plain text. */
    message?: string;
  }
}
