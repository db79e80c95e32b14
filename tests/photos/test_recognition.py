import io

import numpy as np
import pytest
from PIL import Image, ImageDraw
from sklearn.datasets import load_sample_image

from tdi_core.photos import recognition
from tdi_core.store import models
from tdi_core.vectors import unit

PLACES = ("Gullwing Point", "Lantern Quarter", "Mirrorpine Lake")


def jpeg(image):
    buffer = io.BytesIO()
    image.save(buffer, "JPEG")
    return buffer.getvalue()


def covered(image):
    ImageDraw.Draw(image).rectangle([0, 0, image.width * 0.5, image.height * 0.6], "magenta")
    return image


@pytest.mark.parametrize("sizes", [(40,), (5, 5, 5), (50, 5, 1), (1,), (1, 1)])
def test_few_and_uneven_attractions_work(make, scenes, sizes):
    photos = {name: scenes(name)[:size] for name, size in zip(PLACES, sizes, strict=False)}
    finder = make(photos).finder()
    for name, files in photos.items():
        assert finder.classify(jpeg(Image.open(files[0]).rotate(3))).attraction == name
    stranger = finder.classify(jpeg(Image.fromarray(load_sample_image("flower.jpg"))))
    assert (stranger.attraction, stranger.category) == (None, None)
    assert stranger.best_guess in photos
    assert stranger.confidence < 0.2


@pytest.mark.parametrize(
    "spoil",
    [
        lambda image: image,
        lambda image: image.point(lambda level: level // 4),
        covered,
        lambda image: image.rotate(90, expand=True),
    ],
    ids=["normal", "dim", "covered", "turned"],
)
def test_spoiled_unseen_photos_find_their_place(make, scenes, spoil):
    finder = make({name: scenes(name)[2:30] for name in PLACES}).finder()
    for name in PLACES:
        query = jpeg(spoil(Image.open(scenes(name)[0])))
        assert finder.search(photo=query)[0].attraction == finder.classify(query).best_guess == name


def test_the_build_records_its_own_cross_validation(built_sample):
    with built_sample.open() as db:
        confusion = np.array(models.info(db, models.RECOGNITION)["confusion"])
    assert confusion[:, 2].sum() == 300
    assert confusion[confusion[:, 0] == confusion[:, 1], 2].sum() > 285


def test_routing_is_chosen_where_night_changes_everything():
    random = np.random.default_rng(0)
    labels, night = np.tile([1, 2], 60), np.arange(120) >= 60
    vectors = unit(np.column_stack([np.where((labels == 1) == night, 3, -3), random.normal(size=(120, 20))]))
    assert recognition.fit("", vectors, labels, night).info["method"] == recognition.ROUTED


def test_confidence_is_calibrated():
    random = np.random.default_rng(0)
    labels = np.tile([0, 1, 2], 400)
    vectors = unit(np.eye(10)[labels] * 1.5 + random.normal(size=(1200, 10)))
    model = recognition.fit("", vectors[:600], labels[:600], np.zeros(600, bool))
    chances = [recognition.recognise(model, v, False, lambda _: np.ones(1)).chances for v in vectors[600:]]
    right = [max(each, key=each.get) == label for each, label in zip(chances, labels[600:], strict=True)]
    assert np.mean([max(each.values()) for each in chances]) == pytest.approx(np.mean(right), abs=0.04)


def test_night_photos_are_the_dark_ones(built_sample):
    finder = built_sample.finder()
    daylight = built_sample.export("photos").set_index("file").daylight
    assert daylight[finder.search("lighthouse under the moon at night")[0].file] == "night"
    assert daylight[finder.search("sunny beach with umbrellas")[0].file] == "day"
