import json
from pathlib import Path

import pytest

from ratings.titles import parse_title, title_key

VECTORS = json.loads((Path(__file__).parents[1] / "vectors/titles.json").read_text())


@pytest.mark.parametrize(("written", "title", "year", "others"), VECTORS)
def test_titles_read_naturally(written, title, year, others):
    assert parse_title(written) == (title, year, tuple(others))


def test_keys_ignore_case_accents_and_punctuation_only():
    assert title_key("WALL·E") == title_key("Wall-e")
    assert title_key("Amélie") == title_key("AMELIE")
    assert title_key("Fast & Furious") == title_key("Fast and Furious")
    assert len({title_key(title) for title in ("Брат", "Брат 2", "七人の侍", "$", "+")}) == 5
