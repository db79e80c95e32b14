"""A PowerPoint deck. Lengths are points of a slide 540 high, scaled to the real one as it is drawn."""
