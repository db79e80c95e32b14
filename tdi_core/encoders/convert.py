"""Make a model's fast CPU copy. It runs once, in its own process, so that torch's memory is given back."""

import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch

from tdi_core.encoders import networks
from tdi_core.encoders.quantise import quantise
from tdi_core.encoders.spec import ModelSpec
from tdi_core.vectors import unit

LEAST_COSINE = 0.98


class HalfEmbedding(torch.nn.Module):
    """A multilingual word table is most of its model, and 16 bits halve it at no cost in accuracy."""

    def __init__(self, table: torch.Tensor) -> None:
        super().__init__()
        self.register_buffer("table", table.detach().half())

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.embedding(ids, self.table).float()


def convert(spec: ModelSpec, source: Path, target: Path) -> None:
    """Write model.onnx: in 8 bits if that stays close to the float model, else in floats."""
    path = target / "model.onnx"
    probes, expected = _export(spec, source, path)
    model = onnx.load(path)
    quantise(model, probes[::2])
    session = onnxruntime.InferenceSession(model.SerializeToString())
    actual = [session.run(None, {"input": probe})[0] for probe in probes[1::2]]
    cosines = [unit(a.ravel()) @ unit(b.ravel()) for a, b in zip(actual, expected, strict=True)]
    if not np.mean(cosines) >= LEAST_COSINE:
        model = onnx.load(path)
    # Weights in a file of their own are mapped, not read, so unused rows of a word table cost no memory.
    onnx.save(model, path, save_as_external_data=True, location="weights.bin")


def _export(spec: ModelSpec, source: Path, path: Path) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Write the float graph; return the probes and the float model's answers to every second one."""
    network = networks.load_network(spec, source)
    if spec.kind == "photo":
        probes = networks.probe_photos(spec.size)
    else:
        tokenizer = networks.load_tokenizer(spec, source)
        tokenizer.save(str(path.with_name("tokenizer.json")))
        probes = [np.array([tokenizer.encode(text).ids]) for text in networks.PROBE_TEXTS]
        words = network.model.get_input_embeddings()
        name = next(name for name, module in network.named_modules() if module is words)
        network.set_submodule(name, HalfEmbedding(words.weight))
    axes: dict[str, Any] = {"input": {0: "texts", 1: "tokens"}} if spec.kind == "sentence" else {}
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        expected = [network(torch.from_numpy(probe))[0].numpy() for probe in probes[1::2]]
        example = (torch.from_numpy(probes[0]),)
        torch.onnx.export(
            network, example, path, input_names=["input"], dynamic_axes=axes, opset_version=20, dynamo=False
        )
    return probes, expected


if __name__ == "__main__":
    kind: Any = sys.argv[1]
    convert(ModelSpec(kind, sys.argv[2], int(sys.argv[3])), Path(sys.argv[2]), Path(sys.argv[4]))
