"""Users' words made safe for Markdown."""

import re


def plain(text: str) -> str:
    """For labels, captions and headings, which Streamlit renders as Markdown."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))
    # Links, emoji codes and arrows are found after escapes are read: an invisible joiner breaks them up.
    return re.sub(r"(?i)(\\[:@<]|www(?=\\\.)|\\[->](?=\\[->=]))(?=\S)", "\\1\u2060", escaped)
