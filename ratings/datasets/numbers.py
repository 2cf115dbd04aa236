"""Numbers and times as people write them."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# One mark and three digits: 1,234 is a thousand in London and one and a bit in Paris.
_EITHER = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
_DECIMAL_COMMA = r"[-+]?(?:\d*|\d{1,3}(?:\.\d{3})+),\d+(?:[eE][-+]?\d+)?|[-+]?\d{1,3}(?:\.\d{3}){2,}"
_COMMA_GROUPS = r"[-+]?\d{1,3}(?:,\d{3})+(?:\.\d*)?"
# Spreadsheets count days from 1900.
_SPREADSHEET_1970 = 25_569


def parse_numbers(texts: "pd.Series[str]", comma_is_decimal: bool) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Values, NaN where unreadable, and which of them could be read in two ways.

    The rest of the column settles what a mark means; failing that, `comma_is_decimal` does.
    """
    unclear = np.zeros(len(texts), np.bool_)
    values = pd.to_numeric(texts, errors="coerce")
    if values[texts != ""].isna().any():
        texts = (
            texts.str.normalize("NFKC").str.replace("−", "-").str.replace(r"(?<=\d)[\s'’](?=\d{3}\b)", "", regex=True)
        )
        either = texts.str.fullmatch(_EITHER)
        commas = texts.str.fullmatch(_DECIMAL_COMMA) & ~either
        points = texts.str.contains(r"\.|,.*,") & ~either & ~commas
        if commas.any() == points.any() and not (comma_is_decimal and not points.any()):
            unclear = (either & texts.str.contains(",")).to_numpy()
        elif not points.any():
            commas |= either
        texts = texts.mask(commas, texts.str.replace(".", "").str.replace(",", "."))
        values = pd.to_numeric(texts.mask(texts.str.fullmatch(_COMMA_GROUPS), texts.str.replace(",", "")), "coerce")
    return values.to_numpy(np.float64), unclear


def parse_times(cells: pd.Series) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Seconds since 1970, NaN where empty or unreadable, and which dates leave day and month in doubt."""
    seconds = pd.to_numeric(cells, errors="coerce").to_numpy(np.float64, copy=True)
    if (written := np.isnan(seconds) & (cells != "").to_numpy()).any():
        seconds[written] = parse_numbers(cells[written].astype(str), comma_is_decimal=False)[0]
    seconds[seconds > 1e11] /= 1000
    days = (seconds > _SPREADSHEET_1970) & (seconds < 3 * _SPREADSHEET_1970)
    seconds[days] = (seconds[days] - _SPREADSHEET_1970) * 86_400
    unclear = np.zeros(len(cells), np.bool_)
    written &= np.isnan(seconds)
    if written.any():
        texts = cells[written].astype(str)
        parts = texts.str.extract(r"^(\d\d?)[-/](\d\d?)[-/]").astype(float)
        day_first = bool((parts[0] > 12).any() or texts.str.match(r"\d\d?\.\d\d?\.").any())
        if not day_first and not (parts[1] > 12).any():
            unclear[written] = parts[0].notna() & (parts[0] != parts[1])
        dates = pd.to_datetime(texts, errors="coerce", format="mixed", dayfirst=day_first, utc=True)
        seconds[written] = (dates - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
    return seconds, unclear
