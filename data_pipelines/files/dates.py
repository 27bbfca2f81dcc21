"""Dates and times of day as people write them."""

import datetime
import re

import numpy as np
import pandas as pd

# The months' names and short names in English, French, Spanish, Portuguese and German.
_MONTH_NAMES = (
    "jan(?:uary|uar|v|vier|eiro)?|ene(?:ro)?",
    "feb(?:r|ruary|ruar|rero)?|f[eé]v(?:r|rier|ereiro)?",
    "mar(?:ch|s|zo|[cç]o|z)?|märz?|mrz",
    "apr(?:il)?|avr(?:il)?|abr(?:il)?",
    "ma[yi]o?",
    "jun(?:e|i|io|ho)?|juin",
    "jul(?:y|i|io|ho)?|juil(?:l|let)?",
    "aug(?:ust)?|ao[uû]t?|ago(?:sto)?",
    "sep(?:t|tember|tembre|tiembre)?|set(?:embro|iembre)?",
    "o[ck]t(?:ober|obre|ubre)?|out(?:ubro)?",
    "nov(?:ember|embre|iembre|embro)?",
    "d[eéi][cz](?:ember|embre|iembre|embro)?",
)
_CLOCK = r"\d{1,2}:\d\d[\d:.]*\s*(?:[ap]m)?"
_DATE_AND_CLOCK = rf"(?s)^(.*?)(?:[t\s]+({_CLOCK})\s*(?:z|utc|gmt|[+-][\d:]+)?)?$"
_EXCEL_EPOCH = datetime.date(1899, 12, 30)
_UNREAD = (-1, -1, -1)
_LONGEST_DATE = 80


def month_named(word: str, *, whole: bool = False) -> int | None:
    """The month whose name a word in lower case starts with or, with ``whole``, is."""
    match = re.fullmatch if whole else re.match
    return next((i + 1 for i, names in enumerate(_MONTH_NAMES) if match(names, word)), None)


def _full_year(digits: str) -> int:
    """A year of two digits is the latest such year that has begun."""
    if len(digits) != 2:
        return int(digits)
    this_year = datetime.date.today().year
    return this_year - (this_year - int(digits)) % 100


def _serial_with_clock(serial: re.Match[str]) -> str:
    """A spreadsheet's count of days, with its fraction as a time of day."""
    day, minutes = divmod(round(float(serial[0].replace(",", ".")) * 1440), 1440)
    return f"{day} {minutes // 60}:{minutes % 60:02}"


def dates_and_clocks(texts: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Each text's date in lower case, and its time of day or an empty text."""
    texts = texts.str.lower().str[: 2 * _LONGEST_DATE]
    texts = texts.str.replace(r"^[0-9]{5}[.,][0-9]+$", _serial_with_clock, regex=True)
    texts = texts.str.replace(r"^(\d{8})(\d\d)$", r"\1 \2:00", regex=True)
    texts = texts.str.replace(r"^(\d{8})(\d\d):?(\d\d)$", r"\1 \2:\3", regex=True)
    parts = texts.str.extract(_DATE_AND_CLOCK).fillna("")
    return parts[0], parts[1]


def date_parts(text: str, day_first: bool) -> tuple[int, int, int]:
    """Year, month and day, with 0 for a part that the text does not have, and −1 for a bad one."""
    if len(text) > _LONGEST_DATE:
        return _UNREAD
    text = text.removesuffix(".0")
    numbers = re.findall(r"[0-9]{1,8}", text)
    words = re.findall(r"[^\W\d_]{3,}", text)
    if months := [month for month in map(month_named, words) if month]:
        if len(numbers) not in (1, 2):
            return _UNREAD
        year, *day = numbers if len(numbers[0]) == 4 else numbers[::-1]
        return _full_year(year), months[-1], int(day[0]) if day else 0
    match [len(number) for number in numbers] if not words else []:
        case [4]:
            return int(numbers[0]), 0, 0
        case [5] if text.isdigit():
            return (_EXCEL_EPOCH + datetime.timedelta(int(text))).timetuple()[:3]
        case [6] | [8] if text.isdigit():
            return int(text[:4]), int(text[4:6]) or -1, int(text[6:] or 0)
        case [4, 1 | 2] | [1 | 2, 4]:
            month, year = sorted(numbers, key=len)
            return int(year), int(month) or -1, 0
        case [4, 1 | 2, 1 | 2]:
            return int(numbers[0]), int(numbers[1]) or -1, int(numbers[2]) or -1
        case [1 | 2, 1 | 2, 2 | 4]:
            first, second = int(numbers[0]) or -1, int(numbers[1]) or -1
            month_and_day = (second, first) if day_first else (first, second)
            return _full_year(numbers[2]), *month_and_day
    return _UNREAD


def minutes_of_day(texts: pd.Series) -> np.ndarray:
    """Minutes since midnight of times such as 9, 09:00, 0900 UTC and 9:00 pm. NaN for others."""
    form = r"^(?:.*\d[t ])?([0-9]{1,4})(?:\.0+|[:h]([0-5][0-9])[0-9:.]*)?\s*([ap]m)?\s*[a-z]{0,4}$"
    parts = texts.str.lower().str.extract(form)
    hours, minutes = (parts[part].astype(float).to_numpy() for part in (0, 1))
    if np.isnan(minutes).all() and (hours > 24).any():
        hours, minutes = np.divmod(hours, 100)
    hours = np.where(parts[2].notna(), hours % 12 + 12 * (parts[2] == "pm").to_numpy(), hours)
    return np.where(hours <= 24, 60 * hours + np.nan_to_num(minutes), np.nan)
