"""The first paper's recipe and BERTopic's image route."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks import photo_sets
from tdi_core.encoders.spec import ModelSpec
from tdi_core.photos.encoding import network_vectors
from tdi_core.settings import Settings

VGG16 = Settings(photo_encoder="timm/vgg16.tv_in1k").photo  # Places365 weights are not on the hub


def vectors(photos: Sequence[Path], spec: ModelSpec) -> np.ndarray:
    with photo_sets.library(photos) as (db, hashes):
        return network_vectors(db, spec).of(hashes)


def paper_clusters(points: np.ndarray) -> np.ndarray:
    """t-SNE, HDBSCAN, then nearest reference. Leaves give about as many clusters as the paper found."""
    from hdbscan import HDBSCAN
    from sklearn.manifold import TSNE

    layout = TSNE(random_state=0).fit_transform(points)
    labels = HDBSCAN(len(points) // 50, min_samples=5, cluster_selection_method="leaf").fit_predict(layout)
    core = labels >= 0
    return labels[core][(points @ points[core].T).argmax(1)] if core.any() else labels


def bertopic_clusters(points: np.ndarray) -> np.ndarray:
    """Its default UMAP and HDBSCAN. The captions only name topics, so placeholders do."""
    from bertopic import BERTopic

    np.random.seed(0)
    return np.array(BERTopic().fit_transform(["visitor photo"] * len(points), points)[0])
