"""Time and memory, with the models already downloaded and converted."""
