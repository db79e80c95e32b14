"""Texts to vectors."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from tokenizers import Tokenizer

from tdi_core.encoders import runtime
from tdi_core.encoders.spec import WORD_TABLE, ModelSpec
from tdi_core.running import parallel
from tdi_core.running.progress import Progress, silent
from tdi_core.vectors import unit

BATCH_TOKENS = 512  # 7% faster than 256


class TextEncoder:
    def __init__(self, spec: ModelSpec, progress: Progress = silent, *, waiting: bool = False) -> None:
        self.spec = spec
        # First, so that the network can use the memory that parsing leaves behind.
        self.tokenizer = Tokenizer.from_file(str(runtime.prepare(spec, progress) / "tokenizer.json"))
        self.run = runtime.load(spec, progress, waiting)

    def encode(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        """A unit vector a text: the mean of its tokens' vectors, or a caption model's own summary."""
        return unit(self.map(texts, lambda output: output.mean(1) if output.ndim == 3 else output, progress))

    def whole_words(self) -> dict[str, int]:
        """The vocabulary's lower-case words with their ids, without the pieces of words."""
        tokens = self.tokenizer.get_vocab()
        start = "▁" if "▁the" in tokens else ""  # how SentencePiece marks a word's beginning
        words = {token.removeprefix(start): n for token, n in tokens.items() if token.startswith(start)}
        return {
            word: n
            for word, n in words.items()
            if word.isalpha() and word == word.lower() and len(word.encode()) > 2
        }

    def word_table(self) -> np.ndarray:
        """Each token's vector out of any context, by id."""
        width = self.encode(["width"]).shape[1]
        return np.memmap(self.spec.folder / WORD_TABLE, np.float16, "r").reshape(-1, width)

    def map(
        self, texts: Sequence[str], reduce: Callable[[np.ndarray], np.ndarray], progress: Progress = silent
    ) -> np.ndarray:
        """A row a text, where `reduce` makes the rows from a batch's (texts, tokens, channels).

        A batch holds texts of one length. Nothing is padded, so no text's result depends on the others.
        """
        distinct = list(dict.fromkeys(texts))
        ids = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(distinct)]
        by_length = defaultdict(list)
        for index, tokens in enumerate(ids):
            by_length[len(tokens)].append(index)
        batches = [
            batch
            for length, group in by_length.items()
            for batch in np.array_split(group, min(len(group), 1 + len(group) * length // BATCH_TOKENS))
        ]

        def work(batch: np.ndarray) -> np.ndarray:
            return reduce(self.run(np.array([ids[index] for index in batch]))[0])

        rows: dict[str, np.ndarray] = {}
        for batch, results in zip(batches, parallel.in_parallel(work, batches), strict=True):
            rows.update(zip((distinct[index] for index in batch), results, strict=True))
            progress("Reading text", len(rows), len(distinct))
        return np.array([rows[text] for text in texts])
