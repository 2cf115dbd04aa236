"""Reads a data set from its files, which are known by their names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ratings.datasets.dataset import Dataset, matrix_order
from ratings.datasets.errors import DatasetError
from ratings.datasets.films_table import LONGEST_TITLE, MOST_FILMS, FilmRecord, read_films, with_links
from ratings.datasets.movielens_100k import read_items
from ratings.datasets.ratings_table import IMDB_HEADINGS, RatingRows, read_rating_rows
from ratings.datasets.scales import SCALES, SourceScale, likeliest_scale
from ratings.datasets.text import File
from ratings.progress import Progress
from ratings.titles import title_key

# The part that each file plays.
ROLES = {
    "ratings.csv": "ratings",
    "ratings.dat": "ratings",
    "u.data": "ratings",
    "movies.csv": "films",
    "movies.dat": "films",
    "u.item": "items",
    "links.csv": "links",
    "u.genre": "genres",
}


def read_files(
    name: str, files: Mapping[str, File], progress: Progress, scale: SourceScale | None, ids: str | None
) -> Dataset:
    """`files` is by role."""
    films: list[FilmRecord] | None = None
    repeats: dict[str, str] = {}
    if "items" in files:
        films, repeats = read_items(files["items"], files.get("genres"))
    elif "films" in files:
        films = read_films(files["films"])
        if files["films"].name.lower() == "movies.dat" and films and all(film.imdb_id for film in films):
            scale = scale or SCALES["0-10"]
        if "links" in files:
            films = with_links(films, files["links"])
    if films:
        progress(f"Read {len(films):,} films")
    if "ratings" in files:
        rows = read_rating_rows(files["ratings"], ("user", "film", "rating"), ("time",), progress)
    else:
        nobody = pd.Categorical([], pd.Index([], dtype=str))
        rows = RatingRows(name, "", pd.DataFrame({"user": nobody, "film": nobody, "rating": np.empty(0)}))
    if films is None:
        films, repeats = _folded(_films_named_in(rows, ids))
    if not films:
        raise DatasetError(f"{name} has no films and no ratings.")
    return assemble(name, films, rows, scale, repeats)


def assemble(
    name: str, films: Sequence[FilmRecord], rows: RatingRows, scale: SourceScale | None, repeats: Mapping[str, str]
) -> Dataset:
    """Checks each rating against the films and the scale."""
    frame = rows.frame
    position = {film.source_id: column for column, film in enumerate(films)}
    known = np.array([position.get(repeats.get(each, each), -1) for each in frame.film.cat.categories], np.int32)
    columns = known[frame.film.cat.codes]
    if (columns < 0).any():
        line = frame.index[columns.argmin()]
        raise DatasetError.at(rows.file, line, f"film {frame.film[line][:60]} is not in the list of films.")
    values = frame.rating.to_numpy()
    scale = scale or likeliest_scale(values)
    if (misfits := scale.misfits(values)).any():
        line = frame.index[misfits.argmax()]
        raise DatasetError.at(rows.file, line, f"the rating {frame.rating[line]:g} is off the scale of {scale.words}.")
    people = frame.user.cat.codes.to_numpy(np.int32)
    times = frame.time.to_numpy() if "time" in frame and frame.time.any() else None
    order = matrix_order(people, columns, times)
    return Dataset(
        name,
        films,
        frame.user.cat.categories.tolist(),
        people[order],
        columns[order],
        values.astype(np.float32)[order],
        None if times is None else times[order],
        scale,
    )


def _films_named_in(rows: RatingRows, ids: str | None) -> list[FilmRecord]:
    """With no list of films, each is named by its title, its IMDb id, or a number that means what `ids` says."""
    names = rows.frame.film.cat.categories
    if len(names) > MOST_FILMS:
        raise DatasetError(f"{rows.file} has more than {MOST_FILMS:,} films, which is the limit.")
    ids = ids or ("imdb" if rows.film_heading in IMDB_HEADINGS else "movielens" * (rows.film_heading == "movielensid"))
    only_numbers = names.str.fullmatch(r"[0-9]+").all()
    films = []
    for name in names:
        if len(name) > LONGEST_TITLE:
            line = (rows.frame.film == name).idxmax()
            raise DatasetError.at(rows.file, line, f"the film's name is over {LONGEST_TITLE} characters long.")
        number = re.fullmatch(r"(tt)?0*([0-9]{1,9})", name)
        if number and (number[1] or ids == "imdb"):
            films.append(replace(FilmRecord.written(name, ""), imdb_id=int(number[2]) or None))
        elif number and ids == "movielens":
            films.append(replace(FilmRecord.written(name, ""), movielens_id=int(number[2]) or None))
        else:
            films.append(FilmRecord.written(name, "" if only_numbers else name))
    return films


def _folded(films: Sequence[FilmRecord]) -> tuple[list[FilmRecord], dict[str, str]]:
    """One film for all the spellings of a title, and the id that each spelling stands for."""
    first: dict[object, FilmRecord] = {}
    ids = {
        film.source_id: first.setdefault((title_key(film.title), film.year, film.other_titles), film).source_id
        for film in films
    }
    return list(first.values()), ids
