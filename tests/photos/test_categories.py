import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tdi_core.ingest.keys import content_hash
from tdi_core.photos.categories import siamese
from tdi_core.photos.categories.discovery import discover
from tdi_core.photos.validation import farthest_from_diagonal, folds
from tdi_core.store import categories
from tdi_core.vectors import unit


def blobs(count, size, spread, width=64):
    random = np.random.default_rng(0)
    labels = np.repeat(range(count), size)
    return unit(
        unit(random.normal(size=(count, width)))[labels]
        + spread * unit(random.normal(size=(len(labels), width)))
    ), labels


def test_groups_are_found_once_and_strays_left_out():
    vectors, truth = blobs(5, 60, 0.7)
    strays = unit(np.random.default_rng(1).normal(size=(25, 64)))
    labels = discover(np.vstack([vectors, strays])).labels
    assert len({(a, b) for a, b in zip(truth, labels, strict=False) if b >= 0}) == labels.max() + 1 == 5
    assert (labels[:300] >= 0).mean() > 0.95
    assert (labels[300:] == -1).mean() > 0.9


def test_there_are_never_more_than_sixteen():
    assert discover(blobs(30, 15, 0.5)[0]).labels.max() < 16


@pytest.mark.parametrize("count", [1, 2, 3, 4, 11, 12, 13])
def test_a_few_photos_still_get_a_category(count):
    found = discover(blobs(1, count, 0.5)[0])
    assert (found.labels >= 0).mean() > 0.5
    assert np.isfinite(found.layout).all()


def test_the_head_pulls_held_back_members_together():
    vectors, labels = blobs(4, 60, 1.6)
    rows = np.arange(len(labels))
    points = siamese.project(
        vectors, siamese.train_head(vectors, labels, rows[rows % 3 == 0], rows[rows % 3 == 1])
    )
    unseen, same = rows % 3 == 2, labels[2::3, None] == labels[2::3]
    before, after = (x[unseen] @ x[unseen].T for x in (vectors, points))
    assert after[same].mean() - after[~same].mean() > before[same].mean() - before[~same].mean() + 0.02


def test_the_gradient_is_the_one_that_torch_derives():
    import torch

    vectors, labels = blobs(4, 12, 2.5)
    random = np.random.default_rng(0)
    head = {"down": random.normal(size=(64, 32)), "up": random.normal(0, 0.01, (32, 64))}
    x, weights = (
        torch.tensor(vectors).double(),
        {k: torch.tensor(v, requires_grad=True) for k, v in head.items()},
    )
    points = torch.nn.functional.normalize(x + torch.tanh(x @ weights["down"]) @ weights["up"])
    losses = []
    for anchor, positive in np.argwhere((labels[:, None] == labels) & ~np.eye(48, dtype=bool)):
        distance = (points - points[anchor]).norm(dim=1)
        farther = distance[torch.tensor(labels != labels[anchor]) & (distance >= distance[positive])]
        losses.append(torch.relu(distance[positive] - farther.min() + siamese.MARGIN) if len(farther) else 0)
    (sum(losses) / len(losses)).backward()
    for name, slope in siamese.gradient(vectors, labels, head).items():
        assert slope == pytest.approx(weights[name].grad.numpy(), abs=1e-6)
        assert np.abs(slope).max() > 1e-4


def test_the_threshold_is_the_point_farthest_from_the_diagonal():
    roc = farthest_from_diagonal(
        np.array([0.1, 0.2, 0.3, 0.9]), np.ones(4, bool), np.array([0.5, 0.6, 0.7, 1.0])
    )
    assert roc["chosen"] == {"tpr": 0.75, "fpr": 0}
    assert roc["threshold"] == pytest.approx(0.4)


def test_a_bounded_threshold_reports_its_own_point():
    roc = farthest_from_diagonal(np.array([0.1, 0.3, 0.9]), np.ones(3, bool), np.array([0.5, 0.7]), (0.6, 1))
    assert (roc["best"], roc["threshold"]) == pytest.approx((0.4, 0.6))
    assert roc["chosen"] == pytest.approx({"tpr": 2 / 3, "fpr": 0.5})


@pytest.mark.parametrize("seed", range(4))
def test_an_attraction_without_strays_keeps_nine_photos_in_ten(seed):
    """The farthest members then stand in for strangers, and the curve's best point can lie anywhere."""
    random = np.random.default_rng(seed)
    centres = unit(3 * unit(random.normal(size=64)) + 0.13 * random.normal(size=(8, 64))).repeat(40, 0)
    vectors = unit(centres + random.uniform(0.4, 0.65, (320, 1)) * unit(random.normal(size=(320, 64))))
    found = discover(vectors)
    assert (found.labels >= 0).mean() >= 0.9
    assert np.mean(np.array(found.labeller.validation["members"]) <= found.labeller.threshold) >= 0.9


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 3)), min_size=1, max_size=40))
def test_near_duplicates_stay_on_one_side_of_a_split(pairs):
    groups, labels = np.array(pairs).T
    assert len(set(zip(groups, folds(groups, labels, 4), strict=True))) == len(set(groups))


def test_resized_copies_count_once(sample, scenes, tmp_path):
    before = sample.export("categories")
    for file in scenes("Gullwing Point")[:6]:
        Image.open(file).reduce(2).save(tmp_path / f"small-{file.name}", quality=70)
    sample.import_files(*tmp_path.glob("small-*"), attraction="Gullwing Point")
    sample.build()
    assert sample.export("categories").equals(before)
    photos = sample.export("photos").set_index("file")
    copies = photos.dropna(subset="copy_of")
    assert copies.category.tolist() == photos.category[copies.copy_of].tolist()
    assert len(copies) == 6


def test_new_photos_join_until_rediscovery_is_asked_for(make, scenes):
    old = scenes("Gullwing Point")
    workspace = make({"Coast": old[5:]})
    before = workspace.export("photos").set_index("file").category
    make({"Coast": old[:5] + scenes("Lantern Quarter")})
    after = workspace.export("photos").set_index("file").category
    assert after[before.index].equals(before)
    assert after[[file.name for file in old[:5]]].notna().sum() >= 4
    with workspace.open() as db:
        placed = categories.placed(db)
    assert categories.needs_rediscovery(placed)

    workspace.build(rediscover=["Coast"])
    with workspace.open() as db:
        again = categories.placed(db)
    assert again.category.nunique() > placed.category.nunique()
    assert not categories.needs_rediscovery(again)
    assert (again.category_id == placed.category_id).sum() > len(old) / 2  # ids are kept


def test_real_monuments_of_one_site_are_told_apart(real_data, make):
    files = sorted(real_data.glob("photos/qutub/*/*"))[::9]
    photos = make({"Qutub": files}).export("photos").dropna(subset="category")
    photos["label"] = photos.hash.map({content_hash(file.read_bytes()): file.parent.name for file in files})
    assert photos.groupby("category").label.agg(
        lambda labels: labels.value_counts().max()
    ).sum() > 0.85 * len(photos)
    assert len(photos) > 0.8 * len(files)
