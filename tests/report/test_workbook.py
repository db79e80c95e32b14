import io
from dataclasses import replace

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from tdi_core.report import render
from tdi_core.results.selection import Selection
from tdi_core.sections.section import Section
from tests.report.reading import document_of, parts


def sheets(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names
    }


def test_each_table_has_a_sheet_of_real_numbers(tdi, built_sample, tmp_path):
    tdi("report", tmp_path / "book.xlsx", "--from", 2024, "--workspace", built_sample.path)
    content, document = (
        (tmp_path / "book.xlsx").read_bytes(),
        document_of(built_sample, Selection(start=2024)),
    )
    summary, *rest = sheets(content).values()
    said = {row[0]: row[1] for row in reversed(summary)}
    assert (said["Visitors and period"], said["Covers"]) == (document.subtitle, document.covers)
    assert "Synthetic sample" in said["Note"]
    assert [said[one.label] for one in document.headline] == pytest.approx(
        [one.value for one in document.headline]
    )
    tabled = [section for section in document.sections if len(section.table)]
    assert len(tabled) > 10
    for rows, section in zip(rest, tabled, strict=True):
        assert [row[0] for row in rows[:3]] == [section.title, section.sentence, section.caption]
        assert rows[4] == list(section.table)
        for row, own in zip(rows[5:], section.table.to_numpy(object), strict=True):
            assert row == pytest.approx(["" if pd.isna(value) else value for value in own])
    contents = parts(content)
    assert b'formatCode="0.0%"' in contents["xl/styles.xml"]
    assert b'<pane ySplit="5"' in contents["xl/worksheets/sheet2.xml"]


def test_sheet_names_are_valid_and_distinct_and_gaps_are_blank(built_sample):
    titles = ["summary", "History", "'A/B: [c]?'", "x" * 40, "X" * 41]
    table = pd.DataFrame({"Share": [None, 0.25], "Name": ["=1+1", None]})
    sections = [Section(title, "Said.", "", table, percentages=("Share",)) for title in titles]
    found = sheets(render("xlsx", replace(document_of(built_sample), sections=sections)))
    assert list(found) == ["Summary", "summary 2", "History 2", "’A B c ’", "x" * 31, "X" * 27 + " 2"]
    assert found["History 2"][5:] == [["", "=1+1"], [0.25, ""]]
