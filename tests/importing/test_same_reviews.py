import itertools
import json
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tdi_core import Workspace

LONG = "The walls are worth the climb on a clear day"
SHAPES = [
    ("review_id", "review_url", "author", "text", "rating", "date", "country"),
    ("review_id", "author", "text", "rating"),
    ("review_url", "author", "text", "rating", "date"),
    ("author", "text", "rating", "country"),
    ("text", "rating", "date"),
]
folders = itertools.count()


@settings(
    derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
@given(
    st.lists(
        st.tuples(st.sets(st.integers(0, 23), min_size=2), st.sampled_from(SHAPES[:4])),
        min_size=2,
        max_size=4,
    ),
    st.randoms(),
)
def test_any_order_of_overlapping_exports_gives_the_set_and_any_undo_takes_one_out(
    table, reviews, state, tmp_path, exports, random
):
    files = [table(f"{n}.csv", reviews(numbers), *shape) for n, (numbers, shape) in enumerate(exports)]

    def holding(chosen):
        workspace = Workspace(tmp_path / f"{next(folders)}.db")
        ids = {file: workspace.import_files(file, attraction="Fort").ids[0] for file in chosen}
        return workspace, ids

    workspace, ids = holding(random.sample(files, len(files)))
    expected = reviews(set().union(*(numbers for numbers, _ in exports)))
    stored = workspace.export("reviews")
    assert sorted(zip(stored.text, stored.rating, strict=True)) == sorted(
        (r["text"], r["rating"]) for r in expected
    )
    assert state(workspace) == state(holding(files)[0])
    workspace.undo(ids[files[0]])
    assert state(workspace) == state(holding(files[1:])[0])


@pytest.mark.parametrize(("first", "second"), list(itertools.permutations(SHAPES, 2)))
def test_any_two_shapes_of_one_export_are_duplicates(workspace, table, reviews, first, second):
    workspace.import_files(table("Fort.csv", reviews(range(40)), *first))
    summary = workspace.import_files(table("export.csv", reviews(range(45)), *second))
    assert (summary.reviews, summary.duplicate_reviews) == (5, 40)
    assert workspace.status().counts == [("Fort", 0, 0, 45, "ours")]


@pytest.mark.parametrize(
    ("first", "second", "distinct"),
    [
        (f"text\nGreat!\nGreat!\n{LONG}\n{LONG}", f"text\n{LONG}\nGreat!\nAnother", 4),
        ("text,user\nGreat!,a\nGreat!,a", "text,user\nGreat!,b\nGreat!,a", 2),
        (f"text,user\n{LONG},a", f"text,user\n{LONG},b", 2),
        ("text,date\nGreat!,2024-05-31", "text,date\nGreat!,2024-06-30", 2),
        (f"id,text\n1,{LONG}\n2,Great!", f"id,text\n1,Another\n2,{LONG}", 3),
        ("id,text\nabcdefgh,Great!", "id,text\nabcdefgh,Great! (edited)\nijklmnop,Great!", 2),
        ("url,text\nhttps://example.org/fort,Good\nhttps://example.org/fort,Bad", "text\nBad", 2),
        (
            "url,text,user\nhttps://example.org/fort,Good,a",
            "url,text,user\nhttps://example.org/fort,Bad,b",
            2,
        ),
    ],
)
def test_what_is_one_review(workspace, tmp_path, first, second, distinct):
    for name, content in (("a.csv", first), ("b.csv", second)):
        (tmp_path / name).write_text(content)
        workspace.import_files(tmp_path / name, attraction="Fort", columns={"text": "text"})
    assert len(workspace.export("reviews")) == distinct


def test_a_later_export_changes_details_and_an_undo_restores_them(workspace, table, state):
    old = {"review_id": "ChZDSUhN01", "text": LONG, "rating": 5, "date": "2 weeks ago", "country": "Peru"}
    workspace.import_files(table("Fort.csv", [old]))
    before = state(workspace)
    new = {
        "review_id": "ChZDSUhN01",
        "text": "Die Mauern sind leider gesperrt",
        "rating": 2,
        "date": "2024-05-31",
    }
    assert workspace.import_files(table("Fort (1).csv", [new])).changed == 1
    [review] = workspace.export("reviews").itertuples()
    assert (review.text, review.rating, review.date) == (new["text"], 2, "2024-05-31")
    assert (review.origin, review.language) == ("PE", "de")
    assert workspace.undo().restored == 1
    assert state(workspace) == before


def test_the_places_own_link_identifies_no_review(workspace, table):
    rows = [
        {"author": f"walker{n}", "rating": 4 + n % 2, "url": "https://example.org/fort"} for n in range(200)
    ]
    assert workspace.import_files(table("Fort.csv", rows)).reviews == 200
    assert workspace.import_files(table("Pier.csv", rows, "rating", "url"), attraction="Pier").reviews == 200


def test_two_surveys_that_number_their_rows_alike_stay_apart(workspace, table):
    for place in ("Fort", "Pier"):
        rows = [{"id": f"RESP{n:05}", "text": f"Answer {n} on the {place}", "rating": 4} for n in range(9)]
        workspace.import_files(table(f"{place}.csv", rows))
    assert workspace.status().attractions.reviews.tolist() == [9, 9]


def test_authors_by_name_in_one_export_and_by_id_in_the_next(workspace, table, reviews):
    rows = reviews(range(2, 40, 4))
    workspace.import_files(table("Fort.csv", rows, "author", "text", "rating"))
    renamed = [row | {"user_id": f"U{row['author']}"} for row in rows]
    assert workspace.import_files(table("Fort June.csv", renamed, "user_id", "text", "rating")).reviews == 0


def test_real_exports_are_known_again(workspace, real_data, tmp_path):

    exports = real_data / "reviews/exports"
    assert workspace.import_files(exports / "Borobudur.csv").reviews == 4148
    assert workspace.import_files(exports / "apify-tripadvisor-gambia.json").reviews == 1316
    assert workspace.import_files(exports / "象鼻山.csv").reviews == 1329
    counts = workspace.status().counts
    items = json.loads((exports / "apify-tripadvisor-gambia.json").read_text("utf-8"))
    (tmp_path / "bare.json").write_text(json.dumps([item | {"url": None, "id": None} for item in items]))
    shutil.copy(exports / "Borobudur.csv", tmp_path / "Borobudur (1).csv")
    (tmp_path / "temple.csv").write_bytes((exports / "Borobudur.csv").read_bytes() + b"\n")
    for name in ("bare.json", "Borobudur (1).csv", "temple.csv"):
        assert workspace.import_files(tmp_path / name).reviews == 0
    assert workspace.status().counts == counts
