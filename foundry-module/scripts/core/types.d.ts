// The module's own types. Those that it shares with the engine are in `protocol.d.ts`.
export {};

declare global {
  namespace Wire {
    type Condition = Figure["condition"];
    type Values = OpenQuestion["answers"];
    type Event = { id: string; kind: string; turn: number; [field: string]: unknown };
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

  /** One figure on the catching-up card. */
  interface HeldFigure {
    uuid: string;
    name: string;
    entries: string[];
    blows: number[];
    turns: number;
    healings: number[];
    others: number;
    hadTurn: boolean;
    ownTurn: boolean;
    /** Whether a question is open, and whether it asks only for dice. */
    question: boolean;
    asking: boolean;
    offer: boolean;
    warnings: Wire.Text[];
  }
  type Backlog = { turn: number; figures: HeldFigure[] };

  interface Reply {
    ok: boolean;
    /** For the person who clicked, as plain text. */
    message?: string;
  }
}
