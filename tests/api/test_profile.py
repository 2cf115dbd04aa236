import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratings.engine.scale import HALF_STARS
from ratings.models import Film, Profile
from ratings.profiles.rows import MOST_FILM_ID, MOST_ROWS, ProfileRows
from tests.rebuild.club import client_of, join

URL = "/api/v1/profile/"
MIX = {"name": "mix", "amount": 0.5}


@pytest.fixture
def films(db):
    return [film.pk for film in Film.objects.bulk_create(Film(title=f"Film {number}") for number in range(5))]


@pytest.fixture
def member(db):
    return client_of(join("member"))


def put(client, ratings, policy=MIX, **headers):
    return client.put(URL, {"policy": policy, "ratings": ratings}, format="json", headers=headers)


def rated(films, stars=4.5):
    return [{"film": film, "rating": stars} for film in films]


def test_a_profile_comes_back_as_sent_but_sorted_by_film(member, films):
    ratings = [{"film": film, "rating": stars} for film, stars in zip(films, (0.5, 5, 3, 2.5, 4), strict=True)]
    written, read = put(member, ratings[::-1]), member.get(URL)
    assert written.json() == read.json() == {"policy": MIX, "ratings": ratings}
    assert written["ETag"] == read["ETag"]
    assert "no-store" in read["Cache-Control"]


def test_nothing_stored_tells_the_order_or_time_of_a_rating(member, films):
    put(member, rated(films))
    first = Profile.objects.values().get()
    put(member, [{**row, "decoy": True, "at": 1} for row in rated(films[::-1])])
    assert Profile.objects.values().get() == first
    assert set(first) == {"account_id", "policy", "amount", "scope", "size", "digest", "packed"}
    assert len(first["packed"]) == 1 + 5 * len(films)


@given(st.dictionaries(st.integers(1, MOST_FILM_ID), st.sampled_from(HALF_STARS.steps)))
def test_rows_survive_packing(ratings):
    rows = ProfileRows.from_json([{"film": film, "rating": stars} for film, stars in ratings.items()])
    assert ProfileRows.unpack(rows.pack()).to_json() == [
        {"film": film, "rating": ratings[film]} for film in sorted(ratings)
    ]


def test_rows_of_a_newer_format_are_refused():
    with pytest.raises(ValueError, match="format 2"):
        ProfileRows.unpack(b"\x02")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"film": 4_000_000_000}, "Film 4000000000 is unknown"),
        ({"film": 2**64}, "Row 2: film"),
        ({"film": True}, "Row 2: film"),
        ({"film": "1"}, "Row 2: film"),
        *(({"rating": stars}, "Row 2: rating") for stars in (0, 5.5, 4.25, -1, "4", True, None, [4], 10**400)),
    ],
)
def test_one_bad_row_refuses_the_whole_profile(member, films, change, words):
    stored = put(member, rated(films[:1])).json()
    refused = put(member, [*rated(films[1:2]), {"film": films[2], "rating": 3, **change}])
    assert refused.status_code == 400
    assert words in refused.json()["ratings"][0]
    assert member.get(URL).json() == stored


def test_a_duplicate_and_a_misshapen_list_are_named(member, films):
    assert put(member, rated(films[:1] * 2)).json() == {"ratings": [f"Row 2: film {films[0]} is a duplicate."]}
    assert put(member, [{"film": films[0]}]).json() == {"ratings": ["Row 1 needs a film and a rating."]}
    assert "Expected a list" in put(member, {"1": 4}).json()["ratings"][0]
    assert set(member.put(URL, {}, format="json").json()) == {"policy", "ratings"}
    assert member.put(URL, [], format="json").status_code == 400
    assert not Profile.objects.exists()


@pytest.mark.parametrize(
    ("policy", "field"),
    [
        ({"name": "smudge"}, "name"),
        ({"amount": 0.5}, "name"),
        ({"name": "camouflage", "amount": 0.95}, "amount"),
        ({"name": "rr", "amount": "1"}, "amount"),
        ({"name": "rr", "amount": 10**400}, "amount"),
        ({"name": "rr", "scope": "extreme"}, "scope"),
        ({"name": "random", "scope": [4.2]}, "scope"),
        ({"name": "random", "scope": []}, "scope"),
        ({"name": "random", "scope": "some"}, "scope"),
    ],
)
def test_a_bad_policy_is_refused_by_its_field(member, policy, field):
    refused = put(member, [], policy)
    assert (refused.status_code, list(refused.json()["policy"])) == (400, [field])


def test_a_policy_gets_its_default_amount_and_keeps_its_scope(member):
    assert put(member, [], {"name": "camouflage"}).json()["policy"] == {"name": "camouflage", "amount": 0.7}
    put(member, [], {"name": "random", "amount": 0.2, "scope": [5, 0.5]})
    assert member.get(URL).json() == {"policy": {"name": "random", "amount": 0.2, "scope": [0.5, 5]}, "ratings": []}


def test_hidden_and_merged_films_are_kept_as_sent(member, films):
    Film.objects.filter(pk=films[0]).update(hidden=True)
    Film.objects.filter(pk=films[1]).update(merged_into=films[2])
    put(member, rated(films))
    assert member.get(URL).json()["ratings"] == rated(films)


def test_a_large_profile_takes_as_few_queries_as_a_small_one(member, django_assert_max_num_queries):
    films = [film.pk for film in Film.objects.bulk_create(Film(title="Film") for _ in range(1500))]
    with django_assert_max_num_queries(10):
        assert put(member, rated(films)).status_code == 200
    refused = put(member, rated([*films, films[-1] + 1, films[-1] + 2]))
    assert refused.json() == {"ratings": [f"Film {films[-1] + 1} is unknown, and so are 1 more."]}


def test_the_limit_on_rows_is_exact_and_stated(member):
    ratings = rated(random.Random(0).sample(range(1, 10**6), MOST_ROWS + 1))
    assert len(ProfileRows.from_json(ratings[:-1])) == 100_000
    body = json.dumps({"policy": MIX, "ratings": ratings})
    refused = member.put(URL, body, content_type="application/json")
    assert refused.json() == {"ratings": ["A profile holds at most 100,000 rows, and this has 100,001."]}


def test_conditions_guard_every_write(member, films):
    assert put(member, [], **{"If-Match": "*"}).status_code == 412
    first = put(member, rated(films[:1]), **{"If-None-Match": "*"})["ETag"]
    assert put(member, [], **{"If-None-Match": "*"}).status_code == 412
    second = put(member, rated(films[:2]), **{"If-Match": f"W/{first}"})["ETag"]
    for stale in (first, "", second.strip('"')):
        assert put(member, [], **{"If-Match": stale}).status_code == 412
        assert member.delete(URL, headers={"If-Match": stale}).status_code == 412
    assert member.get(URL).json()["ratings"] == rated(films[:2])
    assert member.delete(URL, headers={"If-Match": second}).status_code == 204
    assert member.get(URL).status_code == 404


def test_the_etag_covers_the_label(member, films):
    assert put(member, rated(films))["ETag"] != put(member, rated(films), {"name": "mix", "amount": 1})["ETag"]


def test_private_withdraws_and_never_stores_a_row(member, films):
    put(member, rated(films))
    assert list(put(member, rated(films), {"name": "private"}).json()) == ["ratings"]
    assert put(member, [], {"name": "private"}).status_code == 204
    assert not Profile.objects.exists()
    assert member.delete(URL).status_code == 204


def test_outsiders_and_other_members_reach_nothing(member, films, client):
    put(member, rated(films))
    assert [client.generic(method, URL).status_code for method in ("GET", "PUT", "DELETE")] == [401] * 3
    other = client_of(join("other"))
    assert other.get(URL).status_code == 404
    other.delete(URL)
    assert member.get(URL).json()["ratings"] == rated(films)
