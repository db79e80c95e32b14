import csv

import pytest

from tdi_core import Workspace


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "tdi.db")


@pytest.fixture
def table(tmp_path):
    """Writes rows, which are dictionaries, as a CSV file with these of their columns."""

    def write(name, rows, *columns):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, columns or list(rows[0]), extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def reviews():
    """Each of them different, but for the short ones' words."""

    def make(numbers):
        return [
            {
                "review_id": f"ChZDSUhN{number:04}x",
                "review_url": f"https://example.org/review/{7 * number + 1000}",
                "author": f"walker{number}",
                "text": ["", "Great!"][number % 4]
                if number % 4 < 2
                else f"The walls took us {number} minutes to climb",
                "rating": 1 + number % 5,
                "date": f"2024-{1 + number % 12:02}-{13 + number // 12 % 15}",
                "country": ["Japan", "France", "Peru"][number % 3],
            }
            for number in numbers
        ]

    return make


@pytest.fixture(scope="session")
def state():
    """All that users can see of a workspace, but for the names of files."""

    def read(workspace):
        tables = [
            workspace.export(name).drop(columns="file", errors="ignore") for name in ("photos", "reviews")
        ]
        rows = [sorted(map(repr, table.astype(object).to_numpy().tolist())) for table in tables]
        return rows, workspace.status().counts

    return read
