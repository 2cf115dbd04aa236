"""What staff do to films."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from ratings.models import Film
from ratings.titles import is_stand_in, title_key

_OUTSIDE_IDS = ("imdb_id", "tmdb_id", "movielens_id")


class MergeError(ValueError):
    """Films that cannot be merged, and why."""


def set_hidden(films: QuerySet[Film], hidden: bool) -> int:
    return films.exclude(hidden=hidden).update(hidden=hidden, changed_at=timezone.now())


@transaction.atomic
def merge_films(survivor_id: int, duplicate_ids: Sequence[int]) -> Film:
    """The duplicates become aliases. The survivor takes their titles, and the facts and ids that it lacks."""
    wanted = {survivor_id, *duplicate_ids}
    films = Film.objects.select_for_update().filter(merged_into=None).order_by("id").in_bulk(wanted)
    if len(films) < len(wanted):
        raise MergeError("One of these films has already been merged into another.")
    survivor = films.pop(survivor_id)
    if not films:
        raise MergeError("Choose at least two films to merge.")
    for duplicate in films.values():
        for name in _OUTSIDE_IDS:
            if not getattr(survivor, name):
                setattr(survivor, name, getattr(duplicate, name))
                setattr(duplicate, name, None)
        survivor.year = survivor.year or duplicate.year
        survivor.genres = survivor.genres or duplicate.genres
        add_titles(survivor, [duplicate.title, *duplicate.other_titles])
        duplicate.merged_into = survivor
        duplicate.save()
        # An alias always leads straight to a film with a column.
        duplicate.aliases.update(merged_into=survivor, changed_at=timezone.now())
    survivor.save()
    return survivor


def add_titles(film: Film, titles: Iterable[str]) -> None:
    """Keeps, as other titles, those that are not just another spelling of one it has."""
    for title in titles:
        if (
            title != film.title
            and not is_stand_in(title, None)
            and title_key(title) not in map(title_key, [film.title, *film.other_titles])
        ):
            film.other_titles = [*film.other_titles, title]
