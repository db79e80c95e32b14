import csv
import io
import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdi_core import WorkspaceError
from tdi_core.export import TABLES, to_csv, to_excel_csv

MARKUP = "<script>alert(1)</script> **b** '); DROP TABLE photos;--"


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.text("=+-@\t\r\n ,\"'aé1", min_size=1, max_size=8))
def test_no_cell_runs_as_a_formula_and_none_is_lost(text):
    cell, number = list(
        csv.reader(io.StringIO(to_csv(pd.DataFrame({"text": [text], "n": [-1.5]})), newline=""))
    )[1]
    assert not cell.lstrip().startswith(("=", "+", "-", "@"))
    assert cell in (text, "'" + text)
    assert number == "-1.5"


def test_excel_is_told_that_it_is_utf8():
    assert to_excel_csv(pd.DataFrame({"a": ["경복궁"]})) == "\ufeffa\r\n경복궁\r\n".encode()


@pytest.mark.parametrize("table", TABLES)
def test_every_table_exports_before_a_build(make, scenes, table, built_sample):
    rows = make({"Point": scenes("Gullwing Point")[:2]}, build=False).export(table)
    assert len(rows) == {"photos": 2, "imports": 1}.get(table, 0)
    assert list(rows) == list(built_sample.export(table))


def test_a_report_is_self_contained_and_keeps_names_as_text(sample):
    sample.rename("Lantern Quarter", MARKUP)
    for html in (sample.report(), sample.report(MARKUP)):
        assert "&lt;script&gt;alert(1)&lt;/script&gt; **b**" in html
        assert "<script" not in html
        assert set(re.findall(r'(?:src|href)="(\w+)', html)) == {"data"}
        assert "What stands out" in html
        assert "Synthetic sample" in html


def test_a_report_needs_a_build(make, scenes):
    workspace = make({"Point": scenes("Gullwing Point")[:3]}, build=False)
    with pytest.raises(WorkspaceError, match="tdi build"):
        workspace.report()
    workspace.build()
    assert "Point" in workspace.report("point")
