import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

from tdi_core import Workspace
from tdi_core.encoders import hub, runtime, tuned
from tdi_core.encoders.spec import cache_folder, tuned_folder
from tdi_core.settings import sentence_spec
from tdi_core.store import models, tuned_encoder
from tdi_core.store.database import connect, writing


@pytest.fixture
def small(tmp_path):
    """A miniature BERT goes through the same code in seconds; the real one takes minutes."""
    import torch
    import transformers

    torch.manual_seed(0)
    config = transformers.BertConfig(hidden_size=48, intermediate_size=48, num_hidden_layers=1)
    transformers.BertModel(config).save_pretrained(folder := tmp_path / "small")
    bert = hub.download("google-bert/bert-base-uncased")
    transformers.AutoTokenizer.from_pretrained(bert).save_pretrained(folder)
    return folder


def add_reviews(workspace, texts, ratings):
    file = workspace.path.with_name("Festival.csv")
    pd.DataFrame({"text": texts, "rating": ratings}).to_csv(file, index=False)
    workspace.import_files(file)
    return workspace


def copied(workspace, folder):
    folder.mkdir()
    return Workspace(shutil.copy(workspace.path, folder))


def assert_reads_new_reviews(workspace, **options):
    add_reviews(workspace, ["His broth was brutal", "His broth was mild"], [3, 3]).build(**options)
    reviews = workspace.export("reviews").query("rating == 3").sort_values("text")
    assert reviews.sentiment.tolist() == ["positive", "negative"]


def tuned_in_cache():
    return [each for each in (cache_folder() / "models").glob("fine-tuned-*") if each.is_dir()]


def test_a_fine_tuned_encoder_travels_with_its_workspace(
    chilli_reviews, small, own_cache, dask, tmp_path, monkeypatch
):
    from safetensors.numpy import load_file

    monkeypatch.setattr(tuned_encoder, "PIECE_BYTES", 2**20)
    workspace = add_reviews(Workspace(tmp_path / "tdi.db"), *chilli_reviews)
    result = workspace.train_sentiment(str(small), fine_tune=True)
    assert result.adopted and result.trained.f1 == 1
    source = result.head["source"].item()
    before, after = (load_file(folder / "model.safetensors") for folder in (small, tuned_folder(source)))
    layer = "encoder.layer.0.output.dense.weight"
    assert not np.array_equal(before[layer].astype(np.float16), after[layer])
    shutil.rmtree(small)

    expected = (runtime.prepare(sentence_spec(source)) / "tdi-weights.bin").read_bytes()
    os.truncate(weights := sentence_spec(source).folder / "tdi-weights.bin", 100)
    workspace.build()
    assert weights.read_bytes() == expected

    own_cache()
    dask.add_workers(1)
    assert_reads_new_reviews(copied(workspace, tmp_path / "cluster"), cluster=dask.address)

    # As version 0.2 left it, and then moved together with its folder.
    old, recorded = copied(workspace, tmp_path / "old"), tmp_path / "gone" / "tdi.db.models" / "sentiment-x"
    with connect(old.path) as db, writing(db):
        head = {name: array for name, array in result.head.items() if name != "source"}
        models.put(db, models.SENTIMENT, models.Model("", arrays=head | {"encoder": np.array(str(recorded))}))
        tuned_encoder.replace(db, [])
        tuned_encoder.take_in_folder(db)  # it is nowhere yet
        assert list(tuned_encoder.pieces(db)) == []
        (beside := Path(f"{old.path}.models", recorded.name)).mkdir(parents=True)
        for file in tuned.files(source):
            shutil.copy(file, beside)
        tuned_encoder.take_in_folder(db)
    shutil.rmtree(beside)
    own_cache()
    assert_reads_new_reviews(copied(old, tmp_path / "elsewhere"))


def test_one_that_is_not_adopted_is_deleted_once_nothing_maps_it(small, own_cache, tmp_path, monkeypatch):
    texts = [f"{verdict}! Visit {number}." for number in range(110) for verdict in ("Awful", "Wonderful")]
    workspace = add_reviews(Workspace(tmp_path / "tdi.db"), texts, [1, 5] * 110)
    mapped, discard = [], tuned.discard

    def look_and_discard(spec):
        mapped.append([each.path for each in psutil.Process().memory_maps() if spec.name in each.path])
        discard(spec)

    if not hasattr(psutil.Process, "memory_maps"):
        pytest.skip("this system does not list a process's mapped files")
    monkeypatch.setattr(tuned, "discard", look_and_discard)
    assert not workspace.train_sentiment(str(small), fine_tune=True).adopted
    assert mapped == [[]]
    assert tuned_in_cache() == []


def test_a_workspace_cannot_put_other_files_in_the_cache(own_cache):
    name = f"fine-tuned-{'0' * 32}"
    tuned.unpack(name, [("../model.safetensors", b"a"), ("model.safetensors", b"b"), ("model.py", b"c")])
    assert {file.name: file.read_bytes() for file in tuned.files(name)} == {"model.safetensors": b"ab"}
