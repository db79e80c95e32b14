"""The TDI dashboard: `tdi serve`, or `streamlit run app.py`."""

import streamlit as st

from pages.widgets.frame import navigate
from tdi_core.dashboard import server


def main() -> None:
    """Streamlit looks for the pages beside the file that defines this."""
    navigate()


app = st.App(main, lifespan=server.lifespan, routes=server.ROUTES, middleware=server.MIDDLEWARE)
