import shutil

import pytest
from PIL import Image

from tdi_core import Workspace, WorkspaceError
from tdi_core.encoders import hub
from tdi_core.settings import sentence_spec
from tdi_core.store import models, snapshot

RESULTS = ["attraction", "category", "themes", "topic", "daylight", "annotations"]


def results(workspace):
    return workspace.export("photos").set_index("hash").sort_index()[RESULTS]


def test_a_build_with_nothing_new_does_nothing(sample):
    before, steps = sample.path.read_bytes(), []
    assert sample.build(progress=lambda *news: steps.append(news)).done == []
    assert steps == []
    assert sample.path.read_bytes() == before


def test_only_what_is_new_is_worked_on(sample, tmp_path, scenes):
    Image.open(scenes("Gullwing Point")[0]).transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(
        tmp_path / "new.jpg"
    )
    (tmp_path / "new.csv").write_text("text,rating\nThe puffins were wonderful and the guide was kind.,1\n")
    sample.import_files(tmp_path / "new.jpg", tmp_path / "new.csv", attraction="gullwing_point")
    assert (sample.status().photos_waiting, sample.status().reviews_waiting) == (1, 1)
    totals = {}
    sample.build(progress=lambda step, done, total: totals.update({step: total}))
    assert set(totals.values()) == {1}
    assert sample.export("reviews").sentiment.iloc[-1] == "positive"  # whatever its one star says


def fitted_on(workspace):
    with workspace.open() as db:
        return [models.info(db, name)[models.FITTED_ON] for name in (models.DESCRIPTIONS, models.RECOGNITION)]


@pytest.fixture
def large(make, scenes, monkeypatch):
    """Eighty photos that count as too many to refit lightly."""
    monkeypatch.setattr(models, "QUICK_TO_FIT", 0)
    return make({"Point": scenes("Gullwing Point")[:40], "Quarter": scenes("Lantern Quarter")[:40]})


def test_a_large_workspace_is_refitted_once_small_additions_add_up(large, make, scenes):
    before, added = results(large), scenes("Gullwing Point")[40:]
    make({"Point": added[:5]})
    after = results(large)
    assert fitted_on(large) == [80, 80]
    assert after.loc[before.index].equals(before)
    assert after.topic.count() == 85
    assert large.finder().search(photo=added[0])[0].file == added[0].name
    assert large.build().done == []
    make({"Point": added[5:10]})
    assert fitted_on(large) == [90, 90]


def test_a_large_workspace_learns_a_small_new_attraction(large, make, scenes):
    make({"Lake": scenes("Mirrorpine Lake")[:5]})
    assert fitted_on(large) == [80, 85]
    assert large.finder().classify(scenes("Mirrorpine Lake")[0]).attraction == "Lake"


def test_annotations_of_old_photos_take_effect_in_a_large_workspace(large, make, scenes, tmp_path):
    (tmp_path / "labels.csv").write_text("file,label\ncoast-001.jpg,Beacon\n")
    large.import_files(tmp_path / "labels.csv")
    make({"Point": scenes("Gullwing Point")[40:41]})
    assert large.export("photos").set_index("file").annotations["coast-001.jpg"] == "Beacon"


def test_names_and_order_of_files_change_nothing(make, scenes, tmp_path):
    photos = {name: scenes(name) for name in ("Gullwing Point", "Lantern Quarter")}
    renamed = {
        name: [
            shutil.copy(file, tmp_path / f"{name[0]}{n}.jpg") for n, file in enumerate(reversed(photos[name]))
        ]
        for name in reversed(photos)
    }
    first, second = make(photos, "first.db"), make(renamed, "second.db")
    assert results(first).equals(results(second))
    query = scenes("Saltmere Harbour")[0]
    assert first.finder().classify(query).summary() == second.finder().classify(query).summary()


def test_a_build_can_stop_at_named_categories(make, scenes):
    workspace = make({"Point": scenes("Gullwing Point")}, build=False)
    assert workspace.build("categories").done == ["photo categories"]
    early = results(workspace)
    assert early.category.nunique() >= 3
    assert early.themes.isna().all()
    with pytest.raises(WorkspaceError, match="tdi build"):
        workspace.finder()
    assert workspace.build().done == ["themes and topics", "recognition"]
    assert results(workspace).category.equals(early.category)


def test_during_a_build_readers_see_the_old_results_and_edits_are_kept(sample, tmp_path, scenes):
    Image.open(scenes("Gullwing Point")[0]).rotate(8).save(tmp_path / "new.jpg")
    (tmp_path / "new.csv").write_text("text\nA lovely walk along the cliffs to the lighthouse.\n")
    sample.import_files(tmp_path / "new.jpg", tmp_path / "new.csv", attraction="Gullwing Point")
    category, waiting = (
        sample.export("categories").query("attraction == 'Gullwing Point'").category.iloc[0],
        [],
    )

    def meanwhile(step, done, total):
        status = Workspace(sample.path).status()
        waiting.append((status.photos_waiting, status.reviews_waiting))
        if (step, done) == ("Reading reviews", 0):
            with Workspace(sample.path).curate("Gullwing Point") as curator:
                curator.rename(category, "Our light")
            with pytest.raises(WorkspaceError, match="already running"):
                Workspace(sample.path).build()

    sample.build(rediscover=["Gullwing Point"], progress=meanwhile)
    assert set(waiting) == {(1, 1)}
    assert "Our light" in sample.export("categories").category.tolist()


def test_topics_fall_back_and_are_redone_when_their_encoder_arrives(sample, tmp_path):
    folder = tmp_path / "TourBERT"
    folder.mkdir()
    sample.configure(topic_encoder=folder)
    assert "could not be had" in sample.build().note
    assert sample.status().note
    (folder / "config.json").write_text('{"model_type": "tourbert-9"}')
    summary = sample.build()
    assert (summary.done, summary.note) == ([], sample.status().note)
    assert "Could not prepare" in summary.note and "has model type `tourbert-9`" in summary.note
    (folder / "config.json").unlink()
    for file in hub.download("google-bert/bert-base-uncased").iterdir():  # TourBERT's network
        (folder / file.name).symlink_to(file)
    summary = sample.build()
    assert (summary.done, summary.note) == (["themes and topics"], None)
    with sample.open() as db:
        assert snapshot.read(db).topic_encoder["used"] == str(folder)
    assert "fare" in sample.related_words("ticket")
    shutil.rmtree(sentence_spec(str(folder)).folder)


def test_a_workspace_works_after_its_sources_are_gone(scenes, tmp_path, make):
    folder = shutil.copytree(scenes("Gullwing Point")[0].parent, tmp_path / "gone")
    workspace = make({"Point": sorted(folder.iterdir())[:3]}, build=False)
    shutil.rmtree(folder)
    workspace.build()
    assert results(workspace).notna().all().all()
