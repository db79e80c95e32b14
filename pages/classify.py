"""Say which attraction and category uploaded photos show."""

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.widgets import downloads, figures, frame, gallery, loading
from pages.widgets.text import plain
from tdi_core import InputError
from tdi_core.results.recognition import recognition_quality
from tdi_core.sections.charts.drawing import altair
from tdi_core.sections.of_photos import confusion

MOST_UPLOADS = 40


def answer(upload: UploadedFile) -> dict[str, object]:
    with st.container(border=True):
        try:
            result = loading.classified(loading.revision(), upload)
        except InputError as error:
            st.warning(plain(f"{upload.name}: {error}"), icon=":material/broken_image:")
            return {"file": upload.name}
        left, right = st.columns([1, 2], gap="medium")
        left.image(result.preview, width="stretch", alt="The uploaded photo")
        left.caption(plain(upload.name))
        with right:
            st.header(plain(result.attraction or "Not one of your attractions"), anchor=False)
            if result.attraction:
                category = plain(result.category or "Fits none of its categories")
                sure = f"{min(result.confidence, 0.99):.0%} sure"
                st.markdown(f"{category} · {result.daylight} · :primary[**{sure}**]")
            else:
                st.markdown(f"It is nearest to {plain(result.best_guess)}, but not near enough.")
            st.caption("The nearest known photos")
            nearest = loading.library().photos.loc[[hit.photo_id for hit in result.nearest]]
            gallery.strip(
                nearest, columns=5, min_width=80, below=lambda photo: st.caption(plain(photo.attraction))
            )
        return {"file": upload.name} | result.summary()


def how_reliable() -> None:
    info = loading.library().recognition()
    with figures.method("How reliable this is"):
        if not info.get("confusion"):
            st.caption("Testing takes at least two attractions with two distinct photos each.")
            return
        scores, answers, accuracy = recognition_quality(info["confusion"])
        st.markdown(
            f"In cross-validation on this workspace’s own photos, **{accuracy:.1%}** were given the right "
            f"attraction. The classifier is {info['method']}, which validated best. Precision is how often "
            "an answer is right; recall is how many of an attraction’s photos are found."
        )
        percent = st.column_config.NumberColumn(format="percent")
        st.dataframe(scores, hide_index=True, column_config={"Precision": percent, "Recall": percent})
        downloads.table(scores, "Recognition")
        if st.toggle("Show the confusion matrix", key="confusion"):
            st.caption("Rows are the true attraction, and columns the answer.")
            figures.draw(altair(confusion(answers)), "Confusion matrix")


head = frame.header()
frame.begin(head, "Classify", "Which attraction is this? Uploads are never stored.")
if not head.results.library.photos.placed.any():
    frame.nothing_to_show("Classifying takes some analysed photos to compare with.")
uploads = (
    st.file_uploader("Photos", accept_multiple_files=True, max_upload_size=100, label_visibility="collapsed")
    or []
)
if len(uploads) > MOST_UPLOADS:
    st.warning(f"Only the first {MOST_UPLOADS} are classified here. For more, use `tdi classify`.")
answers = [answer(upload) for upload in uploads[:MOST_UPLOADS]]
if len(answers) > 1:
    downloads.table(pd.DataFrame(answers), "Classified photos")
how_reliable()
