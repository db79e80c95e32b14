import shutil
from pathlib import Path

import numpy as np
import pytest

from tdi_core import Workspace, pins
from tdi_core.encoders import runtime
from tdi_core.store import facts, models
from tdi_core.store.database import connect, writing

NAME, PLACE = "example/photos", "Gullwing Point"
UNMARKED = f"{NAME}@32"


def tiny_photo_model(folder, seed):
    import torch
    import transformers

    torch.manual_seed(seed)
    config = transformers.ViTConfig(hidden_size=48, intermediate_size=48, num_hidden_layers=1, image_size=32)
    transformers.ViTModel(config).save_pretrained(folder)
    (folder / "preprocessor_config.json").write_text('{"image_mean": [0.5], "image_std": [0.5]}')
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def vector_counts(workspace):
    with workspace.open() as db:
        return dict(db.execute("SELECT model, count(*) FROM vectors WHERE model GLOB 'example/*' GROUP BY 1"))


def as_version_0_2(workspace, identity, name):
    copy = Workspace(shutil.copy(workspace.path, workspace.path.with_name(name)))
    with connect(copy.path) as db, writing(db):
        models.put(db, models.RETRIEVAL, models.Model(identity))
        models.rename_encoder(db, identity, UNMARKED)
        facts.put(db, pins.FACT, {})
    return copy


def test_vectors_of_two_revisions_never_mix(stand_in, empty_hub_cache, make, scenes, tmp_path):
    empty_hub_cache()
    first = f"{NAME}#{stand_in.publish(tiny_photo_model(tmp_path / 'first', 1))}@32"
    workspace = make({PLACE: scenes(PLACE)[:4]}, build=False)
    workspace.configure(photo_encoder=UNMARKED)
    workspace.build()
    same, other = (as_version_0_2(workspace, first, name) for name in ("same.db", "other.db"))

    steps = []
    same.build(progress=lambda step, done, total: steps.append(step))
    assert vector_counts(same) == {first: 4}
    assert "Looking at photos" not in steps
    with same.open() as db:
        assert models.is_current(db, models.RETRIEVAL, first)

    second = f"{NAME}#{stand_in.publish(tiny_photo_model(tmp_path / 'second', 2))}@32"
    empty_hub_cache()  # another computer, which gets the newer model
    other.build()
    assert vector_counts(other) == {UNMARKED: 4, second: 4}

    workspace.import_files(scenes(PLACE)[4], attraction=PLACE)
    workspace.build()
    assert vector_counts(workspace) == {first: 5}
    assert np.isclose(workspace.finder().search(photo=scenes(PLACE)[4])[0].score, 1, atol=0.05)


@pytest.mark.parametrize("name", ["format_1.db", "format_2.db"])
def test_a_released_workspace_is_not_encoded_again(tmp_path, monkeypatch, name):
    workspace = Workspace(shutil.copy(Path(__file__).parents[1] / "fixtures" / name, tmp_path))
    monkeypatch.delattr(runtime, "load")
    assert workspace.build().done == []
