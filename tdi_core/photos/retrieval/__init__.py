"""Answers to queries: classifying, search that survives poor photos, and the attention network."""
