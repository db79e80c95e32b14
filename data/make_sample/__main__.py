"""Rewrites data/sample: `python -m data.make_sample`."""

import csv
from pathlib import Path

from .photos import write_photos
from .reviews import compose_reviews

SAMPLE = Path(__file__).parent.parent / "sample"
SEED = 7


def write_table(path: Path, rows: list[dict[str, str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    photos, reviews = write_photos(SAMPLE / "photos", SEED), compose_reviews(SEED)
    write_table(SAMPLE / "photos" / "photos.csv", photos)
    write_table(SAMPLE / "reviews.csv", reviews)
    print(f"Wrote {len(photos)} photos and {len(reviews)} reviews to {SAMPLE}")


if __name__ == "__main__":
    main()
