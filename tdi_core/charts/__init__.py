"""Altair charts and photo mosaics, used by the pages and the report alike."""
