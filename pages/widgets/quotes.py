"""Visitors' own words on a page."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from pages.widgets import loading
from pages.widgets.gallery import paged
from pages.widgets.text import country_name, plain
from tdi_core.results.reviews import sentences_with
from tdi_core.results.view import View
from tdi_core.wording import counted

BADGES = {
    "positive": ":blue-badge[Positive]",
    "neutral": ":gray-badge[Neutral]",
    "negative": ":orange-badge[Negative]",
}
Mark = Callable[[dict[int, str]], pd.DataFrame]  # from texts by id to review_id, start and stop


def review_list(reviews: pd.DataFrame, key: str, mark: Mark | None = None) -> None:
    """Whole reviews. With `mark`, a sentence of each stands out."""
    page = paged(reviews, key, 6)
    texts = loading.texts(page.index)
    spans = {m.review_id: (m.start, m.stop) for m in mark(texts).itertuples()} if mark else {}
    for review_id, review in page.iterrows():
        text = texts[review_id]
        with st.container(border=True, gap="xsmall"):
            st.caption(_byline(review))
            if review_id in spans:
                start, stop = spans[review_id]
                before, after = text[:start].replace("\n", " · "), text[stop:].replace("\n", " · ")
                st.markdown(f"{plain(before)} :primary-background[{plain(text[start:stop])}] {plain(after)}")
            else:
                st.text(text)


def show_reviews(title: str, reviews: pd.DataFrame, mark: Mark | None = None) -> None:
    @st.dialog(plain(title), width="large")
    def dialog() -> None:
        st.caption(counted(len(reviews), "review"))
        review_list(reviews, f"reviews/{title}", mark)

    dialog()


def show_mentions(title: str, mentions: pd.DataFrame, reviews: pd.DataFrame) -> None:
    show_reviews(
        title, reviews.loc[mentions.review_id], lambda texts: mentions[mentions.review_id.isin(texts)]
    )


def _byline(review: pd.Series) -> str:
    details = [
        review.attraction,
        f"{review.rating:g} ★" if pd.notna(review.rating) else None,
        country_name(review.origin) if pd.notna(review.origin) else None,
        review.date if pd.notna(review.date) else None,
    ]
    return f"{BADGES.get(review.sentiment, '')} {plain(' · '.join(filter(None, details)))}"


def search_results(view: View, words: str, key: str, *, whole_word: bool = False) -> None:
    """The reviews that hold the words, with the sentence marked."""
    found = loading.containing(loading.revision(), words, whole_word)
    found = found[found.isin(view.reviews.index)]
    st.caption(f"“{plain(words)}” is in {counted(len(found), 'review')}.")
    review_list(
        view.reviews.loc[found],
        f"{key}/{words}",
        lambda texts: sentences_with(texts.items(), words, whole_word),
    )
