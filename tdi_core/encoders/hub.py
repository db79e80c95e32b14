"""Get a model's files from a folder, the local hub cache or the Hugging Face hub."""

from pathlib import Path

from tdi_core.errors import ModelUnavailableError

WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")  # in order of preference
SIDE_FILES = ["*.json", "*.txt", "*.model"]


def download(name: str) -> Path:
    """The folder that holds the model. The hub client draws its own progress bars."""
    if Path(name).is_dir():
        if not Path(name, "config.json").exists():
            raise ModelUnavailableError(f"The folder {name} holds no model: it has no config.json.")
        return Path(name)
    from huggingface_hub import snapshot_download

    try:
        for weights in WEIGHTS:
            folder = Path(snapshot_download(name, allow_patterns=[*SIDE_FILES, weights]))
            if any(folder.glob(weights)):
                return folder
    except Exception as error:  # the client's failures share no narrower base class
        raise ModelUnavailableError(
            f"Could not download the model {name}: check its name, your connection to huggingface.co and "
            "your free disk space, or copy it to a folder and name that folder with `tdi settings`."
        ) from error
    raise ModelUnavailableError(
        f"The model {name} has no PyTorch weights: choose another with `tdi settings`."
    )
