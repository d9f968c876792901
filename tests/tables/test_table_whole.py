"""A table is read whole, or the GM sees what was left out."""

import io

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from bleedout.cli.tables import check
from bleedout.model.table import Row, Table, TableError
from bleedout.tables import SeveralTables, read_file, read_results, write_csv, write_results
from tests.tables.test_table_forms import export, read, refusal, said, sample, seeded


def checked(tmp_path, source, *options):
    file = tmp_path / "table"
    file.write_bytes(source.encode() if isinstance(source, str) else source)
    return CliRunner().invoke(check, [str(file), *options])


def workbook(rows, *merges):
    book, out = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for area in merges:
        book.active.merge_cells(area)
    book.save(out)
    return out.getvalue()


def totals(table):
    return [row.totals for row in table.rows]


# Every row


@pytest.mark.parametrize(
    ("name", "dice", "expected"),
    [
        ("footnote-marks.txt", "1d8", ["1", "2 to 3", "4 to 5", "6 to 7", "8"]),
        ("split.md", "1d6", [*"123456"]),
        ("open-ends.txt", "2d6", ["6 or lower", "7 to 9", "10+"]),
        ("bare-bullets.md", "2d6", [str(total) for total in range(2, 13)]),
    ],
)
def test_every_row_is_read(name, dice, expected):
    table = read(sample(name))
    assert (table.dice, totals(table)) == (dice, expected)


@pytest.mark.parametrize(
    "written",
    [
        "d6\n1†: Gone\n2-5[1]: Lame\n6**: Fine\n† No save.",
        "d6,Text\n1¹,Gone\n2-5 (a),Lame\n6*,Fine",
        "|d6|Text|\n|-|-|\n|1<sup>1</sup>|Gone|\n|2-5|Lame|\n|6[^2]|Fine|",
        "|d6|Text|\n|-|-|\n|1|Gone|\n\n|2-5|Lame|\n\nOverleaf:\n\n|6|Fine|\n|-|-|",
        "# Bad\n|d6|Text|\n|-|-|\n|1|Gone|\n|2-5|Lame|\n\n# Good\n|d6|Text|\n|-|-|\n|6|Fine|",
        "|d6|Text|\n|-|-|\n\n|1|Gone|\n\n|2-5|Lame|\n\n|6|Fine|\n\n|Cost|Salve|\n|-|-|",
        "d6\n1- Gone\n2-5- Lame\n6- Fine",
        "Roll d6.\nOn a 1, Gone\nOn a 2-5, Lame\nOn a 6, Fine",
        "d6\n1 Gone\n2-5. Lame\nNatural 6: Fine",
        "d6\n1 Gone\n2-5 Lame\n\nLucky results\n6 Fine\nThanks for reading.",
    ],
)
def test_marks_and_breaks_lose_no_row_and_add_no_words(written):
    table = read(written)
    assert (table.dice, said(table)) == ("1d6", [(1, 1, "Gone"), (2, 5, "Lame"), (6, 6, "Fine")])


@pytest.mark.parametrize("lowest", ["6-:", "6–.", "6-", "- **6-**:", "On a 6-,"])
def test_a_dash_after_the_lowest_total_leaves_it_open(lowest):
    assert said(read(f"{lowest} Gone\n7-9: Lame\n10+: Fine"))[0] == (None, 6, "Gone")


def test_a_row_may_have_several_ranges():
    table = read("• 1-3: Gone\n• 4 and 8-10: Lame\n• 5-7: Cut\n• 11-20 Fine")
    assert [row.text for row in table.rows] == ["Gone", "Lame", "Cut", "Lame", "Fine"]


@pytest.mark.parametrize("name", ["merged.xlsx", "merged.ods"])
def test_a_merged_cell_counts_for_every_row(name):
    assert [row.outcome for row in read(sample(name)).rows] == [None, "dead", "dead", "dead"]


def test_a_merged_cell_counts_for_every_column_and_a_merged_title_is_no_row():
    rows = [["Wounds"], ["d2", "Where"], [None, 1, 2], [1, "Dead"], ["Mild"], [2, "Arm", "Leg"]]
    table = read(workbook(rows, "A1:C1", "A2:A3", "B2:C2", "B4:C4", "A5:C5"))
    cells = [(cell.text, cell.outcome) for row in table.rows for cell in row.columns]
    assert cells == [("Dead", "dead"), ("Dead", "dead"), ("Arm", None), ("Leg", None)]


def test_words_that_are_merged_across_columns_are_read_once():
    rows = [["d2", "Text", None, "Outcome"], [1, "Nothing at all"], [2, "Heart", None, "Dead"]]
    table = read(workbook(rows, "B1:C1", "B2:D2", "B3:C3"))
    assert [(row.text, row.outcome) for row in table.rows] == [
        ("Nothing at all", None),
        ("Heart", "dead"),
    ]


# Several tables


@pytest.mark.parametrize(
    "written",
    [
        "Wounds\n1-2 Cut\n3 Lame\n4 Gone\nPlaces\n1 Ear\n2 Shin",
        "1-2 Cut\n3 Lame\n1 Ear\n2 Shin\n4 Gone",
        "d4,Wound\n1-2,Cut\n3,Lame\n4,Gone\n,\nd2,Place\n1,Ear\n2,Shin",
        "d4,Wound,d2,Place\n1-2,Cut,1,Ear\n3,Lame,2,Shin\n4,Gone,,",
        "|d4|Wound|\n|-|-|\n|1-2|Cut|\n|3|Lame|\n|4|Gone|\n\nThen roll d2:\n\n1. Ear\n2. Shin",
        "|d4|Wound|d2|Place|\n|-|-|-|-|\n|1-2|Cut|1|Ear|\n|3|Lame|2|Shin|\n|4|Gone|||",
        "1-2. Cut\n3. Lame\n4. Gone\n\nThen roll d2:\n\n- Ear\n- Shin",
    ],
)
def test_two_tables_are_offered_and_each_is_whole(written):
    with pytest.raises(SeveralTables):
        read(written)
    assert said(read(written, 1)) == [(1, 2, "Cut"), (3, 3, "Lame"), (4, 4, "Gone")]
    assert said(read(written, 2)) == [(1, 1, "Ear"), (2, 2, "Shin")]


def test_lists_with_no_blank_line_between_them_are_named_by_their_titles():
    assert "Ferryman" in refusal(sample("two-lists.txt"))
    assert read(sample("two-lists.txt"), 1).rows[-1].text == "Gone"
    assert totals(read(sample("two-lists.txt"), 2)) == ["1", "2", "3 to 4"]


@pytest.mark.parametrize(
    "written",
    [
        "6-Jan,Cut\n12-Jul,Lame\n13+,Gone",
        "d4\tText\n2-Jan\tCut\n3\tLame\n4\tGone",
        "2-Jan Cut\n3 Lame\n4 Gone",
        "Total;Text\n3-ene;Cut\n6-abr;Lame",
        "1 Cut\n2 Lame\n3/4/2026 Gone",
    ],
)
def test_dates_never_pass_for_a_list(written):
    assert "turned into a date" in refusal(written)


# Dice


@pytest.mark.parametrize(
    ("written", "dice", "warning"),
    [
        ("Roll 2d6\n1. Cut\n2-12. Lame", "2d6", "2d6 never gives 1."),
        ("Roll 2d6\n1-6. Cut\n7. Lame\n\nd20 and on", "2d6", "can give 8 to 12, which has no row"),
        ("d8,Text\n4-5,Cut\n6-8,Lame", "1d8", "can give 1 to 3, which has no row"),
        ("Roll 2d6 + CON modifier\n2-6 Cut\n7+ Lame", "2d6", '"2d6 + CON modifier"'),
        ("Roll d6 - your level\n1-3 Cut\n4+ Lame", "1d6", '"d6 - your level"'),
        ("Roll d6 and add the excess.\n1-3 Cut\n4+ Lame", "1d6", "add the excess"),
        ("Roll d20 with advantage\n1-3 Cut\n4+ Lame", "1d20", "with advantage"),
        ("2d6kh1,Text\n1-3,Cut\n4+,Lame", "2d6", '"2d6kh1"'),
        ("1 Cut 3 Scar\n2 Lame 4 Gone", None, 'seems to hold another row, "3 Scar"'),
    ],
)
def test_stated_dice_are_kept_and_what_does_not_fit_is_said(tmp_path, written, dice, warning):
    assert read(written).dice == dice
    assert warning in checked(tmp_path, written).stderr


@pytest.mark.parametrize(
    ("written", "dice"),
    [
        ("# d6 - Injuries\n1-3 Cut\n4-6 Lame", "1d6"),
        ("Roll two six-sided dice.\n2-6 Cut\n7-12 Lame", "2d6"),
        ("Roll 2d6, and lie still for 1d12 rounds.\n2-6 Cut\n7-12 Lame", "2d6"),
        ("Roll 1d20 to save. Whoever drops to 0 rolls below.\n1-3 Cut\n4-6 Lame", None),
        ("11-16 Cut\n21-66 Lame", "1d66"),
    ],
)
def test_a_whole_table_raises_no_alarm(tmp_path, written, dice):
    assert read(written).dice == dice
    result = checked(tmp_path, written)
    assert "Warning" not in result.stderr
    assert "ready to use" in result.stdout


def test_the_command_takes_other_dice(tmp_path):
    assert (
        "11 rows, for 1d11" in checked(tmp_path, sample("bare-bullets.md"), "--dice", "d11").stdout
    )
    assert "can't roll" in checked(tmp_path, sample("split.md"), "--dice", "lots").stderr


# What is left out


@pytest.mark.parametrize(
    ("written", "place"),
    [
        ("|Roll|Text|\n|-|-|\n|1|Cut|\n|2|Lame|\n\n3. Gone", "line 6"),
        ("1. Cut\n2. Lame\n3Gone", "line 3"),
        ("1. Cut\n2. Lame\nIf you get 3: Gone", "line 3"),
        ("1?? Gone\n2. Cut\n3. Lame", "line 1"),
    ],
)
def test_a_line_that_looks_like_a_row_is_shown_with_a_warning(tmp_path, written, place):
    result = checked(tmp_path, written)
    assert f"Left out, {place}:" in result.stderr
    assert f"Warning: What was left out in {place} looks like a row." in result.stderr
    assert "ready to use" not in result.stdout
    assert "Gone" in checked(tmp_path, written, "--json").stderr


def test_a_footnote_a_subheading_and_a_column_of_notes_are_shown():
    footnote = read_file(sample("footnote-marks.txt"))
    assert [line.words for line in footnote.left_out] == ["* Magic can't mend this."]
    sheet = read_file(b"d2,Text,Notes\n1,Cut,\nThe worst,,\n2,Heart,dies at once")
    assert [(line.place, line.words) for line in sheet.left_out] == [
        ("row 3", "The worst"),
        ('column "Notes"', "dies at once"),
    ]


SHAPES = [
    "{n}. {w}",
    "{n} {w}",
    "- {w}",
    "|{n}|{w}|",
    "{n}\t{w}",
    "{n},{w}",
    "{w}",
    "# {w}",
    "{n}* {w}",
]
SHAPES += ["", "|-|-|", "  {w}", "|{w}|{n}|"]


@seeded
@given(st.sampled_from(SHAPES[:6]), st.dictionaries(st.integers(0, 7), st.sampled_from(SHAPES)))
def test_every_line_is_in_a_row_or_shown(usual, odd):
    shapes = [odd.get(n, usual) for n in range(8)]
    lines = [shape.format(n=n + 1, w=f"word{'abcdefgh'[n]}") for n, shape in enumerate(shapes)]
    text = "\n".join(["|Roll|Text|\n|-|-|" if "|" in usual else "Wounds", *lines])
    try:
        reading = read_file(text.encode(), 1)
    except TableError:
        return
    seen = f"{reading.table} {reading.left_out}"
    assert [
        line for line in lines if "word" in line and line[line.find("word") :][:5] not in seen
    ] == []


# A row that names only its outcome


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        *((each, "dead") for each in ("Dead", "DEAD!", "Death†", "You die.", "Instant death")),
        ("Unconscious", "unconscious"),
        ("Fatal wound", "fatal"),
        *((each, None) for each in ("Dead?", "Dead arm", "Not dead", "Dead in a day")),
    ],
)
def test_a_row_that_names_only_an_outcome_has_it(words, outcome):
    for source in (f"1. Cut\n2. {words}", export({"text": "Cut"}, {"text": words})):
        assert [row.outcome for row in read(source).rows] == [None, outcome]


def test_a_death_that_the_gm_took_away_stays_away_in_a_download():
    table = Table(rows=(Row(low=1, high=None, text="Dead"),))
    assert read(write_csv(table)) == table
    assert read_results(write_results(table)) == table
