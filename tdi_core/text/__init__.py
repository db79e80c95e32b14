"""What visitors say: topics, sentiment, aspects and related words."""
