"""Score the recipe on sets left out of training: `python -m training.reviews.validate`."""

import numpy as np
import torch

from tdi_core.reviews.scores import score
from tdi_core.reviews.sentiment import TYPICAL_MIX, to_probabilities
from tdi_core.reviews.shipped import ASPECT_THRESHOLD
from tdi_core.reviews.words import word_features
from training.reviews import fit, sources
from training.reviews.networks import predict
from training.reviews.token_cache import token_vectors

# Each language but English is in one fold only, so it is scored as a language never trained on.
FOLDS = (
    ["merlion", "guilin", "arc-de-triomphe", "hyde-park"],
    ["disneyland", "gyeongbokgung", "indonesian-coast"],
    ["gambia", "canada", "tripadvisor-hotels"],
)


def main() -> None:
    torch.manual_seed(0)
    tables = sources.reviews(), sources.all_reviews(), sources.polar_sentences(), sources.labelled_clauses()
    rough = fit.fit_rough_aspects(sources.cued_clauses())
    print("| Set left out | Macro-F1 at the typical mix | Aspect precision | Recall |\n|---|---|---|---|")
    for fold in FOLDS:
        reviews, all_reviews, sentences, clauses = (table[~table.set.isin(fold)] for table in tables)
        sentiment, words = fit.fit_sentiment(reviews, sentences), fit.fit_words(all_reviews)
        aspects = fit.fit_aspects(rough, clauses, sentiment)
        for name in fold:
            reviews, _, _, clauses = (table[table.set == name] for table in tables)
            evidence = predict(sentiment, fit.review_tokens(reviews.text))[0].numpy()
            evidence += word_features(reviews.text) @ words
            classes = reviews.label.to_numpy()
            chances = (TYPICAL_MIX / np.bincount(classes))[classes]
            drawn = np.random.default_rng(0).choice(len(classes), 20_000, p=chances)
            f1 = score(to_probabilities(evidence[drawn]), classes[drawn]).f1
            found = predict(aspects, token_vectors(clauses.text))[0] > ASPECT_THRESHOLD
            wanted = fit.polarity_table(clauses) != fit.ABSENT
            right = (found & wanted).sum()
            print(
                f"| {name} | {f1:.3f} | {right / found.sum():.3f} | {right / wanted.sum():.3f} |", flush=True
            )


if __name__ == "__main__":
    main()
