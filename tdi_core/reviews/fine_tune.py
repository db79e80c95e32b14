"""Fine-tune every layer of a text encoder on rated reviews, under one feed-forward layer."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import transformers

from tdi_core.encoders import hub, runtime, tuned
from tdi_core.encoders.networks import load_network
from tdi_core.errors import ModelUnavailableError
from tdi_core.reviews.clauses import clause_texts
from tdi_core.running.progress import Progress
from tdi_core.settings import sentence_spec

# The low end of what the BERT paper advises, since most users have no GPU.
EPOCHS = 2
BATCH = 16
ENCODER_RATE = 5e-5
LAYER_RATE = 2e-3
CLAUSES_AT_ONCE = 8  # sorted by length first, so that little of the work is padding


def fine_tune_encoder(name: str, texts: Sequence[str], classes: np.ndarray, progress: Progress) -> str:
    """The new encoder's name. The layer is refitted on its 8-bit copy."""
    spec = sentence_spec(name)
    source = hub.download(name)
    torch.manual_seed(0)
    device = "cuda" if runtime.has_gpu() else "cpu"
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(source)
        model = load_network(spec, source).model.to(device).train()
        # The word table is most of a multilingual model, and the reviews hold few of its words.
        model.get_input_embeddings().requires_grad_(False)
    except (OSError, ValueError, KeyError, AttributeError) as error:
        raise ModelUnavailableError(f"Could not load {name} as a text model: name another.") from error
    layer = torch.nn.Linear(model.config.hidden_size, 3, device=device)

    def review_vectors(batch: np.ndarray) -> torch.Tensor:
        pieces = sorted(
            ((piece, at) for at in batch for piece in clause_texts(texts[at])), key=lambda p: len(p[0])
        )
        means = []
        for start in range(0, len(pieces), CLAUSES_AT_ONCE):
            group = [piece for piece, _ in pieces[start : start + CLAUSES_AT_ONCE]]
            tokens = tokenizer(
                group, padding=True, truncation=True, max_length=spec.size, return_tensors="pt"
            )
            mask = tokens.to(device)["attention_mask"][..., None]
            means.append((model(**tokens).last_hidden_state * mask).sum(1) / mask.sum(1))
        owned = torch.tensor(batch[:, None] == [at for _, at in pieces], device=device).float()
        return owned @ torch.cat(means) / owned.sum(1, keepdim=True)

    shuffle = np.random.default_rng(0).permutation
    batches = [
        batch for _ in range(EPOCHS) for batch in np.array_split(shuffle(len(texts)), len(texts) // BATCH)
    ]
    optimiser = torch.optim.AdamW([{"params": part.parameters()} for part in (model, layer)], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [ENCODER_RATE, LAYER_RATE], len(batches), pct_start=0.1
    )
    for done, batch in enumerate(batches, 1):
        optimiser.zero_grad()
        truth = torch.tensor(classes[batch], device=device)
        torch.nn.functional.cross_entropy(layer(review_vectors(batch)), truth).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        schedule.step()
        progress("Fine-tuning the encoder", done, len(batches))

    def save(target: Path) -> None:
        model.half().save_pretrained(target)  # it halves the workspace's growth, and is run in fewer bits
        tokenizer.save_pretrained(target)

    return tuned.create(save)
