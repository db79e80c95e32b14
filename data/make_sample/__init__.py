"""Draws the photos and writes the reviews of the bundled, fictional sample."""
