import os
import shutil

import numpy as np
import pytest
from PIL import Image

from tdi_core import ModelUnavailableError
from tdi_core.encoders import runtime
from tdi_core.encoders.photo import PhotoEncoder
from tdi_core.encoders.text import TextEncoder
from tdi_core.photos.descriptions import vocabulary
from tdi_core.settings import Settings, sentence_spec
from training.phrase_vectors import PHRASES

DEFAULTS = Settings()
# TourBERT's network. With its revision, it shares one converted copy with the tests that train on it.
BERT = sentence_spec("google-bert/bert-base-uncased#86b5e0934494bd15c9632b12f734a8a67f723594")
TEXTS = [
    "a bridge at sunset",
    "Die Aussicht war herrlich, aber es war viel zu voll.",
    "The guide was rude.",
    "음식",
]


def fast_and_float(encoder, inputs):
    fast = encoder.encode(inputs)
    encoder.run = runtime.TorchRunner(encoder.spec, "cpu")
    return (fast * encoder.encode(inputs)).sum(1).mean()


def is_quantised(spec):
    return b"MatMulIntegerToFloat" in (spec.folder / "model.onnx").read_bytes()


@pytest.mark.parametrize("spec", [DEFAULTS.photo, DEFAULTS.annotation], ids=lambda spec: spec.name)
@pytest.mark.parametrize("kind", ["drawn", "real"])
def test_photo_fast_path_stays_with_its_float_model(spec, kind, scenes, request):
    real = kind == "real" and sorted(request.getfixturevalue("real_data").glob("photos/vietnam/*/*"))[::20]
    photos = [Image.open(file).convert("RGB") for file in real or scenes("Saltmere Harbour")[::10]]
    assert fast_and_float(PhotoEncoder(spec), photos) >= 0.98
    assert is_quantised(spec)


@pytest.mark.parametrize(
    "spec", [sentence_spec(DEFAULTS.review_encoder), DEFAULTS.caption, BERT], ids=lambda spec: spec.name
)
def test_text_fast_path_stays_with_its_float_model(spec):
    assert fast_and_float(TextEncoder(spec), TEXTS) >= 0.98
    assert is_quantised(spec)


def test_our_pooling_equals_siglips_own():
    import torch

    from tdi_core.encoders.networks import ProbeAttention

    torch.manual_seed(0)
    attention = torch.nn.MultiheadAttention(24, 4, batch_first=True)
    torch.nn.init.normal_(attention.in_proj_bias)
    probe, patches = torch.randn(1, 1, 24), torch.randn(3, 10, 24)
    inputs = probe.repeat(3, 1, 1), patches, patches
    assert torch.allclose(ProbeAttention(attention, probe)(*inputs)[0], attention(*inputs)[0], atol=1e-5)


@pytest.mark.skipif(not runtime.has_gpu(), reason="there is no GPU")
def test_the_gpu_is_used_when_there_is_one():
    assert PhotoEncoder(DEFAULTS.photo).run.device == "cuda"


def test_a_text_does_not_depend_on_its_batch():
    encoder = TextEncoder(sentence_spec(DEFAULTS.review_encoder))
    together = encoder.encode(["The view was great.", "The food was awful.", *TEXTS])
    assert np.allclose(together[0], encoder.encode(["The view was great."])[0], atol=2e-3)


def test_a_long_text_is_cut_to_our_own_length():
    assert len(TextEncoder(BERT).tokenizer.encode("temple " * 2000).ids) == BERT.size


def test_shipped_phrase_vectors_are_complete_and_current():
    with np.load(vocabulary.SHIPPED_VECTORS) as shipped:
        assert set(shipped["phrases"].tolist()) == set(PHRASES)
    fresh = vocabulary.encode_phrases(TextEncoder(DEFAULTS.caption), PHRASES[::150])
    assert (fresh * vocabulary.phrase_vectors(DEFAULTS.caption, PHRASES[::150])).sum(1).min() > 0.99


def test_a_failed_download_says_what_to_do(make, scenes, tdi, monkeypatch):
    workspace = make({"Point": scenes("Gullwing Point")[:2]}, build=False)
    workspace.configure(photo_encoder="example/absent-model")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    message = tdi("build", "-w", workspace.path, fails=True).stderr
    assert "Could not download the model example/absent-model: check its name" in message


def test_a_folder_that_holds_no_model_is_named(tmp_path):
    with pytest.raises(ModelUnavailableError, match="holds no model"):
        runtime.prepare(sentence_spec(str(tmp_path)))


@pytest.mark.parametrize("has_kernels", [True, False])
def test_a_gpu_is_used_only_if_torch_can_run_on_it(monkeypatch, has_kernels):
    import torch

    def ones(size, device):
        if not has_kernels:
            raise RuntimeError("CUDA error: no kernel image is available for execution on the device")
        return torch.tensor([1.0] * size)

    monkeypatch.setattr(shutil, "which", lambda program: program)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones)
    assert runtime.has_gpu.__wrapped__() == has_kernels


def test_a_timm_model_without_timm_says_what_to_install(tmp_path, monkeypatch, own_cache):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['timm'] = None")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(ModelUnavailableError, match=r'needs timm, so run `pip install ".\[timm\]"`[^.]*\.$'):
        runtime.prepare(Settings(photo_encoder="timm/resnet18.a1_in1k").photo)
