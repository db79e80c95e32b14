"""Pretrained models behind small protocols, and the one inference runtime they share."""
