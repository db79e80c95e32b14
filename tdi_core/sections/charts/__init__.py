"""Altair charts and photo mosaics, for the pages and the HTML report."""
