"""Sentiment, aspects and words of feeling in reviews."""
