"""What photos show: categories, names, recognition, daylight, annotations and retrieval."""
