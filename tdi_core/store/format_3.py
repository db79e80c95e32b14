"""Give the rows of an older workspace their imports: one for each review file and each folder of photos."""

import json
from collections import defaultdict

from sqlite_utils import Database

from tdi_core import bundle
from tdi_core.ingest import marks
from tdi_core.ingest.records import Review
from tdi_core.store import attractions, facts


def add_imports(db: Database) -> None:
    sample = {attractions.lookup(db, folder.name) for folder in (bundle.SAMPLE / "photos").iterdir()}
    sample = sample if facts.get(db, "synthetic") else set()
    names = dict(db.execute("SELECT id, name FROM attractions"))
    files: dict[tuple, list[tuple]] = defaultdict(list)  # by kind, path and whether it is the sample's
    for photo_id, key, content, file in db.execute("SELECT id, attraction_id, hash, file FROM photos"):
        folder = file.partition("/")[0] if "/" in file and "://" not in file else names[key]
        files["photos", folder, key in sample].append((photo_id, key, content))
    for review_id, key, file in db.execute("SELECT id, attraction_id, file FROM reviews"):
        files["reviews", file, key in sample and file == "reviews.csv"].append((review_id, key))
    for (kind, path, synthetic), rows in files.items():
        record = "INSERT INTO imports (path, counts, synthetic) VALUES (?, ?, ?)"
        import_id = db.execute(record, [path, json.dumps({kind: len(rows)}), synthetic]).lastrowid
        part = db.execute("INSERT INTO parts (import_id) VALUES (?)", [import_id]).lastrowid
        if kind == "photos":
            db.conn.executemany(f"INSERT INTO photo_versions VALUES (?, {part}, ?, NULL, ?)", rows)
        else:
            versions = [(*row, *own) for row, own in zip(rows, _marks(db, rows), strict=True)]
            db.conn.executemany(f"INSERT INTO review_versions VALUES (?, {part}, ?, NULL, ?, ?, ?)", versions)
            db.execute("UPDATE skipped SET import_id = ? WHERE file = ?", [import_id, path])
    folders = db.execute("SELECT rowid, file FROM skipped WHERE file LIKE '%/%'").fetchall()
    places = [(attractions.key(file.partition("/")[0]), row) for row, file in folders]
    db.conn.executemany("UPDATE skipped SET place = ? WHERE rowid = ?", places)
    db.execute("DELETE FROM facts WHERE key = 'synthetic'")


def _marks(db: Database, rows: list[tuple]) -> list[marks.Marks]:
    stored = db.query(
        """SELECT '' AS attraction, file, text, rating, date, visitor, external_id, link
        FROM json_each(?) CROSS JOIN reviews ON reviews.id = value""",
        [json.dumps([row[0] for row in rows])],
    )
    return marks.of([Review(**row) for row in stored])
