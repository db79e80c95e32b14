"""The words nearest to a given one in the topic encoder's vocabulary."""

import re
from itertools import islice

import numpy as np
from sqlite_utils import Database

from tdi_core import pins, settings
from tdi_core.encoders.text import TextEncoder
from tdi_core.errors import InputError
from tdi_core.running.progress import Progress
from tdi_core.store import models, readings
from tdi_core.vectors import top, unit

COUNT = 8
SHORTLIST = 300
REVIEWS_READ = 20_000
FEWEST_USED = 300  # with fewer words in the reviews, the whole vocabulary is searched


def related_words(db: Database, word: str, progress: Progress) -> list[str]:
    """The word table draws up a shortlist, and the whole network ranks it: one row, never a matrix."""
    word = word.strip().lower()
    if not word:
        raise InputError("Type a word.")
    name = models.info(db, models.DESCRIPTIONS).get("used") or settings.read(db).review_encoder
    encoder = TextEncoder(settings.sentence_spec(pins.recorded(db, name)), progress)
    vocabulary = encoder.whole_words()
    texts = (text for _, text in islice(readings.all_texts(db), REVIEWS_READ))
    used = {found for text in texts for found in re.findall(r"\w+", text.lower())} & vocabulary.keys()
    words = sorted((used if len(used) >= FEWEST_USED else vocabulary.keys()) - {word})

    table = encoder.word_table()
    query = unit(table[encoder.tokenizer.encode(word, add_special_tokens=False).ids or [0]]).mean(0)
    blocks = np.array_split([vocabulary[each] for each in words], 20)
    shortlist = [
        words[row] for row in top(np.concatenate([unit(table[ids]) @ query for ids in blocks]), SHORTLIST)
    ]
    vectors = encoder.encode([word, *shortlist])
    vectors = unit(vectors - vectors.mean(0))
    return [shortlist[row] for row in top(vectors[1:] @ vectors[0], COUNT)]
