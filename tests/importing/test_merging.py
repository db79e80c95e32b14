import pytest

from tdi_core import InputError


def curated(workspace, attraction):
    """Renames a category, hides another and makes a third."""
    names = workspace.export("categories").query("attraction == @attraction").category.tolist()
    photos = workspace.export("photos").query("attraction == @attraction and category == @names[0]")
    with workspace.curate(attraction) as curator:
        curator.rename(names[0], f"{attraction} view")
        curator.hide(names[1])
        curator.create(f"{attraction} picks", photos.hash[:2])


def by_hand(workspace):
    photos = workspace.export("photos")
    own = photos[photos.hidden | photos.category.str.contains("view$|picks$", na=False)]
    return sorted(zip(own.hash, own.category.fillna("hidden"), strict=True))


def test_a_merge_keeps_both_sides_curation_and_can_be_undone(sample, state):
    for name in ("Gullwing Point", "Lantern Quarter"):
        curated(sample, name)
    before, edits = state(sample), by_hand(sample)
    sample.merge("Gullwing Point", "Lantern Quarter")
    sample.build()
    assert by_hand(sample) == edits
    assert sample.status().merged == [("Gullwing Point", "Lantern Quarter")]
    sample.unmerge("gullwing point")
    sample.build()
    assert state(sample) == before
    with sample.curate("Gullwing Point") as curator:
        curator.undo()
    assert "Gullwing Point picks" not in sample.export("categories").category.tolist()


def test_edits_follow_photos_that_were_imported_as_another_attraction(sample, scenes):
    curated(sample, "Gullwing Point")
    edits = by_hand(sample)
    sample.import_files(*scenes("Gullwing Point"), attraction="The Point")
    sample.build()
    sample.merge("Gullwing Point", "The Point")
    sample.build()
    assert by_hand(sample) == edits
    assert set(sample.export("photos").query("hidden").attraction) == {"The Point"}


def test_what_both_hold_counts_once_while_they_are_merged(workspace, table, reviews, scenes, tmp_path, state):
    for name, numbers in (("Fort", range(12)), ("Keep", range(8, 20))):
        workspace.import_files(
            table(f"{name}.csv", reviews(numbers), "author", "text", "rating"), attraction=name
        )
        (tmp_path / "both" / name).mkdir(parents=True)
        (tmp_path / "both" / name / "a.jpg").write_bytes(scenes("Gullwing Point")[0].read_bytes())
    workspace.import_files(tmp_path / "both")
    before = state(workspace)
    assert before[1] == [("Fort", 1, 0, 12, "ours"), ("Keep", 1, 0, 12, "ours")]
    workspace.merge("Keep", "Fort")
    assert workspace.status().counts == [("Fort", 1, 0, 20, "ours")]
    workspace.import_files(tmp_path / "both")
    workspace.unmerge("Keep")
    assert state(workspace) == before


def test_a_former_name_neither_deletes_nor_captures(sample):
    sample.merge("Mirrorpine Lake", "Gullwing Point")
    with pytest.raises(InputError, match='is now "Gullwing Point"'):
        sample.remove("Mirrorpine Lake")
    with pytest.raises(InputError, match='imported into "Gullwing Point"'):
        sample.rename("Lantern Quarter", "Mirrorpine Lake")
    _, visitors, official, reviews, _ = next(
        row for row in sample.status().counts if row[0] == "Gullwing Point"
    )
    said = sample.remove("Gullwing Point", dry_run=True).describe()
    assert (
        f"“Mirrorpine Lake” merged into it, deletes {visitors + official} photos, {reviews} reviews" in said
    )
    assert len(sample.status().counts) == 4
