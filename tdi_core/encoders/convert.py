"""Make a model's fast CPU copy. It runs once, in its own process, so that torch's memory is given back."""

import shutil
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
from tdi_core.encoders.spec import LEAST_COSINE, WORD_TABLE, ModelSpec
from tdi_core.vectors import unit

WEIGHTS = "tdi-weights.bin"  # onnx refuses a name that the working directory also holds
FREE_AXES = {"photo": {0: "photos"}, "caption": {}, "sentence": {0: "texts", 1: "tokens"}}


class WordTable(torch.nn.Module):
    """A stand-in for a text model's word table, holding only the rows that the probes use.

    The whole table is most of a multilingual model, and exporting it would take gigabytes of memory.
    """

    def __init__(self, rows: torch.Tensor) -> None:
        super().__init__()
        self.register_buffer("word_table", rows.half())

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.embedding(ids, self.word_table).float()


def convert(spec: ModelSpec, source: Path, target: Path) -> None:
    """Write model.onnx: in 8 bits if that stays close to the float model, else in floats."""
    onnxruntime.disable_telemetry_events()
    path = target / "model.onnx"
    probes, expected = _export(spec, source, path)
    model = onnx.load(path)
    quantise(model, probes[::2])
    session = onnxruntime.InferenceSession(model.SerializeToString())
    actual = [session.run(None, {"input": probe})[0] for probe in probes[1::2]]
    cosines = [unit(a.ravel()) @ unit(b.ravel()) for a, b in zip(actual, expected, strict=True)]
    if not np.mean(cosines) >= LEAST_COSINE:
        model = onnx.load(path)
    for tensor in model.graph.initializer:
        if tensor.name.endswith("word_table"):  # an outside file is mapped, so unused rows cost no memory
            tensor.dims[0] = (target / WORD_TABLE).stat().st_size // (2 * tensor.dims[1])
            onnx.external_data_helper.set_external_data(tensor, WORD_TABLE)
            tensor.ClearField("raw_data")
    # Weights inside the graph's own file would be copied twice on loading.
    onnx.save(model, path, save_as_external_data=True, location=WEIGHTS)
    shutil.copymode(path, target / WEIGHTS)  # onnx makes it private, and a cache may be shared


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
        table = words.weight.detach()
        table.half().numpy().tofile(path.with_name(WORD_TABLE))
        used = np.unique(np.hstack(probes))
        network.set_submodule(name, WordTable(table[used]))
        probes = [np.searchsorted(used, probe) for probe in probes]
        del words, table, tokenizer
    axes: dict[str, Any] = {"input": FREE_AXES[spec.kind]}
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        expected = [network(torch.from_numpy(probe))[0].numpy() for probe in probes[1::2]]
        example = (torch.from_numpy(probes[0]),)
        torch.onnx.export(
            network, example, path, input_names=["input"], dynamic_axes=axes, opset_version=20, dynamo=False
        )
    return probes, expected


if __name__ == "__main__":
    kind: Any = sys.argv[1]
    try:
        convert(ModelSpec(kind, sys.argv[2], int(sys.argv[3])), Path(sys.argv[2]), Path(sys.argv[4]))
    except Exception as error:  # the last line is all that the user sees, and many reasons take several
        sys.exit(" ".join(str(error).split()) or type(error).__name__)
