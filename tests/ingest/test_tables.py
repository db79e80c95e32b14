"""The same reviews in every form give the same records."""

import csv
import io
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdi_core.errors import InputError
from tdi_core.ingest import limits
from tdi_core.ingest.cells import clean
from tdi_core.ingest.preview import preview
from tdi_core.ingest.tables import read_tables

HEADER = ["text", "rating", "date", "origin"]
ROWS = [
    ["Très joli café; it’s worth the £5, really", "5", "2024-05-31", "São Paulo, Brazil"],
    ['The "guide" was late and we left', "2", "2024-03-04", "Ontario"],
    ["Nothing to see here in winter", "1", "2023-12-01", "Japan"],
]
EXPECTED = [(row[0], int(row[1]), row[2], code) for row, code in zip(ROWS, ("BR", "CA", "JP"), strict=True)]
ITEMS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def saved(rows, separator=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(rows)
    return buffer.getvalue()


def workbook(cells):
    """The files of a workbook with one sheet, from cells by address."""
    rows = "".join(
        f'<row><c r="{at}" t="inlineStr"><is><t>{text}</t></is></c></row>' for at, text in cells.items()
    )
    sheets = '<sheets><sheet name="A" r:id="r1"/></sheets>'
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationships><Relationship Id="r1" Type="{kind}/{{}}" Target="{{}}"/></Relationships>'
    return {
        "_rels/.rels": link.format("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{kind}">{sheets}</workbook>',
        "xl/_rels/workbook.xml.rels": link.format("worksheet", "worksheets/sheet1.xml"),
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }


def said(records):
    return [(review.text, review.rating, review.date, review.origin) for review in records]


CLEAN = saved([HEADER, *ROWS])
FORMS = {
    "clean.csv": CLEAN,
    "windows.csv": CLEAN.encode("cp1252"),
    "marked.CSV": CLEAN.encode("utf-8-sig"),
    "unicode.txt": saved([HEADER, *ROWS], "\t").encode("utf-16"),
    "semicolons.csv": "sep=;\n" + saved([HEADER, *ROWS], ";"),
    "titled.csv": saved([["Reviews"], ["Date", "2024-06-01"], [], HEADER, ROWS[0], [""] * 4, *ROWS[1:]]),
    "capitals.csv": saved([[" Review Text", "RATING (1-5)", "Visit_Date", "Country"], *ROWS]),
    "numbered.csv": saved([["", 0, 1, 2, 3], *([index, *row] for index, row in enumerate(ROWS))]),
    "foreign.csv": saved([["Arvostelu", "Tähdet", "Päivä", "Kotimaa"], *ROWS]),
    "headless.csv": saved(ROWS),
    "wrapped.csv": saved([[line] for line in CLEAN.splitlines()], ";"),
    "resaved.csv": saved([[*line.split(";"), ""][:2] for line in CLEAN.splitlines()], ";"),
    "list.json": json.dumps(ITEMS),
    "under.json": json.dumps({"count": 3, "results": ITEMS}),
    "lines.jsonl": "\n".join(map(json.dumps, ITEMS)),
    "table.parquet": pd.DataFrame(ITEMS).astype({"rating": float}).to_parquet(),
}


@pytest.mark.parametrize("name", FORMS)
def test_forms(imported, name):
    assert said(imported({name: FORMS[name]})) == EXPECTED


def test_workbook(imported, zipped):
    cells = {
        f"{c}{n}": cell
        for n, row in enumerate([HEADER, *ROWS], 3)
        for c, cell in zip("BCDE", row, strict=True)
    }
    assert said(imported({"a.xlsx": zipped(workbook({"A1": "Our reviews"} | cells))})) == EXPECTED


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(
    st.lists(st.text('ab é,;|\t"\n좋'), min_size=1),
    st.sampled_from(",;|\t"),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_any_cells_survive(texts, separator, encoding):
    data = saved([["rating", "text"], *([5, text] for text in texts)], separator).encode(encoding)
    [table] = read_tables("a.csv", data)
    assert table.columns == {"rating": ["5"] * len(texts), "text": list(map(clean, texts))}


def test_every_row_is_accounted_for(imported):
    rows = f'rating,text\n5,"Never closed\n4,Fine\n3,One, two\nrating,text\n0,\n2,{"x" * 200_000}\n1,"Last"\n'
    records = imported({"a.csv": rows})
    assert [review.text for review in records if hasattr(review, "key")] == ["Never closed", "Fine", "Last"]
    reasons = {skipped.row: skipped.reason for skipped in records if hasattr(skipped, "reason")}
    expected = {4: "3 cells", 5: "repeats the header", 6: "neither text", 7: "limit is 50,000"}
    assert reasons.keys() == expected.keys()
    assert all(words in reasons[row] for row, words in expected.items())


@pytest.mark.parametrize(
    ("table", "advice", "columns", "field", "value"),
    [
        (
            "text,date\nGood,03/04/2024",
            '--column "date_dmy=date"',
            {"date_dmy": "date"},
            "date",
            "2024-04-03",
        ),
        (
            "text,date\nGood,03/04/2024",
            '--column "date_mdy=date"',
            {"date_mdy": "DATE"},
            "date",
            "2024-03-04",
        ),
        ("text,a,b\nGood,4,2", '"a", "b": pass --column rating=', {"rating": "b"}, "rating", 2),
        ("text,score\nGood,high", "--column rating= for none", {"rating": ""}, "rating", None),
        ("stars,a,b\n5,The old gate,The long queue", "--column text=", {"text": "a"}, "text", "The old gate"),
        ("stars,answer\n5,The old gate", 'one of "answer"', {"text": "answer"}, "text", "The old gate"),
    ],
)
def test_an_ambiguous_table_says_what_to_pass(imported, table, advice, columns, field, value):
    [skipped] = imported({"a.csv": table})
    assert advice in skipped.reason and skipped.row is None
    seen = preview("a.csv", table.encode())
    assert (seen.problem, [seen.headers, *seen.rows]) == (
        skipped.reason,
        list(map(tuple, csv.reader(table.split("\n")))),
    )
    assert preview("a.csv", table.encode(), columns).problem is None
    [review] = imported({"a.csv": table}, columns=columns)
    assert getattr(review, field) == value


@pytest.mark.parametrize("columns", [{"words": "text"}, {"text": "txet"}])
def test_a_mistyped_column_stops_the_import(imported, columns):
    with pytest.raises(InputError, match="use one of"):
        imported({"a.csv": CLEAN}, columns=columns)


def test_limits(zipped, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_ROWS", 20_000)
    refused = {
        "nested more than 32": ("a.json", b"[" * 100_000),
        "32 levels": ("a.json", b'{"a":' * 40 + b"1" + b"}" * 40),
        "20,001 rows": ("a.csv", b"text\n" + b"a\n" * 20_001),
        "6,000 columns": ("a.csv", b"a," * 5999 + b"a\n1"),
        "17,179,869,184 cells": ("a.xlsx", zipped(workbook({"A1": "text", "XFD1048576": "far"}))),
        "do not pair up": ("a.csv", b"text,rating\n" + b'x","y\n' * 10_000),
        "damaged": ("a.parquet", b"PAR1 and no more"),
    }
    for reason, (name, data) in refused.items():
        with pytest.raises(InputError, match=reason):
            read_tables(name, data)
