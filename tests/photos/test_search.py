import csv
import dataclasses
import io
import zipfile

import numpy as np
import pytest
from PIL import Image

from tdi_core import InputError, WorkspaceError
from tdi_core.export import to_zip
from tdi_core.photos.retrieval.network import AttentionHead
from tdi_core.store import models, pictures
from tdi_core.store.database import connect
from tdi_core.vectors import unit


def test_filters_narrow_the_hits(built_sample):
    photos, finder = built_sample.export("photos").set_index("file"), built_sample.finder()
    hits = finder.search(
        "boats", attraction=["saltmere harbour"], daylight=["night"], licence=["CC0"], top=50
    )
    expected = photos.query("attraction == 'Saltmere Harbour' and daylight == 'night'")
    assert {hit.file for hit in hits} == set(expected.index)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert finder.search("boats", source=["nobody"]) == []
    with pytest.raises(InputError, match="no filter"):
        finder.search("boats", colour=["red"])


def test_copies_make_one_hit(make, scenes, tmp_path):
    files = scenes("Gullwing Point")[:6]
    Image.open(files[0]).reduce(2).save(tmp_path / "small.jpg")
    finder = make({"Here": files, "There": [files[1], tmp_path / "small.jpg"]}).finder()
    assert len(finder.search(photo=files[0])) == 6
    assert finder.search(like=finder.search(photo=files[2])[0].hash)[0].file != files[2].name


def test_a_selection_comes_with_its_credits(built_sample):
    results = built_sample.results()
    photos = results.photos.head(2)
    archive = zipfile.ZipFile(io.BytesIO(to_zip(results.library, photos)))
    sheet = list(csv.DictReader(io.StringIO(archive.read("credits.csv").decode("utf-8-sig"))))
    assert [(row["file"], row["licence"]) for row in sheet] == [(file, "CC0") for file in photos.file]
    assert all(Image.open(archive.open(row["photo"])).format == "JPEG" for row in sheet)


def test_an_untrained_head_changes_nothing():
    random = np.random.default_rng(0)
    vectors = unit(random.normal(size=(2, 32)))
    corrected, masks = AttentionHead(32).infer(vectors, random.normal(size=(2, 16, 32)))
    assert np.allclose(corrected, vectors, atol=1e-6)
    assert masks.shape == (2, 4, 4)


def test_the_head_is_adopted_only_if_it_wins(make, scenes):
    workspace = make({name: scenes(name)[:30] for name in ("Gullwing Point", "Saltmere Harbour")})
    result = workspace.train_retrieval()
    assert list(result.trained) == ["normal", "dim", "covered", "askew"]
    assert result.adopted == (sum(result.trained.values()) > sum(result.plain.values()) + 1e-9)
    assert workspace.finder().has_attention == result.adopted


def test_an_adopted_head_serves_queries_until_the_encoder_changes(sample, scenes):
    query, arrays = scenes("Gullwing Point")[0], AttentionHead(384).arrays()
    plain = sample.finder().search(photo=query)
    arrays["correction.2.bias"] += 0.3
    for made_for, used in (("another encoder", False), (sample.settings().photo.identity, True)):
        with connect(sample.path) as db:
            models.put(db, "retrieval", models.Model(made_for, arrays=arrays))
        assert (sample.finder().search(photo=query)[0].score < plain[0].score) == used
    assert Image.open(io.BytesIO(sample.finder().attention(query))).size == Image.open(query).size


def test_a_finder_reads_each_vector_once_and_says_when_photos_are_gone(sample, scenes, monkeypatch):
    query = scenes("Gullwing Point")[0]
    first = sample.finder()
    hits = first.search(photo=query)
    sample.rename("Gullwing Point", "The Point")
    with monkeypatch.context() as patch:
        patch.delattr(pictures, "every_vector")
        again = sample.finder().search(photo=query)
    assert again == [dataclasses.replace(hit, attraction="The Point") for hit in hits]
    sample.remove("The Point")
    with pytest.raises(WorkspaceError, match="new finder"):
        first.search(photo=query)
    sample.build()
    assert not {hit.hash for hit in hits} & {hit.hash for hit in sample.finder().search(photo=query)}
