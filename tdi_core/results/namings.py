"""Beginnings of English words that name an aspect. A quote that holds one is clear out of its context."""

import re

WORDS = {
    "Scenery": "view scener scenic landscape sunrise sunset panoram",
    "History and culture": "histor cultur heritage architect ancient tradition",
    "Crowds and queues": "crowd queu busy packed wait quiet",
    "Price": "pric overpric expensiv cost cheap fee value afford worth",
    "Staff and guides": "staff guide service employee guard",
    "Access": "access parking transport climb stairs steps wheelchair subway bus taxi",
    "Cleanliness": "clean dirty litter rubbish trash garbage smell",
    "Facilities": "facilit toilet restroom bathroom seat shade signage",
    "Food": "food restaurant meal breakfast lunch dinner coffee drink",
    "Shopping": "shop souvenir vendor seller hawker market stall",
    "Safety": "safe unsafe danger scam pickpocket theft slipper",
    "Activities": "activit show perform ceremon ride tour",
}


def names(text: str, aspect: str) -> bool:
    """A user's own aspect goes by the words of its name."""
    words = WORDS.get(aspect, aspect).split()
    return any(re.search(rf"\b{re.escape(word)}", text, re.IGNORECASE) for word in words)
