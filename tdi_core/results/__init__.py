"""A `Selection` in; shares, comparisons, changes and findings out."""
