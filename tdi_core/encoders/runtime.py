"""The one inference runtime: 8-bit ONNX Runtime on the CPU, torch on a GPU."""

import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
from filelock import FileLock

from tdi_core.encoders import hub
from tdi_core.encoders.spec import ModelSpec
from tdi_core.errors import ModelUnavailableError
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

    return bool(torch.cuda.is_available())


def prepare(spec: ModelSpec, progress: Progress = silent) -> Path:
    """The folder of the model's converted copy, downloading and converting on first use."""
    folder = spec.folder
    if folder.exists():
        return folder
    source = hub.download(spec.name)
    step = f"Preparing {Path(spec.name).name} (first use only)"
    progress(step, 0, 1)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        if not folder.exists():
            target = Path(scratch, "model")
            target.mkdir()
            arguments = [spec.kind, str(source), str(spec.size), str(target)]
            command = [sys.executable, "-m", "tdi_core.encoders.convert", *arguments]
            done = subprocess.run(command, capture_output=True, text=True)
            if done.returncode:
                reason = done.stderr.strip().rpartition("\n")[2] or "it ran out of memory"
                raise ModelUnavailableError(f"Could not prepare {spec.name} as a {spec.kind} model: {reason}")
            target.rename(folder)
    progress(step, 1, 1)
    return folder


def load(spec: ModelSpec, progress: Progress = silent, waiting: bool = False) -> Runner:
    prepare(spec, progress)
    return TorchRunner(spec, "cuda") if has_gpu() else CpuRunner(spec, waiting)
