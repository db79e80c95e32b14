"""The float models in torch, each wrapped to take one array and give a tuple of arrays."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from PIL import Image
from torch import nn

from tdi_core.encoders.spec import ModelSpec
from tdi_core.errors import ModelUnavailableError

PROBE_TEXTS = (
    "The sunrise over the temple was stunning, but the tickets are overpriced and the queue took two hours.",
    "a photo of a fishing boat in a small harbour",
    "street food, night market, lanterns, crowd",
    "Le musée était fermé et le personnel désagréable.",
    "경치가 정말 아름답고 산책하기 좋아요.",
    "人太多了，不值得去。",
    "Clean toilets.",
    "castle",
)


class PhotoNetwork(nn.Module):
    """Square RGB bytes (n, size, size, 3) to a vector and a patch map (n, patches, channels)."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_bytes())
        self.family = config.get("model_type", "timm")
        if self.family == "timm":
            try:
                import timm
            except ImportError as error:
                raise ModelUnavailableError(
                    'This model needs timm, so run `pip install ".[timm]"` in the folder that TDI came in.'
                ) from error
            self.model = timm.create_model(f"local-dir:{folder}", pretrained=True)
            mean, std = self.model.pretrained_cfg["mean"], self.model.pretrained_cfg["std"]
        else:
            loader = transformers.SiglipVisionModel if self.family == "siglip" else transformers.AutoModel
            self.model = _load(loader, folder)
            processor = json.loads((folder / "preprocessor_config.json").read_bytes())
            mean, std = processor["image_mean"], processor["image_std"]
        self.register_buffer("mean", torch.tensor(mean)[:, None, None] * 255)
        self.register_buffer("std", torch.tensor(std)[:, None, None] * 255)
        for module in list(self.modules()):
            if hasattr(module, "interpolate_pos_encoding"):
                module.interpolate_pos_encoding = _once(module.interpolate_pos_encoding)
            if self.family == "siglip" and hasattr(module, "probe"):
                module.attention = ProbeAttention(module.attention, module.probe)

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        pixels = (pixels.permute(0, 3, 1, 2).float() - self.mean) / self.std
        if self.family == "timm":
            patches = self.model.forward_features(pixels)
        else:
            resizable = {"interpolate_pos_encoding": True} if self.family in ("siglip", "vit") else {}
            output = self.model(pixel_values=pixels, **resizable)
            patches = output.last_hidden_state
            if self.family == "siglip":
                return output.pooler_output, patches
        if patches.ndim == 4:  # a convolutional map: global max pooling, as in the categories paper
            patches = patches.flatten(2).transpose(1, 2)
            return patches.amax(1), patches
        return patches[:, 0], patches[:, 1:]


class ProbeAttention(nn.Module):
    """SigLIP's pooling, unchanged in result. Its one query is fixed, so no patch needs a key or a value."""

    def __init__(self, attention: nn.MultiheadAttention, probe: torch.Tensor) -> None:
        super().__init__()
        by_head = (3, attention.num_heads, attention.head_dim)
        weights = attention.in_proj_weight.detach().unflatten(0, by_head)
        biases = attention.in_proj_bias.detach().unflatten(0, by_head)
        query = (weights[0] @ probe.detach().flatten() + biases[0]) / attention.head_dim**0.5
        self.register_buffer("scoring", torch.einsum("hd,hdc->hc", query, weights[1])[None])
        self.register_buffer("values", weights[2].transpose(1, 2).contiguous())
        self.register_buffer("bias", biases[2].flatten().clone())
        self.out = attention.out_proj

    def forward(
        self, _probe: torch.Tensor, patches: torch.Tensor, _same: torch.Tensor
    ) -> tuple[torch.Tensor]:
        pooled = (self.scoring @ patches.transpose(1, 2)).softmax(2) @ patches
        values = (pooled.transpose(0, 1) @ self.values).transpose(0, 1).flatten(1)
        return (self.out(values + self.bias)[:, None],)


class CaptionNetwork(nn.Module):
    """Token ids to vectors in the space of the same model's photo vectors."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        if transformers.AutoConfig.from_pretrained(folder).model_type != "siglip":
            raise ValueError("the annotation encoder must be a SigLIP model")
        self.model = _load(transformers.SiglipTextModel, folder)

    def forward(self, ids: torch.Tensor) -> tuple[torch.Tensor]:
        return (self.model(input_ids=ids).pooler_output,)


class SentenceNetwork(nn.Module):
    """Token ids, all rows of one length and without padding, to each token's vector."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.model = _load(transformers.AutoModel, folder)

    def forward(self, ids: torch.Tensor) -> tuple[torch.Tensor]:
        return (self.model(input_ids=ids).last_hidden_state,)


def load_network(spec: ModelSpec, folder: Path) -> nn.Module:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    networks: dict[str, Any] = {"photo": PhotoNetwork, "caption": CaptionNetwork, "sentence": SentenceNetwork}
    return networks[spec.kind](folder).eval()


def load_tokenizer(spec: ModelSpec, folder: Path) -> Any:
    """A `tokenizers.Tokenizer`. We set the length, since TourBERT's files do not state one."""
    wrapper = transformers.AutoTokenizer.from_pretrained(folder)
    tokenizer = wrapper.backend_tokenizer
    tokenizer.enable_truncation(spec.size)
    tokenizer.no_padding()
    if spec.kind == "caption":  # SigLIP reads its last position, so it needs the length it was trained on
        tokenizer.enable_padding(length=spec.size, pad_id=wrapper.pad_token_id, pad_token=wrapper.pad_token)
    return tokenizer


def probe_photos(size: int) -> list[np.ndarray]:
    """Crops of the two real photographs that come with scikit-learn."""
    from sklearn.datasets import load_sample_images

    boxes = [(0, 0, 640, 427), (0, 0, 380, 427), (300, 0, 640, 260), (200, 170, 640, 427)]
    photos = [Image.fromarray(pixels) for pixels in load_sample_images().images]
    return [np.array(photo.resize((size, size), box=box))[None] for box in boxes for photo in photos]


def _once(positions: Callable[..., torch.Tensor]) -> Callable[..., torch.Tensor]:
    """A network sees photos of one size, so its resized position table can be a constant of the graph."""
    made: list[torch.Tensor] = []

    def first(*arguments: Any) -> torch.Tensor:
        if not made:
            made.append(positions(*arguments).detach())
        return made[0]

    return first


def _load(loader: Any, folder: Path) -> Any:
    return loader.from_pretrained(folder, attn_implementation="eager", dtype=torch.float32)
