"""The TDI dashboard: `streamlit run app.py`, or `tdi serve`."""

from pages.widgets.frame import navigate

navigate()
