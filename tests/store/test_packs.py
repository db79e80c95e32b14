import pytest

from tdi_core.store import flat, packs
from tdi_core.store.database import connect

OF_REVIEWS = set(packs.NAMES) - {"photos"}


def stored(workspace):
    """The names of the packs, each checked against the rows."""
    with workspace.open() as db:
        names = {row["name"] for row in db.query("SELECT name FROM packs")}
        for name in names:
            assert packs.get(db, name).astype(object).equals(getattr(flat, name)(db).astype(object))
    return names


def test_a_change_drops_only_the_packs_that_it_outdates_until_the_next_build(sample, scenes, tmp_path):
    with sample.curate("Gullwing Point") as curator:
        curator.create("Chosen", sample.export("photos").query("attraction == 'Gullwing Point'").hash[:2])
    sample.rename("Gullwing Point", "The Point")
    assert stored(sample) == set(packs.NAMES)
    assert set(sample.export("photos").query("category == 'Chosen'").attraction) == {"The Point"}

    (tmp_path / "more.csv").write_text("text\nThe queue was far too long.\n")
    sample.import_files(tmp_path / "more.csv", attraction="The Point")
    assert stored(sample) == {"photos"}
    assert len(sample.export("reviews")) == 401
    sample.build()
    assert stored(sample) == set(packs.NAMES)

    sample.import_files(scenes("Lantern Quarter")[0], attraction="The Point")
    assert stored(sample) == OF_REVIEWS


@pytest.mark.parametrize(
    ("change", "left"),
    [
        ("UPDATE photos SET origin = 'NZ'", OF_REVIEWS),
        ("UPDATE placements SET category_id = NULL", OF_REVIEWS),
        ("DELETE FROM descriptions", OF_REVIEWS),
        ("UPDATE reviews SET rating = 1", {"photos"}),
        ("DELETE FROM readings", {"photos"}),
    ],
)
def test_no_pack_goes_stale(sample, change, left):
    with connect(sample.path) as db:
        db.execute(change)
    assert stored(sample) == left


def test_nothing_of_a_removed_attraction_stays_in_a_pack(sample):
    with sample.open() as db:
        pieces = [arrow[len(arrow) // 2 :][:64] for (arrow,) in db.execute("SELECT arrow FROM packs")]
    assert any(piece in sample.path.read_bytes() for piece in pieces)
    sample.remove("Lantern Quarter")
    assert stored(sample) == set()
    assert not any(piece in sample.path.read_bytes() for piece in pieces)
