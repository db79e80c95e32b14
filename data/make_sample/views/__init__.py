"""The recurring views, one module per attraction. Each view paints a whole canvas."""
