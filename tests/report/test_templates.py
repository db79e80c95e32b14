import io
import zipfile

import pptx
import pytest
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.util import Pt

from tdi_core import InputError
from tdi_core.report import render
from tests.report.reading import assert_tidy, document_of, opened, parts, words

SECRET = "Last year’s budget"


@pytest.fixture(scope="module")
def document(built_sample):
    return document_of(built_sample)


def saved(deck):
    file = io.BytesIO()
    deck.save(file)
    return file.getvalue()


def zipped(contents):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return file.getvalue()


def retyped(kind):
    contents = parts(saved(pptx.Presentation()))
    own = b"application/vnd.openxmlformats-officedocument.presentationml.presentation.main+xml"
    return zipped(contents | {"[Content_Types].xml": contents["[Content_Types].xml"].replace(own, kind)})


def decorate(deck, owner, *box):
    """python-pptx draws only on slides, so the shape is moved from one."""
    shape = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_shape(1, *map(Pt, box))
    owner.shapes._spTree.insert(2, shape.element)
    return shape


def test_the_command_line_uses_a_template_and_keeps_none_of_its_slides(tdi, built_sample, tmp_path):
    own, photo = pptx.Presentation(), io.BytesIO()
    Image.new("RGB", (9, 9), "red").save(photo, "PNG")
    slide = own.slides.add_slide(own.slide_layouts[0])
    slide.shapes.title.text = slide.notes_slide.notes_text_frame.text = own.core_properties.subject = SECRET
    slide.shapes.add_picture(photo, 0, 0)
    own.slide_master.placeholders[0].click_action.target_slide = slide
    own.save(tmp_path / "own.pptx")
    options = ["--template", tmp_path / "own.pptx", "--from", 2024, "--to", 2024]
    tdi("report", tmp_path / "deck.pptx", *options, "--workspace", built_sample.path)
    content = (tmp_path / "deck.pptx").read_bytes()
    deck, contents = opened(content), parts(content)
    assert (deck.slide_width, deck.slide_height) == (Pt(720), Pt(540))
    assert [slide.slide_layout.name for slide in deck.slides][:2] == ["Title Slide", "Title Only"]
    assert all("2024" in words(slide) for slide in deck.slides)
    assert contents["ppt/theme/theme1.xml"] == parts(saved(own))["ppt/theme/theme1.xml"]
    assert not any(SECRET.encode() in part or part == photo.getvalue() for part in contents.values())
    assert b"hlinkClick" not in contents["ppt/slideMasters/slideMaster1.xml"]
    assert_tidy(deck)


def test_a_potx_gives_a_presentation(document):
    kind = b"application/vnd.openxmlformats-officedocument.presentationml.template.main+xml"
    assert_tidy(opened(render("pptx", document, retyped(kind))))


def test_content_keeps_clear_of_artwork(document):
    own = pptx.Presentation()
    decorate(own, own.slide_master, 0, 0, 80, 540)
    decorate(own, own.slide_layouts[0], 0, 0, 720, 160)
    deck = opened(render("pptx", document, saved(own)))
    assert [slide.shapes.title.text for slide in deck.slides][:2] == [
        "Our destination",
        "Our destination at a glance",
    ]
    assert document.covers in words(deck.slides[0])
    assert min(shape.left for slide in list(deck.slides)[1:] for shape in slide.shapes) >= Pt(80)
    assert_tidy(deck)


def test_a_group_that_spans_the_slide_is_avoided_by_its_members(document):
    own = pptx.Presentation()
    group = own.slides.add_slide(own.slide_layouts[6]).shapes.add_group_shape()
    for left in (0, 320):
        group.shapes.add_shape(1, Pt(left), 0, Pt(40), Pt(540))
    group.width = Pt(720)
    own.slide_master.shapes._spTree.insert(2, group.element)
    slide = opened(render("pptx", document, saved(own))).slides[-1]
    for shape in slide.shapes:
        if "Slide Number" not in shape.name:
            assert Pt(80) <= shape.left < shape.left + shape.width <= Pt(640)


@pytest.mark.parametrize("by", ["background", "shape"])
def test_text_is_light_on_a_dark_template(document, by):
    own = pptx.Presentation()
    master = own.slide_master
    fill = master.background.fill if by == "background" else decorate(own, master, 0, 0, 720, 540).fill
    fill.solid()
    fill.fore_color.rgb = RGBColor(10, 15, 40)
    for slide in opened(render("pptx", document, saved(own))).slides:
        assert slide.shapes.title.element.xpath(".//a:rPr//a:schemeClr/@val") == ["bg1"]
        colours = set(slide.element.xpath(".//a:rPr/a:solidFill/*/@val")) - {"bg1", "accent1"}
        assert all(max(bytes.fromhex(colour)) > 160 for colour in colours)


def without_titles():
    own = pptx.Presentation()
    for layout in [layout for layout in own.slide_layouts if layout.name != "Blank"]:
        own.slide_layouts.remove(layout)
    return saved(own)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "cannot be read"),
        (lambda: saved(pptx.Presentation())[:9000], "cannot be read"),
        (lambda: zipped({"notes.txt": "Not a deck"}), "cannot be read"),
        (lambda: zipped(parts(saved(pptx.Presentation())) | {"ppt/theme/theme1.xml": "<"}), "cannot be read"),
        (lambda: zipped({"ppt/media/film.mp4": bytes(101 * 2**20)}), "too large"),
        (lambda: zipped({"ppt/presentation.xml": b"<a/>" * 6 * 2**20}), "too large"),
        (lambda: retyped(b"application/vnd.ms-powerpoint.presentation.macroEnabled.main+xml"), "macros"),
        (without_titles, "Title Only"),
    ],
)
def test_an_unusable_template_gets_one_sentence(document, make, message):
    with pytest.raises(InputError, match=message):
        render("pptx", document, make())
