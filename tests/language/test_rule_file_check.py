"""What the check finds in a rule file that could be played, and on which line."""

import itertools
import re
import tomllib
from random import Random

import pytest
import tomlkit
from click.testing import CliRunner

from bleedout.cli import main
from bleedout.language.check.slips import slips
from bleedout.language.export import exported
from bleedout.language.format import Step, walk
from bleedout.language.reading import RuleFileError, read_rule_file, ruleset_from, slips_in
from bleedout.language.voice import Voice
from bleedout.model.toml_lines import Lines
from bleedout.rulesets.catalogue import IN_FILES, RULESETS
from tests.language.test_rule_files import HEAD, MANUAL, POOLED, SAMPLE, playing, spots

EXAMPLES = re.findall(r"```toml\n(.*?)```", MANUAL, re.S)
FALL = '[[on.fall]]\nbecome = "dying"\n'
TURN = FALL + "[[on.own_turn]]\n"
D6 = TURN + 'roll = "1d6"\n'
FAILURES = '[counters.failures]\nname = "Failures"\nwhile = "dying"\nhigh = {}\n'.format
THREE_KILL = '[[on.always]]\nif = "failures >= 3" #!\nbecome = "dead"\n'
TICK = "[[on.round_end]]\nadd.rounds_left = -1\n"
WAKING = '[statuses.waking]\nname = "Wakes"\nwhile = "stable"\nthen = { become = "up" }'
DC = '[options.dc]\nname = "DC"\ndefault = 3\n'


def rows(*tests, after=D6):
    """The last row is the one at fault."""
    return after + "rows = [\n" + "".join(f"\n{{ if = {each} }}," for each in tests) + " #!\n]\n"


def kills_if(test, event="round_end"):
    return f'{FALL}[[on.{event}]]\nif = "{test}" #!\nbecome = "dead"\n'


# The line at fault is marked with #!.
SLIPS = [
    (rows('"1-2"'), 'like "roll >= 1 and roll <= 2"'),
    (rows("1"), 'like "roll == 1"'),
    (rows('"roll == 1"', '"6"'), 'like "roll == 6"'),
    (rows('"roll == 1 or 2"'), "2 is compared with nothing"),
    (rows('"roll = 3-5"'), "write roll >= 3 and roll <= 5"),
    (TURN + 'test = 12 #!\nfail.become = "dead"', 'like "1d20 >= 12"'),
    ("below_zero = -10 #!\n" + FALL, "Write true or false"),
    (kills_if("type == 'fier'", "blow"), "Did you mean fire?"),
    (kills_if("type in ('acid', 'silver')", "blow"), "goes in damage_types"),
    ('damage_types.fier = "Fire"\n' + kills_if("type == 'fire'", "blow"), "but has fier"),
    (kills_if("hp == -10").replace("[[", "below_zero = true\n[[", 1), "Write hp <= -10"),
    (
        FALL + "set.rounds_left = 3\n" + TICK + 'then = {if = "rounds_left=0", become = "up"} #!',
        "Move it under [[on.clock_out]]",
    ),
    (
        FALL + 'roll = "1d6"\n[[on.hit_while_down]]\nbecome = "dying"\n' + TICK
        + '[[on.dying]]\nset.rounds_left = "roll" #!',
        "when on.hit_while_down leads here",
    ),
    (kills_if("roll == 1"), "nothing has been rolled yet"),
    (TURN + 'roll = "1d6"\nif = "roll == 1" #!', "a step's if comes before its roll"),
    (TURN + 'say = "It is {roll}." #!', "nothing has been rolled yet"),
    ('[[on.fall]]\nroll = "1d6"\nas = "x"\n' + kills_if("x > 3"), "Keep it in a counter"),
    (kills_if("critical"), "only a blow has it"),
    (kills_if("type == 'fire'"), "only a blow has it"),
    (kills_if("magical", "blow"), "only healing has it"),
    (TURN + 'say = "{helper} looks on." #!', "no ally takes part"),
    (FALL + '[actions.a]\nname = "A"\ntest = "dose or 1d6 > 3" #!', "Give the action an item"),
    (FAILURES(2) + TURN + "add.failures = 1\n" + THREE_KILL, "high of 2. Raise that. See line 7"),
    (FAILURES(2) + DC + kills_if("failures >= dc") + "[[on.own_turn]]\nadd.failures = 1", "of 2"),
    (FAILURES(3) + TURN + "add.failures = 1\n" + kills_if("failures > 3"), "its high of 3"),
    (FAILURES(3) + TURN + "set.failures = 1\n" + THREE_KILL, "add.failures = 1"),
    (FAILURES(3) + FALL + THREE_KILL, "add.failures = 1"),
    (FAILURES(9) + TURN + "add.failures = 2\n" + kills_if("failures == 3"), "failures >= 3"),
    (kills_if("hp <= -10"), "Add below_zero = true"),
    (kills_if("hp < 0", "blow"), "Add below_zero = true"),
    (kills_if("hp <= -con"), "Add below_zero = true"),
    (kills_if("-hp >= max_hp / 2"), "Add below_zero = true"),
    (kills_if("hp <= -dc") + DC, "Add below_zero = true"),
    (kills_if("critical or hp <= -10", "blow"), "hp ≤ -10 is never true: HP stops at 0"),
    ('[formulas]\ngone = "-10"\n' + kills_if("hp <= gone"), "Add below_zero = true"),
    (TURN + 'rows = [{ if = "hp > -10" },\n{ become = "dead" }] #!', "Add below_zero = true"),
    (FALL + "[[on.round_end]]\nadd.rounds_left = -1 #!", "Start it with set.rounds_left"),
    (kills_if("rounds_left == 1"), "Start it with set.rounds_left"),
    (FALL + '[[on.clock_out]] #!\nbecome = "stable"', "Start it with set.rounds_left"),
    (
        "[[on.fall]]\nset.rounds_left = 3\n" + FALL + "[[on.round_end]]\nadd.rounds_left = -1 #!",
        "a change of condition clears it",
    ),
    (FALL + "set.rounds_left = 3 #!", "no step counts it down"),
    (FALL + "set.rounds_left = 3 #!\n[[on.round_end]]\nadd.rounds_left = 1", "counts it down"),
    (FALL + "[[on.round_end]]\nset.rounds_left = -1 #!", "use add"),
    (FALL + "lose.con = -1 #!", "Leave out the minus sign"),
    (rows('"roll >= 2"', '"roll >= 5"'), "Here roll is 1. Only the first row"),
    (rows('"roll == 3"', '"roll == 3"'), "Here roll is 1 to 2 or 4 to 6."),
    (rows('"roll == 7"'), "Here roll is 1 to 6."),
    (rows('"roll <= 2 and roll >= 5"'), "never true"),
    (rows('"roll >= con"', '"roll >= con + 5"'), "the rows above"),
    (rows('"roll == 17"', after=TURN + 'roll = "d66"\n'), "11 to 16 or 21 to 26"),
    (rows('"amount > 5"', '"amount > 10"', after=FALL + "[[on.blow]]\n"), "the rows above"),
    (rows('"roll == 1"', after=TURN + 'test = "1d20 >= 10"\npass.'), "Here roll is 10 to 20."),
    (D6 + 'rows = [{ say = "A" },\n{ if = "roll == 1" }] #!', "a row with no if last"),
    (D6 + 'rows = [{ if = "roll <= 6" },\n{ become = "dead" }] #!', "the rows above take every"),
    (TURN + 'test = "1d6 >= 10" #!\npass.become = "stable"', "Here the roll is 1 to 6."),
    (TURN + 'test = "1d20 <= 20"\nfail.become = "dead" #!', "can never fail"),
    (TURN + 'test = "1d20 >= 10" #!\nbecome = "stable"', "whatever the result"),
    (TURN + 'roll = "1d20 >= 10" #!\nthen.become = "stable"', "whatever the result"),
    (TURN + 'stop = true\n[[on.own_turn]] #!\nsay = "A"', "always stops the event"),
    ('[[on.fall]]\nbecome = "dead"\n[[on.fall]] #!\nbecome = "dying"', "or kills the figure"),
    (kills_if("dying", "fall").removeprefix(FALL), "the figure is up or unconscious"),
    (kills_if("stable"), "only while rounds_matter is true"),
    ('can_heal = "not dying"\n' + kills_if("dying", "healing"), "can_heal is false"),
    ('[[on.fall]]\nsay = "Down"\n[[on.dying]] #!\nsay = "A"', 'Add become = "dying"'),
    (FALL + '[statuses.limp] #!\nname = "Limp"', 'Add gain = "limp"'),
    (FALL + '[[steps.bleed]] #!\nsay = "A"', 'Add do = "bleed"'),
    (FALL + '[[on.stable]]\ngain = "waking" #!\n' + WAKING, "Add rounds, minutes"),
    ('[[on.fall]]\ngain = "waking"\nhours = 1\n' + FALL + WAKING + " #!", "Check its while"),
    (
        FALL + '[[on.dying]] #!\nbecome = "stable"\n[[on.stable]]\nbecome = "dying"',
        "on.dying and on.stable set each other off without end",
    ),
    (
        FALL + '[[on.dying]] #!\nif = "hp <= 0"\nbecome = "stable"\n'
        '[[on.stable]]\nif = "hp < 1"\ndo = "fall"',
        "set each other off without end",
    ),
    (
        FALL + "set.rounds_left = 2\n" + TICK + "[[on.clock_out]] #!\nset.rounds_left = 0",
        "on.clock_out sets itself off",
    ),
    (
        FALL + 'gain = "x"\ndays = 1\n[statuses.x]\nname = "X"\nthen = { gain = "x", days = 0 } #!',
        "statuses.x sets itself off",
    ),
]  # fmt: skip


def marked_line(source):
    return source[: source.index("#!")].count("\n") + 1


@pytest.mark.parametrize(("body", "fix"), SLIPS, ids=[fix for _, fix in SLIPS])
def test_a_slip_is_refused_once_with_its_line_and_a_fix(body, fix):
    with pytest.raises(RuleFileError, match=re.escape(fix)) as refused:
        read_rule_file((HEAD + body).encode())
    assert re.findall(r"(?m)^line (\d+)", str(refused.value)) == [str(marked_line(HEAD + body))]


SOUND = {
    "a step switched off": TURN + 'if = false\nbecome = "dead"',
    "a last row that is always true": rows('"roll == 1"', "true"),
    "a button that is always there": FALL + '[actions.a]\nname = "A"\nby = "gm"\nif = 1',
    "a guard that is never needed": kills_if("not dead and hp <= 0"),
    "a roll from the step that set this off": '[[on.fall]]\nroll = "1d6"\nbecome = "dying"\n'
    '[[on.dying]]\nif = "roll == 6 or critical"\nbecome = "stable"',
    "the same dice twice": TURN + 'test = "1d6 > 1d6"\npass.test = "1d6 <= 1d6"\n'
    'pass.pass.become = "up"',
    "a counter kept by hand": '[counters.luck]\nname = "Luck"\n' + kills_if("luck >= 3"),
    "a type of its own": 'damage_types.silver = "Silver"\n' + kills_if("type == 'silver'", "blow"),
    "an option that lets HP sink": 'below_zero = "dc > 5"\n' + DC + kills_if("hp < -9"),
    "a clock that is stopped": FALL + "set.rounds_left = 3\n" + TICK + "[[on.healing]]\n"
    'become = "up"\nset.rounds_left = 0\nthen.say = "Saved"',
    "a status that renews": FALL + 'gain = "x"\nhours = 1\n[statuses.x]\nname = "X"\n'
    'then = { gain = "x", hours = 1 }',
    "rounds for the dead": FALL + '[[on.dead]]\ngain = "x"\nrounds = 10\n[statuses.x]\n'
    'name = "X"\nwhile = "dead"\nthen.say = "Too late"',
    "a circle that dice end": FALL + '[[on.dying]]\ntest = "1d6 > 1"\npass.become = "stable"\n'
    '[[on.stable]]\nbecome = "dying"',
    "a circle that a counter ends": '[counters.n]\nname = "N"\n[[on.fall]]\nset.n = 0\n' + FALL
    + '[[on.dying]]\nbecome = "stable"\n[[on.stable]]\nif = "n < 5"\nadd.n = 1\nbecome = "dying"',
    "a second wind": FALL + '[[on.dead]]\nbecome = "up"\nset.hp = 1',
    "a test for the GM to judge": TURN + 'test = "1d20 >= 10"\nsay = "The GM decides."',
}  # fmt: skip


@pytest.mark.parametrize("body", SOUND.values(), ids=SOUND)
def test_a_file_that_means_what_it_says_has_no_slip(body):
    assert slips_in(HEAD + body) == ()


def test_a_file_with_too_many_ways_to_follow_keeps_its_plainer_slips(monkeypatch):
    monkeypatch.setattr("bleedout.language.check.unreached.MOST_WORK", 2_000)
    lists = "".join(f'[[steps.s{n}]]\ndo = "s{n + 1}"\n' * 2 for n in range(25))
    (slip,) = slips_in(f'{HEAD}[[on.fall]]\ndo = "s0"\n[[steps.s25]]\nif = 2\n{lists}')
    assert slip.startswith("line 7: ")


def test_the_samples_and_the_manuals_examples_have_no_slip():
    whole, bleeding, *sections = EXAMPLES
    pieces = [f"{HEAD}below_zero = true\n{TURN}{bleeding}", *(HEAD + each for each in sections)]
    assert {slips_in(source) for source in (SAMPLE, POOLED, whole, *pieces)} == {()}


def values_of(option):
    if isinstance(option.default, bool):
        return [True, False]
    if isinstance(option.default, int):
        return [option.low, option.default, option.high]
    return list(option.choices or option.suggest or ["", option.default])


@pytest.mark.parametrize("id", IN_FILES)
def test_a_shipped_ruleset_has_no_slip_as_downloaded_under_any_options(id):
    ruleset, random = RULESETS[id], Random(1)
    values = {name: values_of(option) for name, option in ruleset.file.options.items()}
    # Every value of every option is tried, each time beside others picked at random.
    columns = [itertools.cycle(random.sample(each, len(each))) for each in values.values()]
    for _ in range(max(map(len, values.values()), default=0) + 1):
        options = ruleset.options_type.model_construct(
            **{name: next(column) for name, column in zip(values, columns, strict=True)}
        )
        if getattr(options, "dies_at", None) == "":
            options = options.model_copy(update={"bleed": ""})
        assert slips_in(exported(ruleset.source, options, RULESETS)[1]) == ()


def test_every_slip_is_told_in_the_order_of_the_file(tmp_path):
    file = tmp_path / "ours.toml"
    hidden = TURN + 'if = "hp <= -10"\nroll = "1d6"\n'
    file.write_text(HEAD + rows('"1-2"', '"roll == 3 or 4"', '"roll == 7"', after=hidden))
    checked = CliRunner().invoke(main, ["rules", "check", str(file)])
    assert re.findall(r"line (\d+): ", checked.stderr) == ["7", "11", "12", "13"]
    assert (checked.exit_code, checked.stdout) == (2, "")
    odds = CliRunner().invoke(main, ["odds", str(file)])
    assert (odds.exit_code, "line 7: " in odds.stderr) == (0, True)


def test_a_stored_file_with_a_slip_goes_on_playing_and_its_gm_is_told():
    game = playing(HEAD + rows('"1-2", become = "stable"'))
    (slip,) = game.rules.receipt(1).slips
    assert slip.startswith("line 10: on.own_turn, step 1, rows, step 1, if: ")
    game.hit(10)
    game.end_turn(6)
    assert game.now == (0, "stable")
    assert playing(SAMPLE).rules.receipt(1).slips == ()


def random_step(random, depth=0):
    def pick(*choices):
        return random.choice(choices)

    def test():
        left = pick("roll", "roll", "hp", "n", "rounds_left", "sore", "roll - n", "roll / 2")
        compared = f"{left} {pick('<', '>=', '==', '!=')} {pick(0, 1, 2, 3, 'n', 'con_mod')}"
        return pick(compared, compared, compared, "dying", "stable", "not up", "critical")

    parts = {
        "if": lambda: pick(test(), f"{test()} {pick('and', 'or')} {test()}"),
        "test": lambda: pick("1d4 >= 3", "1d4 - n < 2", "n >= 1d4", "1d2 == 1d2"),
        "become": lambda: pick("up", "unconscious", "dying", "dying", "stable", "dead"),
        "set": lambda: {pick("hp", "n", "rounds_left"): pick(1, 2, "n")},
        "add": lambda: {pick("hp", "n", "rounds_left"): pick(-1, 1)},
        "gain": lambda: "sore",
    }
    step = {key: make() for key, make in parts.items() if random.random() < 0.3}
    step |= {"rounds": 1} if "gain" in step else {}
    inner = ["rows", "then", *(("pass", "fail") if "test" in step else ())]
    for key in inner if depth < 2 else ():
        if random.random() < 0.3:
            step[key] = [random_step(random, depth + 1) for _ in range(2)]
    return step if "test" in step or random.random() < 0.6 else step | {"roll": "1d4"}


@pytest.mark.parametrize("seed", range(8))
def test_no_step_that_is_said_to_be_out_of_reach_is_taken_in_a_fight(seed, monkeypatch):
    random, taken, speak = Random(seed), set(), Voice.speak
    events = ("fall", "hit_while_down", "healing", "own_turn", "round_end", "dying", "always")
    document = tomllib.loads(HEAD) | {
        "below_zero": random.random() < 0.5,
        "counters": {"n": {"name": "N", "high": 2, "while": "dying"}},
        "statuses": {"sore": {"name": "Sore", "then": [random_step(random)]}},
        "on": {event: [random_step(random) for _ in range(2)] for event in events},
    }
    steps = [node[key] for node, key in spots(document) if isinstance(node, list)]
    for number, step in enumerate(steps):
        step["detail"] = str(number)
    source = tomlkit.dumps(document)
    monkeypatch.setattr(Voice, "speak", lambda self, x: (taken.add(x.detail), speak(self, x)))
    for _ in range(4):
        game = playing(source)
        game.checks_replies, game.roller = False, lambda sides: random.randint(1, sides)
        for _ in range(4):
            game.hit(random.randint(1, 12), critical=random.random() < 0.5, maximum=False)
            game.end_turn()
            game.end_turn()
            game.heal(random.randint(0, 3))
    file = ruleset_from(source).file
    out = {x.place for x in slips(file) if re.match("this (is never|never happens)", str(x))}
    parts = [(place, part) for place, part in walk(file) if isinstance(part, Step)]
    assert taken
    assert [at for at, step in parts if step.detail in taken and out & {at, (*at, "if")}] == []


WRITTEN = '''format = 1
summary = [ # A [heading] = {
  """Two
  [[on.fall]]""",
  { say = 'a = "b", # c' },
]
on."own_turn" . roll = "1d4"
[[on.fall]]
[[on.blow]]
[[ on.fall ]]
rows = [{ set.hp = 1 },
  { set = { hp = 2 } }]
[[on.fall.then]]
[[on.fall.then]]
say = "\\\\"
'''


@pytest.mark.parametrize(
    ("place", "line"),
    [
        (("summary", 0, "say"), 3),
        (("summary", 1, "say"), 5),
        (("on", "own_turn", 0, "roll"), 7),
        (("on", "fall", 1, "missing"), 10),
        (("on", "fall", 1, "rows", 1, "set", "hp"), 12),
        (("on", "fall", 1, "then", 1, "say"), 15),
        (("name",), 1),
    ],
)
def test_a_key_is_found_however_it_is_written(place, line):
    assert Lines(WRITTEN).of(place) == line


@pytest.mark.parametrize("id", ["5e", "dcc"])
def test_a_misspelt_key_on_any_line_is_refused_with_that_line(id):
    lines = RULESETS[id].source.split("\n")
    for number, line in enumerate(lines):
        if re.match(r"\w+ = |  \{ ", line):
            wrong = line.replace(" =", "X =", 1)
            with pytest.raises(RuleFileError, match=f"^line {number + 1}: "):
                ruleset_from("\n".join([*lines[:number], wrong, *lines[number + 1 :]]))


@pytest.mark.parametrize(
    "source",
    [
        HEAD + '[[on.fall]]\nsay = """Ow #!\n[[on.blow]]\nend = ["a"]\n',
        HEAD + "[[on.fall]]\nrows = [ #!\n{},\n",
        HEAD + "a = " + "[" * 60 + "]" * 60 + " #!\n",
        HEAD + '[[on.fall]]\n[actions.rescue] #!\nby = "gm"\n',
        HEAD + "[[on.fall]]\nset.hp = 1\nset.hpp = 1 #!\n",
        HEAD + '[options.dc]\nname = "DC"\ndefault = 120 #!\n',
        HEAD.replace('"ours"', '"5e" #!'),
    ],
)
def test_every_mistake_has_its_line(source):
    with pytest.raises(RuleFileError, match=rf"line {marked_line(source)}\b"):
        read_rule_file(source.encode(), RULESETS)
