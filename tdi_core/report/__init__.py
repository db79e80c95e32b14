"""Draws a document as HTML, PowerPoint or Excel. Each kind's libraries load only when it is asked for."""

from tdi_core.errors import InputError
from tdi_core.sections.section import Document


def render(kind: str, document: Document, template: bytes | None = None) -> bytes:
    if kind not in ("html", "pptx", "xlsx"):
        raise InputError(f'There is no report of the kind "{kind}": use html, pptx or xlsx.')
    if kind == "pptx":
        from tdi_core.report.deck import slides

        return slides.render(document, template)
    if template is not None:
        raise InputError("Only a PowerPoint report takes a template: leave it out, or ask for a .pptx.")
    if kind == "xlsx":
        from tdi_core.report import workbook

        return workbook.render(document)
    from tdi_core.report import page

    return page.render(document)
