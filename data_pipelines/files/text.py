"""Bytes as text. Every reader of a user's file gets its text here."""

import chardet

from data_pipelines.errors import Remedy, UserError

#: Text in these is known for what it is. Any other detected encoding is a guess.
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Code pages of spreadsheets on Windows. The others have to be stated: a table has so few letters
# that Western European ones, or a lone "°C", would be mistaken for them.
_CODE_PAGES = ("cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "euc_kr", "gb18030")
_FOR_WORDS = ("cp874", "cp932", "cp949", "cp1251")


def decode(
    data: bytes, name: str, encoding: str | None = None, *, is_words: bool = False
) -> tuple[str, str]:
    """The text of the file ``name``, and its encoding. A stated ``encoding`` is strict.

    Text that ``is_words``, with few numbers, can be told among more code pages.
    """
    used = (
        encoding
        or chardet.detect(
            data,
            include_encodings=UNICODE + _CODE_PAGES + _FOR_WORDS * is_words,
            max_bytes=len(data) + 1,
            compat_names=False,
        )["encoding"]
    )
    if not used:
        raise UserError(f"{name} is not text, a workbook or a format that hdiv reads.")
    try:
        return data.decode(used).removeprefix("\ufeff"), used
    except UnicodeError as error:
        raise UserError(f"{name} is not text in {used}.", Remedy("encoding")) from error
