"""Which film a row of a file means. A wrong match would publish a rating of the wrong film, so doubt is no match."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from privacy.client.snapshot import Film
from ratings.titles import parse_title, title_key

OUTSIDE_IDS = ("imdb_id", "tmdb_id", "movielens_id")


@dataclass(frozen=True)
class Mention:
    """What a row says of its film. 0 and "" stand for nothing said."""

    title: str = ""
    year: int = 0
    site_id: int = 0
    imdb_id: int = 0
    tmdb_id: int = 0
    movielens_id: int = 0

    def __str__(self) -> str:
        if self.title:
            return f"{self.title} ({self.year})" if self.year else self.title
        if self.imdb_id:
            return f"tt{self.imdb_id:07}"
        return f"film {self.site_id or self.tmdb_id or self.movielens_id}"


class Finder:
    def __init__(self, by_id: Mapping[int, Film]) -> None:
        self._by_id = by_id
        self._films = {film.id: film for film in by_id.values()}.values()
        self._by_outside_id = {name: {getattr(film, name): film for film in self._films} for name in OUTSIDE_IDS}

    def candidates(self, mention: Mention) -> list[Film]:
        """By an IMDb id; else by another id that the title does not contradict; else by title and year."""
        if mention.imdb_id and (film := self._by_outside_id["imdb_id"].get(mention.imdb_id)):
            return [film]
        namesakes = self._namesakes(mention.title)
        numbered = [self._by_id.get(mention.site_id)]
        numbered += [self._by_outside_id[name].get(getattr(mention, name) or -1) for name in OUTSIDE_IDS[1:]]
        for film in numbered:
            if film and (not mention.title or film in namesakes):
                return [film]
        namesakes = [film for film in namesakes if not (mention.imdb_id and film.imdb_id)]
        written = parse_title(mention.title)
        if year := mention.year or written.year:
            # Festival and release years often differ by one.
            near = [film for film in namesakes if abs(film.year - year) <= 1]
            namesakes = [film for film in near if film.year == year] or near
        return [film for film in namesakes if title_key(film.title) == title_key(written.title)] or namesakes

    def _namesakes(self, title: str) -> list[Film]:
        if not title:
            return []
        return self._by_title.get(title_key(title)) or self._by_title.get(title_key(parse_title(title).title), [])

    @cached_property
    def _by_title(self) -> dict[str, list[Film]]:
        index = defaultdict(list)
        for film in self._films:
            for key in {title_key(title) for title in (film.title, *film.other_titles)}:
                index[key].append(film)
        return index
