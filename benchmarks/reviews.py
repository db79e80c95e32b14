"""Review sentiment and aspects against their targets, with nlptown's model beside ours.

python -m benchmarks.reviews [--only quality|speed|borobudur|hotels|languages|aspects] [--without-nlptown]
"""

import argparse
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.review_data import REVIEWS, aspect_key, digest, one_sided, parse_labels, rated
from tdi_core.encoders import tuned
from tdi_core.encoders.spec import cache_folder
from tdi_core.reviews.clauses import sentences
from tdi_core.reviews.reader import ReviewReader
from tdi_core.reviews.reading import CHUNK
from tdi_core.reviews.scores import decided_classes, score
from tdi_core.reviews.sentiment import POLARITIES, rating_classes
from tdi_core.reviews.shipped import ENCODER
from tdi_core.reviews.training import split, train_sentiment
from tdi_core.settings import sentence_spec

NLPTOWN = "nlptown/bert-base-multilingual-uncased-sentiment"
BOROBUDUR = "exports/Borobudur.csv"
TEST_LABELS = Path(__file__).with_name("review_aspects_model_labelled.csv")
READER = ReviewReader(ENCODER)

Row = tuple[str, ...]  # the measure, its target, ours and, if it was run, nlptown's


def cached(model: str, texts: list[str], predict: Callable[[list[str]], np.ndarray]) -> np.ndarray:
    path = cache_folder() / "benchmarks" / f"reviews-{digest(repr((model, texts)))}.npy"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(path, predict(texts))
    return np.load(path)


def read(texts: list[str]) -> np.ndarray:
    chunks = (READER.read(texts[start : start + CHUNK]) for start in range(0, len(texts), CHUNK))
    return np.array([reading.probabilities for chunk in chunks for reading in chunk])


@cache
def nlptown_pipeline() -> Any:
    import transformers

    return transformers.pipeline("text-classification", NLPTOWN, top_k=None, truncation=True, max_length=512)


def nlptown_stars(texts: list[str]) -> np.ndarray:
    """The probabilities of one to five stars."""
    answers = [sorted(answer, key=lambda star: star["label"]) for answer in nlptown_pipeline()(texts)]
    return np.array([[star["score"] for star in answer] for answer in answers])


def nlptown_sampled(texts: pd.Series, classes: np.ndarray, most: tuple[int, int, int]) -> np.ndarray:
    """It is too slow for every text, so a seeded sample of each class is repeated to the class's size."""
    stars = np.zeros((len(texts), 5))
    for each in np.unique(classes):
        members = texts[classes == each]
        sample = members.sample(frac=1, random_state=0).head(most[each]).tolist()
        stars[classes == each] = np.resize(cached(NLPTOWN, sample, nlptown_stars), (len(members), 5))
    return stars


def sides(stars: np.ndarray) -> np.ndarray:
    """Negative or positive, whichever two stars hold more."""
    return np.where(stars[:, 3:].sum(1) > stars[:, :2].sum(1), 2, 0)


def borobudur(options: argparse.Namespace) -> Iterator[Row]:
    table = rated(BOROBUDUR)
    classes = rating_classes(table.stars.to_numpy())
    probabilities = cached(READER.identity, table.text.tolist(), read)
    labels = [decided_classes(probabilities)]
    if options.nlptown:
        labels.append(rating_classes(1 + nlptown_sampled(table.text, classes, (100, 100, 300)).argmax(1)))
    f1 = [f"{score(probabilities, classes, each).f1:.3f}" for each in labels]
    errors = [f"{100 * (np.mean(each == 0) - np.mean(classes == 0)):+.1f}" for each in labels]
    yield "Borobudur: three-class macro-F1", "0.70", *f1
    yield "Borobudur: error in the negative share, points", "1.5", *errors


def hotels(options: argparse.Namespace) -> Iterator[Row]:
    table = pd.read_csv(REVIEWS / "labelled/europe-hotels.csv").drop_duplicates("text")
    ratings = np.where(table.polarity == "positive", 5, 1)
    result = train_sentiment(
        table.text.tolist(),
        ratings.tolist(),
        encoder_name=options.encoder,
        review_encoder=ENCODER,
        fine_tune=options.fine_tune,
    )
    if options.fine_tune:
        tuned.discard(sentence_spec(result.head["source"].item()))
    theirs = ""
    if options.nlptown:
        test = split(table.text.tolist())[2]
        stars = cached(NLPTOWN, table.text.iloc[test].tolist(), nlptown_stars)
        theirs = f"{np.mean(sides(stars) == rating_classes(ratings[test])):.1%}"
    name = f"Hotels: accuracy on {result.sizes[2]} test reviews"
    yield f"{name}, untrained", "", f"{result.shipped.accuracy:.1%}", theirs
    yield f"{name}, trained", "96.5%", f"{result.trained.accuracy:.1%}"


def languages(options: argparse.Namespace) -> Iterator[Row]:
    """The file is six sevenths positive, so it is also scored with its negatives repeated to half."""
    polar = one_sided("labelled/aspects-8-languages.csv").query("label != 1")
    natural, balanced, auc = (dict[str, list[float]]() for _ in range(3))
    for language, table in polar.groupby("language"):
        classes = table.label.to_numpy()
        even = np.ravel([np.resize(np.flatnonzero(classes == side), len(classes)) for side in (0, 2)])
        ours = cached(READER.identity, table.text.tolist(), read)
        auc[language] = [score(ours, classes).auc]
        for results, rows in ((natural, slice(None)), (balanced, even)):
            results[language] = [score(ours[rows], classes[rows]).f1]
            if options.nlptown:
                theirs = sides(nlptown_sampled(table.text, classes, (40, 0, 60)))
                results[language].append(score(ours[rows], classes[rows], theirs[rows]).f1)
    measures = (("macro-F1", "0.93", natural), ("macro-F1, classes even", "", balanced), ("AUC", "", auc))
    for name, target, results in measures:
        worst = [f"{column.min():.3f} ({column.idxmin()})" for _, column in pd.DataFrame(results).iterrows()]
        yield f"Positive against negative, worst of 8 languages: {name}", target, *worst


def aspects(options: argparse.Namespace) -> Iterator[Row]:
    table = pd.read_csv(TEST_LABELS, dtype=str).fillna("")
    whole = (rated(source) for source in table.source.unique())
    texts = {digest(text[a:b]): text[a:b] for each in whole for text in each.text for a, b in sentences(text)}
    readings = READER.read([texts[key] for key in table.hash])
    truth = {(at, *pair) for at, labels in enumerate(table.labels) for pair in parse_labels(labels).items()}
    found = {
        (at, aspect_key(mention.aspect), POLARITIES.index(mention.polarity))
        for at, reading in enumerate(readings)
        for mention in reading.mentions
    }
    wanted, given = ({label[:2] for label in labels} for labels in (truth, found))
    name, right = f"Aspects in {len(table)} model-labelled sentences", len(wanted & given)
    yield f"{name}: precision", "0.85", f"{right / len(given):.3f}"
    yield f"{name}: recall", "0.70", f"{right / len(wanted):.3f}"
    yield f"{name}: right polarity, of those found", "", f"{len(truth & found) / right:.3f}"


def speed(options: argparse.Namespace) -> Iterator[Row]:
    """Never cached. Both models are loaded and warm before the clock starts."""

    def rate(predict: Callable[[list[str]], np.ndarray], texts: list[str]) -> float:
        predict(["A warm-up."])
        start = time.perf_counter()
        predict(texts)
        return len(texts) / (time.perf_counter() - start)

    texts = rated(BOROBUDUR).text.sample(frac=1, random_state=0).tolist()
    ours = rate(read, texts[: options.reviews])
    theirs = rate(nlptown_stars, texts[: min(options.reviews, 200)]) if options.nlptown else np.nan
    yield "Borobudur: reviews a second, aspects included", "", f"{ours:.1f}", f"{theirs:.1f}"
    yield "Borobudur: times nlptown's rate", "12", f"{ours / theirs:.1f}", "1"
    yield f"Borobudur: seconds for all {len(texts)} reviews", "120", f"{len(texts) / ours:.0f}"


def main() -> None:
    quality = [borobudur, hotels, languages, aspects]
    parts = {"quality": quality} | {part.__name__: [part] for part in (*quality, speed)}
    parser = argparse.ArgumentParser(description="Score review sentiment and aspects.")
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--without-nlptown", dest="nlptown", action="store_false")
    parser.add_argument("--encoder", default=ENCODER, help="the encoder to train on the hotels")
    parser.add_argument("--fine-tune", action="store_true", help="fine-tune it")
    parser.add_argument("--reviews", type=int, default=10_000, help="the most reviews to time")
    options = parser.parse_args()
    if not REVIEWS.exists():
        parser.exit(1, f"The benchmark's data is not at {REVIEWS}.\n")
    print("| Measure | Target | TDI | nlptown |\n|---|---|---|---|")
    for part in parts.get(options.only, [*quality, speed]):
        for row in part(options):
            print(f"| {' | '.join([*row, ''][:4])} |", flush=True)
    if options.nlptown:
        print("\nOn Borobudur and the languages, nlptown reads a seeded sample of each class, reweighted.")


if __name__ == "__main__":
    main()
