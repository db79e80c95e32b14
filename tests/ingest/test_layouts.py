"""Tables whose headers or nesting say little are read right, or not without a note."""

import json
import random

import pandas as pd
import pytest

from tdi_core.errors import InputError
from tdi_core.ingest.cells import review_text
from tdi_core.ingest.records import Review
from tdi_core.ingest.tables.contents import understand
from tdi_core.ingest.tables.table import read_tables

COUNT = 60
TEXTS = [f"We walked the walls for {n} minutes and the view of the bay was worth it." for n in range(COUNT)]
STARS = [5, 4, 2] * (COUNT // 3)
ITEMS = [{"text": text, "stars": stars} for text, stars in zip(TEXTS, STARS, strict=True)]
KEYED = {f"review_{n}": item for n, item in enumerate(ITEMS)}
AUTHORS = [f"walker{n}" for n in range(COUNT)]
NAMES = [f"Casa {a}{b}ora" for a in "BDLMN" for b in "aeio"]
# Each place comes twice in a row, and once more much later.
IN_RUNS = [name for name in NAMES for _ in range(2)] + NAMES
SHUFFLED = random.Random(0).sample(IN_RUNS, COUNT)


def read(data, name="a.csv"):
    [table] = read_tables(name, data.encode())
    return understand(table, name, {}, "salt")


def table(columns, header=True):
    return read(pd.DataFrame(columns).to_csv(index=False, header=header))


def each(found, field):
    return [getattr(one, field) for one in found.records if isinstance(one, Review)]


def noted(found):
    return [(note.field, *note.headers) for note in found.notes]


FRAME = pd.DataFrame(ITEMS)
JSON_FORMS = {
    **{form: FRAME.to_json(orient=form) for form in ("columns", "index", "split", "table", "values")},
    "columns by id": FRAME.rename(index="r{}".format).to_json(),
    "keyed": json.dumps(KEYED),
    "keyed beside a selection": json.dumps({"top_comments": ITEMS[:2], "user_comments": KEYED}),
    "keyed under any name": json.dumps({"ok": True, "payload": KEYED}),
    "buried": json.dumps({"data": {"page": {"list": ITEMS}}}),
    "beside an average": json.dumps({"rating": 4.5, "entries": ITEMS, "hours": [{"day": "Monday"}]}),
    "pages": json.dumps({"page_1": ITEMS[:30], "page_2": ITEMS[30:]}),
    "arrays": json.dumps([["text", "stars"], *zip(TEXTS, STARS, strict=True)]),
}


@pytest.mark.parametrize("form", JSON_FORMS)
def test_json_forms(form):
    found = read(JSON_FORMS[form], "a.json")
    assert (each(found, "text"), each(found, "rating")) == (TEXTS, STARS)
    assert not any(each(found, "attraction")) and not found.notes


@pytest.mark.parametrize("holding", [lambda rows: rows, lambda rows: {"reviews": rows}])
def test_keys_name_places(holding):
    found = read(json.dumps({"Old Fort": holding(ITEMS[:2]), "Fern Garden": holding(ITEMS[2:4])}), "a.json")
    assert each(found, "attraction") == ["Old Fort"] * 2 + ["Fern Garden"] * 2


def test_numbered_texts_are_not_one_review():
    with pytest.raises(InputError, match="one row with 60 texts"):
        read(json.dumps({f"review_{n}": text for n, text in enumerate(TEXTS)}), "a.json")


def test_one_review_with_replies_stays_one():
    found = read(json.dumps({"text": "Good", "replies": ITEMS[:2]}), "a.json")
    assert each(found, "text") == ["Good"]


@pytest.mark.parametrize(("header", "notes"), [("h_name", []), ("xq", [("attraction", "xq")])])
def test_many_places_in_runs(header, notes):
    found = table({header: IN_RUNS, "h_reviewer_name": AUTHORS, "h_comment": TEXTS})
    assert each(found, "attraction") == IN_RUNS and noted(found) == notes


def test_names_beat_the_ids_beside_them():
    found = table({"place_id": list(map(NAMES.index, SHUFFLED)), "xq": SHUFFLED, "text": TEXTS})
    assert each(found, "attraction") == SHUFFLED


def test_a_survey():
    found = table(
        {
            "会員ID": [n // 2 for n in range(COUNT)],
            "登録エリア": ["青浜 エリア", "青浜 エリア", "杉山 エリア", "杉山 エリア"] * 15,
            "都道府県": ["愛知県", "東京都", "福井県", "京都府"] * 15,
            "会員市町村": ["名古屋市", "青浜町", "杉山村", "松原村"] * 15,
            "回答日時": [f"2024-08-14 {8 + n // 5:02}:00:00" for n in range(COUNT)],
            "回答エリア": ["松原 エリア", "青浜 エリア", "杉山 エリア"] * 20,
            "交通の満足度の理由": [f"バスを{n}分も待つことになりました" for n in range(COUNT)],
            "満足度の理由": [f"景色がきれいで{n}枚も写真を撮りました" for n in range(COUNT)],
        }
    )
    assert (found.columns["attraction"], found.columns["origin"]) == (("回答エリア",), ("都道府県",))
    assert found.columns["text"] == ("満足度の理由", "交通の満足度の理由") and not found.notes


HOTELS = ["Grand Palm Suites Washington"] * 30 + ["Old Mill Lodge Boston"] * 30
ADDRESSES = ["1 Elm St, Washington, United States"] * 30 + ["2 Oak St, Boston, United States"] * 30


@pytest.mark.parametrize(
    ("columns", "places"),
    [
        ([TEXTS], [""] * COUNT),
        ([AUTHORS, TEXTS], [""] * COUNT),
        ([[f"https://example.org/{n}" for n in range(COUNT)], ADDRESSES, HOTELS, TEXTS], HOTELS),
    ],
)
def test_no_header_and_no_rating(columns, places):
    found = table(dict(enumerate(columns)), header=False)
    assert (each(found, "text"), each(found, "attraction")) == (TEXTS, places)
    assert ("text", f"column {len(columns)}") in noted(found) and not any(each(found, "origin"))


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("notes.txt", TEXTS),
        ("README.csv", TEXTS),
        ("about.txt", [f"{text[:-1]}, or so we were told by guide {n}." for n, text in enumerate(TEXTS)]),
        ("a.csv", ["place,blurb", *(f"Fort {n},{text}" for n, text in enumerate(TEXTS))]),
    ],
)
def test_documents_and_lists_of_places_are_refused(name, lines):
    found = read("\n".join(lines), name)
    assert found.problem and not found.records


@pytest.mark.parametrize(
    ("columns", "notes"),
    [
        ({"name": SHUFFLED, "reviewer": AUTHORS}, [("attraction", "name")]),
        ({"hotel": ["Old Fort"] * COUNT, "spot": IN_RUNS}, [("attraction", "spot")]),
        ({"xq": [9, 7.5, 10] * 20}, [("rating", "xq")]),
        (
            {"review_date": [""] * COUNT, "user_time": ["2024-05-01", "2023-01-02"] * 30},
            [("date", "user_time")],
        ),
        ({"date": ["2024-05-31"] * COUNT}, [("date", "date")]),
        ({"date": ["Date of experience: May 2024", "Date of experience: June 2023"] * 30}, []),
        ({"nama": [""] * COUNT}, []),
        ({"text": TEXTS[:30] + [""] * 30, "stars": STARS, "xq": [""] * 30 + TEXTS[30:]}, [("text", "xq")]),
        ({"text": TEXTS[:30] + [""] * 30, "reviewer": AUTHORS}, [(None,)]),
    ],
)
def test_what_is_not_taken_has_a_note(columns, notes):
    assert noted(table({"text": TEXTS} | columns)) == notes


@pytest.mark.parametrize("header", ["restaurants_users_name", "계정 ID"])
def test_visitors(header):
    assert len(set(each(table({header: AUTHORS, "text": TEXTS}), "visitor"))) == COUNT


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("A fine view.Read more", "A fine view."),
        ("A fine view and...More", "A fine view and..."),
        ("A fine view :-)More", "A fine view :-)"),
        ("Красивый вид и…\nещё", "Красивый вид и…"),
        ("경치가 좋아요 더보기", "경치가 좋아요"),
        ("We wanted to see more", "We wanted to see more"),
        ("A statue of Thomas More", "A statue of Thomas More"),
    ],
)
def test_fold_marks(cell, text):
    assert review_text(cell) == text
