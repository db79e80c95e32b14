"""The fields that a table can fill."""

DATE_FIELDS = ("date", "date_dmy", "date_mdy", "written", "year", "month", "day")
PHOTO_ONLY = ("file", "source", "credit", "licence", "review", "labels", "caption")
REVIEW_ONLY = ("text", "title", "translation", "rating", "language", "id", "photo_links", "platform")
FIELDS = (
    *("attraction", "text", "title", "translation", "rating", *DATE_FIELDS, "exported", "origin", "language"),
    *("trip_type", "visitor", "id", "link", "photo_links", "platform", *PHOTO_ONLY),
)
SEVERAL = ("text", "translation", "photo_links", "labels")  # the others take one column

Headers = dict[str, tuple[str, ...]]
"""The headers of each field."""
