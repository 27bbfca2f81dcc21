"""The page and the named styles of a Word report. Editing a style restyles the whole document."""

from typing import Any

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from dashboard.reports.document import ACCENT, INK, MUTED, TEXT_WIDTH

#: Size, colour, bold, and the space before and after in points.
_STYLES = {
    "Normal": (9, INK, False, 0, 5),
    "Kicker": (8, ACCENT, True, 0, 2),
    "Title": (22, INK, True, 0, 2),
    "Subtitle": (10.5, MUTED, False, 0, 8),
    "Heading 1": (15, ACCENT, True, 16, 6),
    "Heading 2": (11, ACCENT, True, 10, 3),
    "Finding": (11, INK, False, 2, 8),
    "Callout": (8.5, INK, False, 6, 5),
    "Note": (7.5, MUTED, False, 3, 7),
    "Code": (8, INK, False, 3, 8),
    "List Bullet": (9, INK, False, 0, 2),
    "Caption": (9, INK, True, 9, 3),
    "Picture": (9, INK, False, 0, 0),
    "Table Heading": (8, MUTED, True, 3, 2),
    "Table Text": (8, INK, False, 2, 2),
    "Key Figure": (16, ACCENT, True, 0, 0),
    "Footer": (7, MUTED, False, 0, 0),
}
#: A brief is set closer, and has ranked lists.
_BRIEF_STYLES = {
    "Normal": (9, INK, False, 4, 4),
    "Heading 2": (12, ACCENT, True, 9, 3),
    "Finding": (12.5, INK, False, 8, 8),
    "Note": (6.5, MUTED, False, 2, 2),
    "Caption": (8.5, INK, True, 3, 3),
    "Table Heading": (7.5, MUTED, True, 1, 1),
    "Table Text": (7.5, INK, False, 1.5, 1.5),
    "Entry Title": (9, INK, True, 3, 2),
    "Entry Figure": (9.5, ACCENT, True, 0, 3),
    "Entry Text": (9, INK, False, 3, 4),
    "Entry Aside": (7.5, MUTED, False, 3, 3),
    "Credit": (6, MUTED, False, 3, 0),
    "Gap": (2, INK, False, 0, 0),
}
_KEPT_WITH_NEXT = ("Heading 1", "Heading 2", "Caption", "Picture", "Table Heading")


def element(name: str, *children: Any, **attributes: str) -> Any:
    """A piece of WordprocessingML for which python-docx has no method."""
    made = OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})
    made.extend(children)
    return made


def set_up(file: Document, is_brief: bool) -> None:
    page = file.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = Cm((21 - TEXT_WIDTH) / 2)
    page.top_margin, page.bottom_margin, page.footer_distance = Cm(1.6), Cm(1.8), Cm(0.8)
    styles = _STYLES | _BRIEF_STYLES if is_brief else _STYLES
    for name, (size, colour, bold, before, after) in styles.items():
        if name not in file.styles:
            file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Normal"]
        style = file.styles[name]
        for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
            inherited.getparent().remove(inherited)
        style.font.name = "Courier New" if name == "Code" else "Arial"
        style.font.size, style.font.bold = Pt(size), bold
        style.font.color.rgb = RGBColor.from_string(colour[1:])
        layout = style.paragraph_format
        layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1.05
        layout.keep_with_next = name in _KEPT_WITH_NEXT
    file.styles["Kicker"].font.all_caps = True
    unit = file.styles.add_style("Key Unit", WD_STYLE_TYPE.CHARACTER)
    unit.font.size = Pt(8)
