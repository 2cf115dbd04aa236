"""What goes into a snapshot, and what leaves the disk."""

import io
from pathlib import Path

import numpy as np
import pytest
from django.core.management import call_command

from ratings.catalogue.editing import merge_films
from ratings.engine.labels import PolicyLabel
from ratings.engine.neighbours import build_index
from ratings.engine.scale import HALF_STARS
from ratings.models import Film, Rebuild, Snapshot
from ratings.profiles.rows import ProfileRows
from ratings.profiles.store import publish, withdraw
from ratings.rebuild import rebuild_now
from ratings.snapshots.layout import FILES
from recsite.accounts.models import Account
from tests.rebuild.club import CORPUS_PEOPLE, FOUNDERS, join, ratings_of


def versions_on_disk(settings):
    return {path.name.partition(".")[0] for path in Path(settings.DATA_DIR).rglob("snapshots/*.*")}


def rows_of(snapshot, account):
    columns, levels = snapshot.population.person(snapshot.members.first_row + snapshot.members.position(account.pk))
    return dict(zip(snapshot.films.ids[columns].tolist(), HALF_STARS.values[levels].tolist(), strict=True))


def test_the_index_holds_every_member_and_nobody_is_their_own_neighbour(club):
    snapshot = club.snapshot
    assert snapshot.members.account_ids.tolist() == [founder.pk for founder in club.founders]
    assert len(snapshot.index) == FOUNDERS
    direct = build_index(snapshot.population, CORPUS_PEOPLE + np.arange(FOUNDERS), snapshot.settings)
    for position, founder in enumerate(club.founders):
        assert rows_of(snapshot, founder) == {row["film"]: row["rating"] for row in ratings_of(position)}
        rows = snapshot.index.neighbours(position).rows.tolist()
        assert rows == direct.neighbours(position).rows.tolist() != []
        assert CORPUS_PEOPLE + position not in rows
    assert (snapshot.index.rows >= CORPUS_PEOPLE).any()


def test_the_size_of_shards_changes_no_byte(club, settings):
    whole = club.snapshot.record.files
    settings.REBUILD_SHARD_SIZE = 2
    rebuild = rebuild_now(force=True)
    assert list(rebuild.steps.filter(kind="shard").values_list("start", "stop")) == [(0, 2), (2, 4), (4, 5)]
    assert club.snapshot.record.files == whole
    stored = {path.name for path in Path(settings.MEDIA_ROOT).glob(f"snapshots/{rebuild.version}.*")}
    assert stored == {f"{rebuild.version}.{name}" for name in FILES}


def test_blurred_rows_count_for_less_and_some_accounts_not_at_all(club):
    blurred = join("blurred", ratings_of(20), policy="camouflage")
    Account.objects.filter(pk=club.founders[0].pk).update(left_out=True)
    Account.objects.filter(pk=club.founders[1].pk).update(is_active=False)
    rebuild_now()
    snapshot = club.snapshot
    assert snapshot.members.account_ids.tolist() == [account.pk for account in (*club.founders[2:], blurred)]
    trusted, doubted = np.split(snapshot.population.by_person.trust, [-len(ratings_of(20))])
    assert trusted.min() == 1 > doubted.max()


def test_ratings_of_a_merged_film_move_unless_the_survivor_is_rated_too(club):
    survivor, duplicate = Film.objects.order_by("-pk").values_list("pk", flat=True)[:2]
    one = join("one", [{"film": duplicate, "rating": 1}])
    both = join("both", [{"film": duplicate, "rating": 1}, {"film": survivor, "rating": 5}])
    merge_films(survivor, [duplicate])
    rebuild_now()
    assert (rows_of(club.snapshot, one), rows_of(club.snapshot, both)) == ({survivor: 1}, {survivor: 5})


def republish(account, ratings):
    publish(account.pk, PolicyLabel("none"), ProfileRows.from_json(ratings))


TAKING_BACK = {
    "withdrawn": lambda account: withdraw(account.pk),
    "account deleted": lambda account: account.delete(),
    "one row removed": lambda account: republish(account, ratings_of(0)[1:]),
    "one value changed": lambda account: republish(account, [{**ratings_of(0)[0], "rating": 0.5}, *ratings_of(0)[1:]]),
}


@pytest.mark.parametrize("take_back", TAKING_BACK.values(), ids=TAKING_BACK)
def test_what_is_taken_back_leaves_the_disk_at_the_next_rebuild(club, settings, take_back):
    assert versions_on_disk(settings) == {club.snapshot.version}
    take_back(club.founders[0])
    rebuild = rebuild_now()
    assert versions_on_disk(settings) == {rebuild.version} == {Snapshot.objects.get().version}


def test_otherwise_one_spare_is_kept(club, settings):
    join("newcomer", ratings_of(20))
    rebuilds = [rebuild_now(), rebuild_now(force=True)]
    assert versions_on_disk(settings) == {rebuild.version for rebuild in rebuilds}


def test_the_command_skips_when_nothing_is_new(club):
    def run(*arguments):
        call_command("rebuild", *arguments, verbosity=0, stdout=(output := io.StringIO()))
        return output.getvalue()

    republish(club.founders[0], ratings_of(0))
    assert "is up to date" in run()
    assert Rebuild.objects.count() == 1
    assert "is now current" in run("--force")
    assert Rebuild.objects.count() == 2
