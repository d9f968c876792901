"""Tables in the forms that they are published in. LibreOffice saved the workbooks."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from bleedout.cli.tables import check
from bleedout.model.table import Affliction, Gift, TableError
from bleedout.tables import SeveralTables, read_file, write_csv

SAMPLES = Path(__file__).parent / "samples"
seeded = settings(derandomize=True, deadline=None, max_examples=60)


def read(source, which=None):
    return read_file(source.encode() if isinstance(source, str) else source, which).table


def sample(name):
    return (SAMPLES / name).read_bytes()


def said(table):
    return [(row.low, row.high, row.text) for row in table.rows]


def refusal(source):
    with pytest.raises(TableError) as caught:
        read(source)
    return str(caught.value)


def export(*results, formula="1d2"):
    numbered = [{"range": [n, n], **result} for n, result in enumerate(results, 1)]
    return json.dumps({"name": "Ouch", "formula": formula, "results": numbered})


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


WOUNDS = ("2d6", [(None, 2), (3, 5), (6, 6), (7, 7), (8, None)], "Touché.")
EXPECTED = {
    "blank-header.md": (None, [(1, 1), (2, 2), (3, 3)], "Floored: you taste the flagstones."),
    "blog-post.md": ("1d6", [(1, 2), (3, 3), (4, 5), (6, 6)], "One eye is gone."),
    "export.json": ("1d4", [(1, 1), (2, 3), (4, 4)], "You land on your head, -1 INT."),
    "grid.md": ("1d20", [(-5, 0), (1, 10), (11, None)], "Out cold. 1: A lost finger. 2: A bruise."),
    "pasted-list.txt": (None, [(1, 1), (2, 2), (3, 3)], "Reeling, +1 DD and Shaken for 1d4 rounds"),
    "titles.csv": ("1d100", [(1, 30), (31, 50), (51, 100)], "MAIMED. The hand is lost."),
    "two-dice.csv": ("2d6", [(None, 2), (3, 5), (6, 9), (10, 11), (12, None)], "You shrug it off."),
    "wounds.ods": WOUNDS,
    "wounds.xlsx": WOUNDS,
}
TEXT_SAMPLES = [name for name in EXPECTED if not name.startswith("wounds")]


@pytest.mark.parametrize("name", EXPECTED)
def test_each_form_is_checked_with_its_dice_and_every_row(name):
    printed = json.loads(CliRunner().invoke(check, [str(SAMPLES / name), "--json"]).stdout)
    ranges = [(row["low"], row["high"]) for row in printed["rows"]]
    assert (printed["dice"], ranges, printed["rows"][-1]["text"]) == EXPECTED[name]


@pytest.mark.parametrize("name", EXPECTED)
def test_a_download_reads_back_as_the_same_table(name):
    table = read(sample(name))
    assert read(write_csv(table)) == table


@pytest.mark.parametrize("name", TEXT_SAMPLES)
def test_line_ends_and_encodings_make_no_difference(name):
    text = sample(name).decode()
    for ending, encoding in [("\r\n", "utf-16"), ("\r", "utf-8-sig"), ("\r\n", "cp1252")]:
        assert read(text.replace("\n", ending).encode(encoding)) == read(text)


def test_prose_is_never_applied_and_effect_columns_are():
    for name in set(TEXT_SAMPLES) - {"two-dice.csv"}:
        assert not any(cell.has_effects for cell in read(sample(name)).cells()), name
    rows = read(sample("two-dice.csv")).rows
    assert [row.outcome for row in rows] == ["dead", "fatal", "unconscious", None, None]
    assert rows[3].statuses == (Affliction(name="dazed", rounds="1d4"),)


PLAIN = [(1, 2, "A scar, no worse."), (3, 3, "2 teeth go."), (4, 4, "A limp.")]


@pytest.mark.parametrize(
    "written",
    [
        "d4\tWound\n1-2\tA scar, no worse.\n3\t2 teeth go.\n4\tA limp.",
        "Wounds;by Ann;d4\nHarm;Wound\n1-2;A scar, no worse.\n3;2 teeth go.\n4;A limp.",
        "Wounds (d4)\n\n1–2\tA scar, no worse.\n3\t2 teeth go.\n4\tA limp.",
        "Roll 1d4:\n1-2. A scar, no worse.\n3. 2 teeth go.\n4. A limp.\n\nHave fun.",
        "## d4 Wounds\n\n- **1-2:** A scar, no worse.\n- **3:** 2 teeth go.\n- **4:** A *limp*.",
        "d4\n1 - 2 A scar, no worse.\n3 2 teeth go.\n4 A limp.",
        "d4\n1-2 - A scar, no worse.\n3 - 2 teeth go.\n4 - A limp.",
        "d4\n1, 2) A scar,\nno worse.\n3) 2 teeth\n   go.\n\n4) A limp.",
        "d4 | Wound\n1-2 | A scar, no worse.\n**3** | 2 teeth go.\n4 | A limp.",
        "> |`dice: d4`|Effect|\n> |-|-|\n> |4|A [limp](x).|\n"
        "> |3|2 teeth<br>go.|\n> |1-2|A scar, no worse.|",
        "|d4|Wound|d4|Wound|\n|-|-|-|-|\n|1-2|A scar, no worse.|4|A limp.|\n|3|2 teeth go.|||",
        "Roll d4.\n\n|||||\n|-|-|-|-|\n|1-2|A scar, no worse.|4|A limp.|\n|3|2 teeth go.|||",
        "ID;Outcome;D4;Notes\n7;A scar, no worse.;1-2;x\n8;2 teeth go.;3;\n9;A limp.;4;",
        "|Armour|AC|\n|-|-|\n|Hide|12|\n|Mail|13|\n\n"
        "|d4|Injury|\n|-|-|\n|1-2|A scar, no worse.|\n|3|2 teeth go.|\n|4|A limp.|",
    ],
)  # fmt: skip
def test_one_table_however_it_is_laid_out(written):
    table = read(written)
    assert (table.dice, said(table)) == ("1d4", PLAIN)
    assert not any(row.has_effects for row in table.rows)


@pytest.mark.parametrize("marks", ["• ", "- ", "* ", "1. "])
def test_items_with_no_totals_are_counted(marks):
    items = ["A scar.", "2 teeth go.", "A limp."]
    listed = "---\ntags:\n- osr\n- death\n---\n" + "".join(f"{marks}{item}\n" for item in items)
    assert said(read(listed)) == [(n, n, item) for n, item in enumerate(items, 1)]


def test_a_row_with_no_words_is_kept_and_remarked_on():
    reading = read_file(b"1.\n2. A scar.\n3. A limp.")
    assert (len(reading.table.rows), reading.remarks) == (3, ["Nothing is written in line 1."])


def test_an_items_own_list_and_paragraph_stay_with_it():
    nested = "1. A scar:\n   1. brow\n   2. chin\n2. A limp."
    assert said(read(nested)) == [(1, 1, "A scar: 1. brow 2. chin"), (2, 2, "A limp.")]
    spaced = "1. Scar\n\nIt aches.\n\n2. Limp\n\nIt drags.\n\nThanks for reading."
    assert said(read(spaced)) == [(1, 1, "Scar It aches."), (2, 2, "Limp It drags.")]


@pytest.mark.parametrize(
    ("heading", "totals", "dice", "ends"),
    [
        ("d%", ["01-99", "00"], "1d100", (1, 100)),
        ("d100", ["1-99", "0"], "1d100", (1, 100)),
        ("d100", ["00-49", "50-99"], "1d100-1", (0, 99)),
        ("d10", ["1-8", "9-0"], "1d10", (1, 10)),
        ("D66", ["11-16", "21-66"], "1d66", (11, 66)),
        ("2d4 + 1d12", ["<4", "4 or more"], "2d4+1d12", (None, None)),
        ("Roll (3d6 + HP)", ["-1 or below", "0+"], "3d6", (None, None)),
        ("Severity", ["-9--5", "-4 to 3"], None, (-9, 3)),
    ],
)
def test_dice_and_ranges_as_they_are_printed(heading, totals, dice, ends):
    table = read("\n".join([f"{heading},Text", *(f"{total},Ouch" for total in totals)]))
    assert (table.dice, (table.rows[0].low, table.rows[-1].high)) == (dice, ends)


def test_signs_in_a_short_utf_8_file_are_not_taken_for_another_encoding():
    table = read("| Roll 2d6 | What happens |\n|-|-|\n|≤2|a|\n|3–11|b|\n|≥12|c|")
    assert said(table) == [(None, 2, "a"), (3, 11, "b"), (12, None, "c")]


def test_dice_in_a_post_that_are_not_the_tables_are_passed_over():
    assert read("Take 1d6 damage, and see:\n\n1. A scar.\n2. A limp.").dice is None


def test_unknown_columns_join_the_text_and_notes_stay_out():
    header = "Roll,Injury,Effect,Days to heal,GM notes\n"
    table = read(f"{header}1,Lost eye,You see half as well [see page 9].,30,harsh\n2,Limp,-,-,")
    assert said(table)[0] == (1, 1, "Lost eye. You see half as well [see page 9]. Days to heal: 30")
    assert said(table)[1] == (2, 2, "Limp")
    assert not any(row.has_effects for row in table.rows)


def test_an_injury_column_that_1_0_0_applied_is_still_applied():
    for saved in ("Total,Injury\n1+,lost ear", "Roll,Text,Injury\n1+,Ouch.,lost ear"):
        assert read(saved).rows[0].injury == "lost ear"


def test_a_grids_columns_may_have_ranges_and_names():
    table = read("Result,1. Arm,2-6. Leg\n1-10,Bruised,Lame [2 DD]\n11+,Lost,Lost")
    cells = [(cell.totals, cell.text, cell.death_dice) for cell in table.rows[0].columns]
    assert cells == [("1", "Arm: Bruised", 0), ("2 to 6", "Leg: Lame", 2)]


def test_a_post_with_two_tables_asks_which():
    post = "# Falls\n\n1. Winded\n2. Lame\n\n# Burns\n\n1. Singed\n2. Scarred\n"
    with pytest.raises(SeveralTables, match='1, "Falls" at line 3; 2, "Burns" at line 8'):
        read(post)
    assert read(post, which=2).rows[0].text == "Singed"


@pytest.mark.parametrize(
    "linked",
    [
        {"type": "document", "name": "Peg leg", "documentUuid": "Item.abc"},
        {"type": "document", "text": "Peg leg", "documentCollection": "Item", "documentId": "abc"},
        {"type": 1, "text": "Peg leg", "collection": "Item", "resultId": "abc"},
        {"type": 0, "text": "@Item[abc]{Peg leg}"},
        {"type": "text", "name": "", "description": "<p>@UUID[Item.abc]{Peg leg}</p>"},
    ],
)
def test_a_result_that_links_an_item_gives_it(linked):
    table = read(export(linked, {"text": "See @UUID[JournalEntry.abc]{Scars}."}))
    assert [row.gifts for row in table.rows] == [(Gift(uuid="Item.abc", name="Peg leg"),), ()]


def test_an_item_may_share_its_range_with_a_text():
    item = {"range": [1, 1], "type": "document", "name": "Hook", "documentUuid": "Item.abc"}
    named = {"name": "Maimed", "description": "<p>You are &amp;Reference[prone].</p>"}
    table = read(export(named, {"text": "Fine."}, item))
    assert table.rows[0].text == "Maimed. You are prone. @UUID[Item.abc]{Hook}"


@pytest.mark.parametrize(("formula", "dice"), [("1d2 + @con.mod", "1d2"), ("2d2kh", None)])
def test_a_formula_that_cannot_be_rolled_is_remarked_on(formula, dice):
    reading = read_file(export({"text": "A"}, {"text": "B"}, formula=formula).encode())
    assert reading.table.dice == dice
    assert formula in reading.remarks[0]


OURS = "Total,Text,Death Dice,Statuses,Injury,Losses,Outcome\n1,Fine,0,,,,\n"
REFUSED = {
    "split cell": (f"{OURS}2+,Ouch,1,Shaken, 1 round,,,", "In row 3, there is a cell too many"),
    "split, short row": (f"{OURS}2+,Ouch,1,Shaken, 1 round", 'In row 3, "1 round" is under'),
    "split prose": ("d2,Text\n1,Ouch, ouch\n2,Oof", "In row 2, there is a cell too many"),
    "bar in a cell": ("|d2|Text|\n|-|-|\n|1|A|\n|2|B | C|", "In line 4, there is a cell too many"),
    "51 columns": (
        "Total" + ",Notes" * 50 + "\n1+" + ",x" * 50,
        "In row 1, there are more than 50",
    ),
    "140 KB cell": (f"{OURS}2+,{'x' * 140_000},,,,,", "In row 3, there are 140,000 characters"),
    "missing item": ("1. A\n2. B\n4. D", r"gap between line 2 \(2\) and line 3 \(4\)"),
    "bad first total": ("1 or les\tA\n2\tB\n3\tC", 'In row 1, "1 or les" is not a total'),
    "date in .ods": (sample("dated.ods"), "In row 3, .* turned into a date"),
    "date in .xlsx": (sample("dated.xlsx"), "In row 3, .* turned into a date"),
    "cut workbook": (sample("wounds.xlsx")[:4000], "damaged"),
    "packed tight": (zipped({"content.xml": " " * 5_000_000}), "unpacks to over 4 MB"),
    "a document": (zipped({"word/document.xml": ""}), "not an .xlsx or .ods"),
    "old Excel": (b"\xd0\xcf\x11\xe0 and more", "old Office file"),
    "cut export": (sample("export.json")[:200], "not whole JSON"),
    "an actor": ('{"name": "Grom", "items": []}', "not one RollTable"),
    "no range": (export({"text": "A"}, {"range": None}), "In result 2, the range"),
    "all one range": (export(*[{"range": [1, 1], "text": "A"}] * 2), "overlap between result 1"),
    "a death past the last line": ("1. Fine" + "\n" * 5000 + "2. Dead", "over 5,000 lines"),
    "only prose": ("You fall.\nIt hurts.", "No table was found"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_gives_the_true_cause(case):
    source, cause = REFUSED[case]
    assert re.search(cause, refusal(source))


# Any input


def assert_table_or_sentence(source):
    try:
        table = read(source, which=1)
    except TableError as error:
        assert str(error).endswith(".")
        assert str(error).isprintable()
    else:
        assert type(table).model_validate_json(table.model_dump_json()) == table


WORDS = (
    "1|2|3-4|5+|00|d6|2d6|d66|Total|To|Text|Injury|Effect|Statuses|Dead|[2 DD]|[[1d6]]|<b>|<![|&#x;"
    "|@UUID[Item.a]{b}|1. |- |---|**|# |  |Dazed, 1d4 rounds|1d4 DD|null|{|}|[|]"
)
scraps = st.sampled_from([*WORDS.split("|"), *'|,;\t\n\n"\\']) | st.text(max_size=2)


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(scraps) + text[at + draw(st.integers(0, 6)) :]
    return text


@seeded
@given(st.lists(scraps, max_size=30).map("".join))
def test_any_text_gives_a_table_or_a_refusal(text):
    assert_table_or_sentence(text)


@pytest.mark.parametrize("name", ["export.json", "grid.md", "pasted-list.txt", "two-dice.csv"])
@settings(seeded, max_examples=30)
@given(st.data())
def test_any_damaged_text_gives_a_table_or_a_refusal(name, data):
    assert_table_or_sentence(data.draw(damaged(sample(name).decode())))


@pytest.mark.parametrize(
    ("name", "part"), [("wounds.ods", "content.xml"), ("wounds.xlsx", "xl/worksheets/sheet2.xml")]
)
@settings(seeded, max_examples=15)
@given(st.data())
def test_any_damaged_workbook_gives_a_table_or_a_refusal(name, part, data):
    with zipfile.ZipFile(SAMPLES / name) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    # Changing what stands between the marks keeps the XML whole, so that the damage gets further.
    pieces = re.split(r'([<>"])', members[part].decode())
    places = [n for n, piece in enumerate(pieces) if re.fullmatch(r"[\w .+-]{1,20}", piece)]
    for place in data.draw(st.lists(st.sampled_from(places), max_size=3)):
        pieces[place] = data.draw(scraps | st.integers().map(str))
    assert_table_or_sentence(zipped(members | {part: "".join(pieces)}))
