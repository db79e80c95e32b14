"""Fitted models, stored as plain arrays."""

import hashlib
import io
import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sqlite_utils import Database

# The names of the workspace's own models. An attraction's is `categories.model_name`.
DESCRIPTIONS = "descriptions"
RECOGNITION = "recognition"
RETRIEVAL = "retrieval"  # only if `tdi train retrieval` adopted one
SENTIMENT = "sentiment"  # likewise

FITTED_ON = "fitted_on"  # in a model's info: how many photos the workspace held
QUICK_TO_FIT = 2000  # photos
MOST_GROWTH = 0.1


@dataclass(frozen=True)
class Model:
    inputs: str  # a digest of what it was made from; a build redoes it when that changes
    info: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, np.ndarray] = field(default_factory=dict)


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def is_current(db: Database, name: str, inputs: str) -> bool:
    return bool(db.execute("SELECT 1 FROM models WHERE name = ? AND inputs = ?", [name, inputs]).fetchall())


def still_fits(model: Model, photos: int) -> bool:
    """Whether a large workspace has grown too little since the model was fitted to be worth a new fit."""
    return QUICK_TO_FIT < photos <= (1 + MOST_GROWTH) * model.info.get(FITTED_ON, 0)


def info(db: Database, name: str) -> dict[str, Any]:
    row = db.execute("SELECT info FROM models WHERE name = ?", [name]).fetchone()
    return json.loads(row[0]) if row else {}


def get(db: Database, name: str) -> Model | None:
    row = db.execute("SELECT inputs, info, arrays FROM models WHERE name = ?", [name]).fetchone()
    return Model(row[0], json.loads(row[1]), dict(np.load(io.BytesIO(row[2])))) if row else None


def delete(db: Database, *names: str) -> None:
    db.conn.executemany("DELETE FROM models WHERE name = ?", [[name] for name in names])


def put(db: Database, name: str, model: Model, attraction_id: int | None = None) -> None:
    arrays = io.BytesIO()
    np.savez(arrays, allow_pickle=False, **model.arrays)
    db.execute(
        "INSERT OR REPLACE INTO models VALUES (?, ?, ?, ?, ?)",
        [name, attraction_id, model.inputs, json.dumps(model.info), arrays.getvalue()],
    )


def some_encoded(db: Database, encoder: str, count: int) -> list[str]:
    """The hashes of a few images that have a vector from that encoder."""
    return [
        row[0] for row in db.execute("SELECT hash FROM vectors WHERE model = ? LIMIT ?", [encoder, count])
    ]


def rename_encoder(db: Database, old: str, new: str) -> None:
    """Give its vectors, and the models that were fitted on them, another identity."""
    db.execute("UPDATE vectors SET model = ? WHERE model = ?", [new, old])
    db.execute("UPDATE models SET inputs = ? WHERE inputs = ?", [new, old])
    sql = "UPDATE models SET info = replace(info, ?1, ?2) WHERE instr(info, ?1)"
    db.execute(sql, [json.dumps(old), json.dumps(new)])
