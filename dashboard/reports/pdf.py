"""A report as PDF. The template reads the report as JSON, so no text is ever taken for markup."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import typst

from dashboard.reports import document, fonts
from dashboard.reports.document import Block, Chart, Rendered, Report, Row, Table, flattened
from dashboard.reports.drawing import picture

TEMPLATE = Path(__file__).with_name("report.typ")


def pdf(report: Report) -> Rendered:
    return _typeset(report, report.body, format="pdf")


def first_page(report: Report) -> Rendered:
    """The first page of the PDF, as PNG."""
    return _typeset(report, [], format="png", ppi=130)


def missing_characters(report: Report) -> frozenset[str]:
    """What the PDF will lack, found without making it. Its figures name only what its text does."""
    return _missing(_content(report, report.body))


def _missing(content: dict[str, Any]) -> frozenset[str]:
    return fonts.coverage(json.dumps(content, ensure_ascii=False))[1]


def _describe(block: Block) -> dict[str, Any]:
    fields = {"kind": type(block).__name__.lower()}
    if isinstance(block, Chart):
        return fields | {"title": block.title, "note": block.note, "file": f"{block.name}.svg"}
    if isinstance(block, Table):
        columns = [
            {"title": column.title, "width": column.width, "numeric": bool(column.numbers)}
            for column in block.columns
        ]
        texts = {"title": block.title, "note": block.printed_note, "rows": block.printed_rows}
        return fields | texts | {"columns": columns}
    if isinstance(block, Row):
        cells = [[*map(_describe, cell)] for cell in block.cells]
        return fields | {"cells": cells, "tinted": block.tinted}
    return fields | asdict(block)


def _content(report: Report, body: list[Block]) -> dict[str, Any]:
    titles = {name: getattr(report, name) for name in ("kicker", "title", "subtitle", "footer")}
    return titles | {"front": [*map(_describe, report.front)], "body": [*map(_describe, body)]}


def _typeset(report: Report, body: list[Block], **output: Any) -> Rendered:
    content = _content(report, body)
    missing = _missing(content)
    files: Any = {"main.typ": TEMPLATE.read_bytes()}  # typst takes a dict, though its stub does not
    for block in flattened([*report.front, *body]):
        if isinstance(block, Chart):
            drawn = picture(block, "svg")
            files[f"{block.name}.svg"] = drawn.content
            missing |= drawn.missing
    content |= {
        "notice": fonts.missing_notice(missing, quote=False),
        "fonts": list(fonts.OWN),
        "width": document.TEXT_WIDTH,
        "gutter": document.GUTTER,
        "brief": report.is_brief,
        "colours": {
            name.lower(): getattr(document, name)
            for name in ("ACCENT", "INK", "MUTED", "RULE", "TINT")
        },
    }
    files["report.json"] = json.dumps(_each_text(content, document.printable)).encode()
    pages = typst.compile(files, font_paths=fonts.book(), **output)
    return Rendered(pages[0] if isinstance(pages, list) else pages, missing)


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _each_text(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
