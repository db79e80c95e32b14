import numpy as np

from tdi_core import bundle
from tdi_core.photos.descriptions.topics import find_topics


def test_words_tell_topics_apart():
    encoded = dict(zip(["sandy beach", "fried noodles", "old castle", "sky"], np.eye(4), strict=True))
    topics = find_topics([{subject: 1, "sky": 0.4} for subject in list(encoded)[:3] * 20], encoded)
    assert sorted(topics.table.name) == ["Fried noodles", "Old castle", "Sandy beach"]
    assert sorted(topics.table.words) == ["fried noodles", "old castle", "sandy beach"]
    assert len(set(topics.labels[::3])) == 1


def test_themes_say_what_is_in_the_photo(built_sample):
    themes = built_sample.export("photos").set_index("file").themes
    finder = built_sample.finder()
    for words, theme in (
        ("bowl of noodles", "Food and drink"),
        ("puffins", "Animals"),
        ("pagoda", "Temples and worship"),
    ):
        assert themes[finder.search(words)[0].file].startswith(theme)


def test_users_annotations_replace_ours(sample, tmp_path):
    (tmp_path / "labels.csv").write_text(
        "file,label\ncoast-001.jpg,Sky\ncoast-001.jpg,Beacon\nabsent.jpg,Sea\n"
    )
    summary = sample.import_files(tmp_path / "labels.csv")
    assert (summary.detail_rows, [skipped.row for skipped in summary.skipped]) == (1, [4])
    assert sample.build().done == ["themes and topics"]
    assert (
        sample.export("photos").set_index("file").annotations["Gullwing Point/coast-001.jpg"] == "Sky; Beacon"
    )


def test_users_extend_the_vocabulary(sample, tmp_path):
    (tmp_path / "more.csv").write_text("Theme;Phrase\n\nBeacons;lighthouse\nBeacons;harbour light\n")
    sample.configure(vocabulary=tmp_path / "more.csv")
    sample.build()
    beacons = sample.export("themes").query("theme == 'Beacons' and count > 3")
    assert beacons.attraction.tolist() == ["Gullwing Point"]


def test_related_words_come_from_the_reviews(built_sample):
    related = built_sample.related_words("Expensive")
    assert {"price", "prices", "cost", "costs"} & set(related)
    assert all(word in (bundle.SAMPLE / "reviews.csv").read_text("utf-8").lower() for word in related)
