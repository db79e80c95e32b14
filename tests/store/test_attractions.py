import pytest

from tdi_core import InputError, Workspace, WorkspaceError, bundle


def counts(workspace):
    return workspace.status().attractions.set_index("attraction").sum(axis=1, numeric_only=True).to_dict()


def test_a_later_import_finds_a_renamed_or_merged_attraction(sample):
    before = counts(sample)
    sample.rename("Gullwing Point", "The Point")
    sample.merge("Saltmere Harbour", "The Point")
    summary = sample.import_files(*bundle.SAMPLE_FILES)
    assert (summary.photos, summary.reviews) == (0, 0)
    assert counts(sample)["The Point"] == before["Gullwing Point"] + before["Saltmere Harbour"]
    sample.build()
    assert (
        sample.finder().classify(bundle.SAMPLE / "photos/Saltmere Harbour/harbour-001.jpg").attraction
        == "The Point"
    )
    with pytest.raises(InputError, match="merge the two"):
        sample.rename("The Point", "lantern quarter")


def test_removal_leaves_no_trace(sample):
    photos = sample.export("photos").query("attraction == 'Gullwing Point'")
    with sample.curate("Gullwing Point") as curator:
        curator.create("A name of ours", photos.hash[:2])
    sample.remove("Gullwing Point")
    content = sample.path.read_bytes()
    for trace in ("Gullwing", "coast-001", "A name of ours", "lent us binoculars", *photos.hash):
        assert trace.encode() not in content
    sample.build()
    assert sample.status().photos_waiting == 0
    assert len(sample.export("photos").dropna(subset="topic")) == 300 - len(photos)


def test_a_photo_takes_visitor_origin_and_date_from_its_review(tmp_path, scenes):
    (tmp_path / "Fort").mkdir()
    (tmp_path / "Fort/a.jpg").write_bytes(scenes("Gullwing Point")[0].read_bytes())
    (tmp_path / "Fort/reviews.csv").write_text(
        "review_id,text,origin,date,author\nr1,Lovely old walls,Japan,2024-05,someone\n"
    )
    (tmp_path / "Fort/photos.csv").write_text("file,review\na.jpg,r1\n")
    workspace = Workspace(tmp_path / "tdi.db")
    workspace.import_files(tmp_path)
    assert workspace.export("photos")[["origin", "date"]].to_numpy().tolist() == [["JP", "2024-05"]]
    assert b"someone" not in workspace.path.read_bytes()


@pytest.mark.parametrize(
    "change",
    [
        lambda shared: shared.import_files("absent"),
        lambda shared: shared.build(),
        lambda shared: shared.remove("Gullwing Point"),
        lambda shared: shared.rename("Gullwing Point", "Mine"),
        lambda shared: shared.merge("Gullwing Point", "Lantern Quarter"),
        lambda shared: shared.configure(home_country="DE"),
        lambda shared: shared.curate("Gullwing Point").__enter__(),
        lambda shared: shared.train_sentiment(),
        lambda shared: shared.download_review_photos(),
    ],
)
def test_a_shared_workspace_refuses_every_change(sample, change):
    with pytest.raises(WorkspaceError, match="read-only"):
        change(Workspace(sample.path, read_only=True))
