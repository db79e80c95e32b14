"""Encode the phrases that every build needs: python -m training.phrase_vectors"""

import numpy as np

from tdi_core.encoders.text import TextEncoder
from tdi_core.photos.descriptions import circumstances, daylight, vocabulary
from tdi_core.settings import Settings

PHRASES = list(dict.fromkeys([*vocabulary.themes_by_phrase({}), *circumstances.PHRASES, *daylight.PHRASES]))

if __name__ == "__main__":
    spec = Settings().caption
    vectors = vocabulary.encode_phrases(TextEncoder(spec), PHRASES).astype(np.float16)
    np.savez_compressed(vocabulary.SHIPPED_VECTORS, model=spec.identity, phrases=PHRASES, vectors=vectors)
