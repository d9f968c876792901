import csv
import io
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bleedout.bundled import MODULE
from bleedout.model.table import (
    DAMAGE_TYPES,
    SCORES,
    STATUSES,
    Affliction,
    Loss,
    Row,
    Table,
    TableError,
)
from bleedout.storage.shipped import shipped
from bleedout.tables import (
    MAX_BYTES,
    TableResult,
    read_file,
    read_results,
    write_csv,
    write_results,
)
from bleedout.tables.effects import tidy

CLEAN = "Total,Text,Death Dice,Outcome\n1-6,Touché,2,\n7+,Gone,,Dead\n"
CLEAN_TABLE = Table(
    rows=(
        Row(low=1, high=6, text="Touché", death_dice=2),
        Row(low=7, high=None, text="Gone", outcome="dead"),
    )
)
seeded = settings(derandomize=True, deadline=None, max_examples=50)


def read_csv(data):
    return read_file(data).table


def refusal(read, source):
    with pytest.raises(TableError) as caught:
        read(source)
    return str(caught.value)


def one_cell(heading, cell):
    return f'Total,DD,{heading}\n1+,1,"{cell}"\n'.encode()


def one_result(text):
    return [TableResult(low=1, high=999, text=text)]


def lasting(row):
    return [(status.name, status.rounds) for status in row.statuses]


# Our own tables


@pytest.mark.parametrize("damage_type", DAMAGE_TYPES)
def test_shipped_tables_keep_to_their_bands(damage_type):
    *rows, last = shipped(damage_type).rows
    assert [(row.low, row.high) for row in rows] == [(n, n) for n in range(1, 25)]
    assert (last.low, last.high, last.outcome) == (25, None, "dead")
    for row in rows[:6]:
        assert row.death_dice <= 1
        assert all(status.rounds == 1 for status in row.statuses)
    assert all(1 <= row.death_dice <= 3 and row.statuses for row in rows[6:12])
    assert not any(row.injury or row.losses for row in rows[:12])
    assert all(2 <= row.death_dice <= 4 and row.injury for row in rows[12:18])
    assert not any(row.outcome for row in rows[:18])
    assert all(3 <= row.death_dice <= 5 and row.outcome == "fatal" for row in rows[18:])
    assert {status.name for row in rows for status in row.statuses} <= set(STATUSES)


def test_every_shipped_line_is_short_and_its_own():
    lines = [row.text for name in DAMAGE_TYPES for row in shipped(name).rows]
    assert len(set(lines)) == 150
    assert all(0 < len(line) <= 100 for line in lines)


def test_the_two_rows_of_the_worked_example():
    nose, finger = (shipped("piercing").row_for(total) for total in (13, 15))
    assert (nose.injury, nose.death_dice, nose.losses) == ("lost nose", 2, ())
    assert lasting(nose) == [("shaken", None)]
    assert (finger.injury, finger.death_dice) == ("lost finger", 2)
    assert lasting(finger) == [("arm_disabled", None), ("disarmed", 1), ("staggered", None)]
    assert finger.losses == (Loss(score="dex", amount=1),)


def test_an_unknown_damage_type_is_told_the_choices():
    assert "slashing, piercing" in refusal(shipped, "../sonic")


@pytest.mark.parametrize("status", STATUSES)
def test_every_status_has_an_icon_with_a_size(status):
    icon = ElementTree.parse(MODULE / "icons" / f"{status}.svg").getroot()
    assert (icon.get("width"), icon.get("height")) == ("64", "64")


# CSV


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("text", ["é", "It’s “fine” – ½ an ear…", "Œil crevé", "Größe", "¿Qué?"])
def test_short_files_keep_their_letters(encoding, text):
    data = f"Total,Text,DD\r\n1+,{text},1\r\n".encode(encoding)
    assert read_csv(data).rows[0].text == text


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n,,,,,\n\n"),
        CLEAN.replace("Total,Text,Death Dice", " TOTAL , text ,death_dice"),
        CLEAN.replace("1-6", "1 – 6"),
        CLEAN.replace(",2,", ",2.0,-"),
        CLEAN.replace("Dead", "dead."),
        CLEAN.replace("7+", "The worst,,,\n7+"),
        "Wounds, by Ann\n\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        '"Total";"Text";"DD";"Outcome"\n"7+";"Gone";"";"Dead"\n"1-6";"Touché";"2,0";""\n',
        "From,To,Text,Bleed,Internal Bleed,Pain Dice,Outcome\n1,6,Touché,1,,1\n7+,,Gone,,,,Dead",
        "Roll,Description,GM notes\n1-6,Touché [2 DD],was 3 DD\n7+,Gone [Dead]\n,,try it out",
    ],
)
def test_a_saved_file_reads_like_a_clean_one(saved):
    assert read_csv(saved.encode()) == CLEAN_TABLE


@pytest.mark.parametrize(
    "date",
    [
        *("7-Dec", "Jul-12", "Jul 12", "07. Dez", "12-juil.", "7月12日", "7/12", "7.12."),
        *("12/07/2026", "07.12.2026", "2026-07-12", "2026-07-12 00:00:00", "46215"),
    ],
)
def test_a_date_is_refused_with_the_row_that_the_spreadsheet_shows(date):
    saved = f'Wounds\n\nTotal,Text,DD\n1-6,"Two\nlines",1\n{date},Ouch,2\n'
    message = refusal(read_csv, saved.encode())
    assert message.startswith(f'In row 5, "{date}" looks like a range')
    assert "date" in message


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("Total,DD\n9+,2\n\n1-6,1", "gap between row 4 (1 to 6) and row 2 (9+)"),
        ("Total,DD\n1-6,1\n5+,2", "overlap between row 2 (1 to 6) and row 3 (5+)"),
        ("Total,DD\n1,1\n,2", "In row 3, the total is missing"),
        ("Total,Roll,DD\n1,1,1", "In row 1, the headings"),
        ("Total,Text,DD\n1+,Ouch,1,2", "In row 2, there is a cell too many"),
        ('Total,DD,Text\n1,1,"Ouch\n2,1,Oof\n', "In row 2, a cell that starts with a quotation"),
        ("Total,DD\n", "no rows"),
        ("1,Ouch,2\n", "no header row"),
        ("", "No table was found"),
        pytest.param("x" * (MAX_BYTES + 1), "over 700 KB", id="too big"),
        pytest.param("Total,DD\n" + "1,1\n" * 201, "limit is 200", id="too long"),
        pytest.param("Total,DD" + "," * 99_000 + "\na" * 30_000, "over 5,000 lines", id="too wide"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(saved, cause):
    assert cause in refusal(read_csv, saved.encode())


@pytest.mark.parametrize(
    ("heading", "cell", "cause"),
    [
        ("Bleed", "1.5", "not a number of Death Dice"),
        ("Statuses", "Shaken, two rounds", "a number of rounds"),
        ("Statuses", "Shaken until dawn", "a number of rounds"),
        ("Losses", "+1 DEX", "not a loss of score"),
        ("Losses", "#NAME?", "formula"),
        ("Outcome", "Maybe", "not an outcome"),
        ("Effects", "Fatl", "not an effect"),
    ],
)
def test_a_cell_is_never_dropped_or_guessed(heading, cell, cause):
    message = refusal(read_csv, one_cell(heading, cell))
    assert message.startswith(f'In row 2, "{cell}"')
    assert cause in message


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Shaken, 1 round; On Fire", [("shaken", 1), ("On Fire", None)]),
        ("shaken (2 rounds), prone", [("shaken", 2), ("prone", None)]),
        ("Shaken\nProne for 1 round.", [("shaken", None), ("prone", 1)]),
        ("Shaken and arm disabled", [("shaken", None), ("arm_disabled", None)]),
        ("Shaken, surrounded", [("shaken", None), ("surrounded", None)]),
        ("none", []),
    ],
)
def test_lists_of_statuses(cell, expected):
    assert lasting(read_csv(one_cell("Statuses", cell)).rows[0]) == expected


@pytest.mark.parametrize("text", ["=1+1", "+1 ear", "-ouch", "@home", "'=quoted"])
def test_a_spreadsheet_finds_no_formula_or_date_in_what_we_write(text):
    row = Row(low=1, high=12, text=text, injury=text, losses=(Loss(score="dex", amount=1),))
    written = write_csv(Table(rows=(row,)))
    cells = list(csv.reader(io.StringIO(written)))[1]
    assert written.startswith("\ufeff")
    assert cells == ["1 to 12", f"'{text}", "0", "", f"'{text}", "DEX -1", ""]
    assert read_csv(written.encode()).rows == (row,)


# RollTables


def test_every_kind_of_tag():
    text = "Ouch. [2 DD] [Shaken, 1 round] [Status: Hexed] [-1 DEX] [Injury: lost nose] [Fatal]"
    table = read_results(one_result(text))
    assert table.rows[0] == Row(
        low=1,
        high=None,
        text="Ouch.",
        death_dice=2,
        statuses=(Affliction(name="shaken", rounds=1), Affliction(name="Hexed")),
        losses=(Loss(score="dex", amount=1),),
        injury="lost nose",
        outcome="fatal",
    )
    assert write_results(table) == one_result(text)


def test_bleed_and_pain_dice_are_death_dice():
    table = read_results(one_result("[1 Bleed] [2 internal bleed dice] [Pain 1, +1 Death Die]"))
    assert table.rows[0].death_dice == 5


def test_foundry_links_and_inline_rolls_are_prose():
    prose = "Lose [[1d4]] teeth, see @UUID[JournalEntry.abc]{Teeth}."
    assert read_results(one_result(f"{prose} [1 DD]")).rows[0].text == prose


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[Fatl]", '"Fatl" is not an effect'),
        ("[-1 Luck]", '"-1 Luck" is not an effect'),
        ("[2 DD", "no partner"),
        ("[21 DD]", "use 20 or fewer"),
        ("[Shaken, 0 rounds]", "use 1 to 999"),
        ("x" * 2001, "use 2000 or fewer"),
    ],
)
def test_a_bad_tag_is_refused_with_its_result(text, cause):
    message = refusal(read_results, one_result(text))
    assert message.startswith("In result 1 (1 to 999), ")
    assert cause in message


# Any input

KEYWORDS = "DD|DEX|Shaken| rounds|Status:|Injury:|Dead|none|until cleared|#|[[1d4]]| and "
scraps = st.sampled_from([*"[]\\,;:'\"=-–+@(). \n20", *KEYWORDS.split("|")])
awkward = st.lists(scraps | st.text(max_size=3), max_size=8).map("".join)


def words(limit):
    return awkward.map(lambda text: tidy(text[:limit])).filter(lambda text: len(text) <= limit)


@st.composite
def tables(draw):
    status = st.builds(
        Affliction,
        name=st.sampled_from(STATUSES) | words(40).filter(bool),
        rounds=st.none() | st.integers(1, 999),
    )
    loss = st.builds(Loss, score=st.sampled_from(SCORES), amount=st.integers(1, 20))
    low, rows = draw(st.integers(-3, 1)), []
    for width in [*draw(st.lists(st.integers(0, 12), max_size=2)), None]:
        row = st.builds(
            Row,
            low=st.just(low),
            high=st.just(None if width is None else low + width),
            text=words(1000),
            death_dice=st.integers(0 if rows else 1, 20),
            statuses=st.lists(status, max_size=3),
            injury=words(120),
            losses=st.lists(loss, max_size=2),
            outcome=st.sampled_from([None, "fatal", "dead"]),
        )
        rows.append(draw(row))
        low += (width or 0) + 1
    return Table(rows=tuple(rows))


def assert_table_or_sentence(read, source):
    try:
        assert isinstance(read(source), Table)
    except TableError as error:
        assert str(error).endswith(".")
        assert str(error).isprintable()


@seeded
@given(st.binary())
def test_any_bytes_give_a_table_or_a_refusal(data):
    assert_table_or_sentence(read_csv, data)


@seeded
@given(st.sampled_from(["Text", "DD", "Statuses", "Injury", "Losses", "Effects", "To"]), awkward)
def test_any_cell_gives_a_table_or_a_refusal(heading, cell):
    assert_table_or_sentence(read_csv, one_cell(heading, cell))


@seeded
@given(st.lists(st.builds(TableResult, low=st.just(1) | st.integers(), text=awkward), max_size=2))
def test_any_results_give_a_table_or_a_refusal(results):
    assert_table_or_sentence(read_results, results)


@seeded
@given(tables() | st.sampled_from(DAMAGE_TYPES).map(shipped))
def test_both_forms_round_trip(table):
    assert read_csv(write_csv(table).encode()) == table
    assert read_results(write_results(table)) == table
