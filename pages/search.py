"""Find photos by words or by example."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.widgets import frame, gallery, loading
from pages.widgets.text import plain
from tdi_core.export import to_zip
from tdi_core.wording import counted

HITS = 30
FILTERS = {
    "attraction": "Attraction",
    "category": "Category",
    "daylight": "Day or night",
    "source": "Source",
    "licence": "Licence",
}


def credit(photo: pd.Series) -> str:
    parts = [
        photo.file,
        photo.credit if pd.notna(photo.credit) else "No credit",
        photo.licence if pd.notna(photo.licence) else "licence unknown",
    ]
    return plain(" · ".join(parts))


def below(photo: pd.Series) -> None:
    gallery.ticked(photo, "basket", plain(photo.attraction))
    st.caption(credit(photo))


def choose_filters(photos: pd.DataFrame) -> dict[str, list[str]]:
    chosen = {}
    with st.popover("Narrow down", icon=":material/filter_list:"):
        for column, label in FILTERS.items():
            options = sorted(photos[column].dropna().unique())
            if options and (
                values := st.multiselect(
                    label, options, key=f"in_{column}", bind="query-params", placeholder="All", width=320
                )
            ):
                chosen[column], photos = values, photos[photos[column].isin(values)]
    return chosen


def example(photo: pd.Series) -> None:
    jpeg = library.jpegs([photo.hash])[photo.hash]
    left, right = st.columns([1, 1], gap="medium")
    left.image(jpeg, alt=photo.attraction)
    with right:
        st.header(plain(photo.attraction), anchor=False)
        for label, value in (
            ("Category", photo.category),
            ("Themes", photo.themes),
            ("Shows", photo.annotations),
            ("Date", photo.date),
        ):
            if pd.notna(value):
                st.markdown(f"**{label}:** {plain(value)}")
        st.caption(f"{credit(photo)} · {photo.width:,} × {photo.height:,} px")
        gallery.ticked(photo, "basket", "Select for download")
    st.subheader("More like this", anchor=False)


head = frame.header()
frame.begin(head, "Search", "Find a photo in words, in any major language, or by example.")
library = head.results.library
photos = library.photos
if not photos.placed.any():
    frame.nothing_to_show("There are no analysed photos to search.")
with st.container(horizontal=True, vertical_alignment="bottom"):
    words = st.text_input(
        "Words",
        placeholder="the bridge at sunset",
        icon=":material/search:",
        max_chars=200,
        key="q",
        bind="query-params",
        label_visibility="collapsed",
    ).strip()
    upload = st.popover("By photo", icon=":material/add_a_photo:").file_uploader(
        "A photo to match", max_upload_size=100
    )
    filters = choose_filters(photos)
like = photos[photos.hash == st.query_params.get("like")]
if not (words or upload or len(like)):
    st.caption("You can also click any photo in the dashboard to see more like it.")
    st.stop()

finder = loading.finder(loading.revision())
with st.spinner("Searching… The very first search in words takes a minute to prepare."):
    if upload:
        st.caption(f"Photos like {plain(upload.name)}. Remove it under “By photo” to search in words.")
        hits = finder.search(photo=upload.getvalue(), top=HITS, **filters)
    elif words:
        hits = finder.search(words, top=HITS, **filters)
    else:
        example(like.iloc[0])
        hits = finder.search(like=like.hash.iloc[0], top=HITS, **filters)
found = photos.loc[[hit.photo_id for hit in hits]]
if found.empty:
    st.info("No photo passes these filters.")

basket = gallery.selection("basket", photos).drop_duplicates("hash")
if len(basket):
    help_text = "Copies of up to 640 pixels, with a credits sheet that names each original."
    st.download_button(
        f"Download {counted(len(basket), 'photo')}",
        partial(to_zip, library, basket),
        "photos.zip",
        "application/zip",
        help=help_text,
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )
gallery.strip(found, columns=5, min_width=160, below=below)
if not words and finder.has_attention and st.toggle("Show where the model looks"):
    st.image(
        finder.attention(upload.getvalue() if upload else gallery.picture((like.hash.iloc[0],), 640, 480)),
        alt="The parts of the photo that count most",
    )
