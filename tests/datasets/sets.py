"""Small data sets in every layout, made from lists of films and ratings."""

import io
import zipfile

from django.core.management import call_command

FILMS = [
    (1, "Matrix, The (1999)", "Action|Sci-Fi", 133093),
    (2, "Amélie (Fabuleux destin d'Amélie Poulain, Le) (2001)", "Comedy|Romance", 211915),
    (3, "Heat (1995)", "Crime", 113277),
]
RATINGS = [(1, 1, 5, 1000000001), (1, 2, 3, 1000000002), (2, 2, 4, 1000000003), (2, 3, 1, 1000000004)]


def write(folder, files, encoding="utf-8"):
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in files.items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding)
    return folder


def joined(rows, separator):
    return [separator.join(map(str, row)) for row in rows]


def latest(folder, films=FILMS, ratings=RATINGS, links=True):
    files = {"movies.csv": ["movieId,title,genres", *(f'{film[0]},"{film[1]}",{film[2]}' for film in films)]}
    if links:
        files["links.csv"] = ["movieId,imdbId,tmdbId", *(f"{film[0]},{film[3]:07}," for film in films)]
    if ratings:
        files["ratings.csv"] = ["userId,movieId,rating,timestamp", *joined(ratings, ",")]
    return write(folder, files)


def dat(folder, films=FILMS, ratings=RATINGS, encoding="utf-8"):
    files = {"movies.dat": joined([film[:3] for film in films], "::"), "ratings.dat": joined(ratings, "::")}
    return write(folder, files, encoding)


def tweetings(folder, films=FILMS, ratings=RATINGS):
    imdb = {film[0]: f"{film[3]:07}" for film in films}
    renamed = [(user, imdb[film], *rest) for user, film, *rest in ratings]
    return dat(folder, [(imdb[film[0]], *film[1:]) for film in films], renamed)


def hundred_k(folder, films=FILMS, ratings=RATINGS):
    genres = ["unknown", "Action", "Comedy", "Crime", "Romance", "Sci-Fi"]
    items = [(film[0], film[1], "", "", "", *(int(name in film[2].split("|")) for name in genres)) for film in films]
    files = {
        "u.item": joined(items, "|"),
        "u.genre": [*(f"{name}|{position}" for position, name in enumerate(genres)), ""],
        "u.data": joined(ratings, "\t"),
    }
    return write(folder, files, "latin-1")


def zipped(folder):
    with zipfile.ZipFile(folder.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        for file in folder.iterdir():
            archive.write(file, f"{folder.name}/{file.name}")
            archive.writestr(f"__MACOSX/{folder.name}/{file.name}", b"\0")
    return folder.with_suffix(".zip")


def load(source, *options):
    """What the command printed."""
    printed = io.StringIO()
    call_command("load_dataset", str(source), *options, stdout=printed)
    return printed.getvalue()
