"""A user's presentation, opened with care and emptied of its slides."""

import io
import zipfile

import pptx
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import XmlPart
from pptx.presentation import Presentation

from tdi_core.errors import InputError

MEGABYTE = 2**20
# Unpacked. Parsed XML takes some ten times its size, and browsing has 1 GB.
MOST_BYTES, MOST_XML, MOST_PARTS = 100 * MEGABYTE, 20 * MEGABYTE, 5000
UNREADABLE = (
    "The template cannot be read: save it from PowerPoint as a .pptx with no password, and try again."
)
TOO_LARGE = (
    f"The template is too large (over {MOST_BYTES // MEGABYTE} MB unpacked, or too many slides): "
    "delete its slides and try again."
)
# Parts that picture, list or point to the old slides and their authors, by the end of their relationship.
ABOUT_SLIDES = (
    "/slide", "/thumbnail", "/extended-properties", "/core-properties", "/viewProps", "/commentAuthors",
    "/authors", "/changesInfo", "/revisionInfo", "/printerSettings",
)  # fmt: skip


def opened(template: bytes) -> Presentation:
    return emptied(pptx.Presentation(_unpacked(template)))


def emptied(deck: Presentation) -> Presentation:
    """A part is saved as long as any other is related to it, so every way to a slide has to go."""
    lists = "p:sldIdLst/* | p:custShowLst | p:extLst/p:ext[*[local-name() = 'sectionLst']]"
    for element in deck.element.xpath(lists):
        element.getparent().remove(element)
    package = deck.part.package
    for key, relation in list(package._rels.items()):
        if relation.reltype.endswith(ABOUT_SLIDES):
            package.drop_rel(key)
    for part in list(package.iter_parts()):
        for key, relation in list(part.rels.items()):
            if relation.reltype.endswith(ABOUT_SLIDES):
                part.rels.pop(key)
                if relation.reltype == RELATIONSHIP_TYPE.SLIDE and isinstance(part, XmlPart):
                    for link in part._element.xpath(f".//*[@r:id = '{key}']"):
                        link.getparent().remove(link)
    return deck


def _unpacked(template: bytes) -> io.BytesIO:
    """Stored without compression, and as a presentation if it was a .potx, which python-pptx refuses."""
    if len(template) > MOST_BYTES:
        raise InputError(TOO_LARGE)
    file, xml = io.BytesIO(), 0
    with zipfile.ZipFile(io.BytesIO(template)) as packed, zipfile.ZipFile(file, "w") as plain:
        entries = {entry.filename: entry for entry in packed.infolist()}
        if len(entries) > MOST_PARTS or sum(entry.file_size for entry in entries.values()) > MOST_BYTES:
            raise InputError(TOO_LARGE)
        for name, entry in entries.items():
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError(UNREADABLE)
            with packed.open(entry) as part:
                content = part.read(entry.file_size)  # a bare read() inflates past a false size
            xml += len(content) * (name.endswith((".xml", ".rels")) or b"<" in content[:4])
            if xml > MOST_XML:
                raise InputError(TOO_LARGE)
            if name == "[Content_Types].xml":
                if b"macroEnabled.main" in content:
                    raise InputError("The template holds macros: save it as a .pptx, and try again.")
                content = content.replace(
                    CONTENT_TYPE.PML_TEMPLATE_MAIN.encode(), CONTENT_TYPE.PML_PRESENTATION_MAIN.encode()
                )
            plain.writestr(name, content)
    return file
