"""The one inference runtime: 8-bit ONNX Runtime on the CPU, torch on a GPU."""

import shutil
import subprocess
import sys
import warnings
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np

from tdi_core.encoders import folders, hub
from tdi_core.encoders.spec import ModelSpec
from tdi_core.running.parallel import CORES
from tdi_core.running.progress import Progress, silent

# Four photos are 15% quicker than one by one, and eight outgrow the processor's cache.
AT_ONCE = {"photo": 4, "caption": 1}


class Runner(Protocol):
    def __call__(self, batch: np.ndarray) -> list[np.ndarray]: ...


class CpuRunner:
    """One thread a call unless someone is `waiting`: several calls at once use the cores better."""

    def __init__(self, spec: ModelSpec, waiting: bool = False) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # Windows' own tracing ignores ORT_DISABLE_TELEMETRY
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = CORES if waiting else 1
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(
            spec.folder / "model.onnx",
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["BiasGeluFusion"],  # the fused step is slower than its two parts
        )
        self.at_once = AT_ONCE.get(spec.kind)

    def __call__(self, batch: np.ndarray) -> list[np.ndarray]:
        step = self.at_once or len(batch)
        parts = [batch[at : at + step] for at in range(0, len(batch), step)]
        outputs = [self.session.run(None, {"input": part}) for part in parts]
        return [np.concatenate(output) for output in zip(*outputs, strict=True)]


class TorchRunner:
    """Half precision on a GPU; on the CPU, the float model that the fast paths are held to."""

    def __init__(self, spec: ModelSpec, device: str) -> None:
        from tdi_core.encoders.networks import load_network

        self.device = device
        self.network = load_network(spec, hub.download(spec.name)).to(device)

    def __call__(self, batch: np.ndarray) -> list[np.ndarray]:
        import torch

        with torch.inference_mode(), torch.autocast("cuda", enabled=self.device == "cuda"):
            outputs = self.network(torch.from_numpy(batch).to(self.device))
        return [output.float().cpu().numpy() for output in outputs]


@cache
def has_gpu() -> bool:
    if shutil.which("nvidia-smi") is None:  # spares everyone else the seconds that importing torch takes
        return False
    import torch

    with warnings.catch_warnings(action="ignore"):  # torch's advice on a GPU that we shall not use
        try:  # a GPU counts as available even if torch has no kernels for it, so run one
            return torch.cuda.is_available() and bool(torch.ones(1, device="cuda").sum().item())
        except RuntimeError:
            return False


def prepare(spec: ModelSpec, progress: Progress = silent, *, optional: bool = False) -> Path:
    """The folder of the model's converted copy, which is made on first use, and again if it is damaged."""

    def convert(target: Path) -> None:
        source = hub.download(spec.name, optional=optional)
        name = spec.name.partition("#")[0]
        step = f"Preparing {Path(name).name} (first use only)"
        progress(step, 0, 1)
        arguments = [spec.kind, str(source), str(spec.size), str(target)]
        command = [sys.executable, "-m", "tdi_core.encoders.convert", *arguments]
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
        )
        if done.returncode:
            last_words = done.stderr.strip().rpartition("\n")[2].rstrip(".")
            reason = last_words if done.returncode == 1 else "it was cut short, perhaps for lack of memory"
            raise folders.PreparationError(f"Could not prepare {name} as a {spec.kind} model: {reason}.")
        progress(step, 1, 1)

    return folders.ensure(spec.folder, convert)


def load(spec: ModelSpec, progress: Progress = silent, waiting: bool = False) -> Runner:
    prepare(spec, progress)
    return TorchRunner(spec, "cuda") if has_gpu() else CpuRunner(spec, waiting)
