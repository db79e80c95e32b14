import numpy as np
import pandas as pd
import pytest

from tdi_core import Workspace
from tdi_core.reviews.reader import ReviewReader, decide
from tdi_core.settings import Settings
from tdi_core.store import readings
from tdi_core.store.database import connect, writing

LIKELY = {False: [0.01, 0.04, 0.95], True: [0.95, 0.04, 0.01]}


@pytest.fixture
def reviewed(tmp_path):
    """Imports reviews, and stores as their reading what they were written to say: a `complaint`, or none."""
    workspace, reader = Workspace(tmp_path / "tdi.db"), ReviewReader(Settings().review_encoder).identity

    def add(rows, **options):
        rows = pd.DataFrame(rows).reset_index(drop=True)
        file = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        texts = [
            f"{complaint or 'Fine'}, as visit {n} of {file.stem} showed us"
            for n, complaint in enumerate(rows.pop("complaint"))
        ]
        rows.assign(text=texts, language="en").to_csv(file, index=False)
        workspace.import_files(file, **options)
        with connect(workspace.path) as db:
            said = {
                key: text.partition(",")[0]
                for key, text in readings.texts(db, readings.unread(db, reader)).items()
            }
            read = {
                key: {
                    "probabilities": LIKELY[word != "Fine"],
                    "mentions": [[0, len(word), word, "negative"]] * (word != "Fine"),
                    "feelings": [],
                }
                for key, word in said.items()
            }
            readings.put_pending(db, reader, read)
            with writing(db):
                readings.publish(db, reader, decide)
        return workspace

    return add


@pytest.fixture
def visits():
    """Reviews that are spread evenly over some months, with a share of complaints."""
    random = np.random.default_rng(0)

    def make(count, first="2020-01", last="2023-12", *, stars=(4, 5), share=0.0, about="Price", **columns):
        months = pd.period_range(first, last, freq="M").astype(str)
        rows = {
            "attraction": "Fort",
            "date": [f"{months[n * len(months) // count]}-15" for n in range(count)],
            "rating": random.choice(stars, count),
            "complaint": np.where(np.diff(np.floor(np.arange(count + 1) * share)) > 0, about, ""),
        }
        return pd.DataFrame(rows | columns)

    return make
