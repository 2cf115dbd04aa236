import gzip
import json

import numpy as np
import pytest

from ratings.answers.scorers import SCORERS
from ratings.catalogue.editing import merge_films
from ratings.models import Film
from ratings.rebuild import rebuild_now
from tests.rebuild.club import client_of, join, ratings_of

URL = "/api/v1/predictions/"
methods = pytest.mark.parametrize("method", SCORERS)


@pytest.fixture
def member(club):
    return client_of(club.founders[0])


def chosen(client, film_ids, **query):
    return client.get(URL, {"films": ",".join(map(str, film_ids)), **query}).json()["results"]


@methods
def test_chosen_films_come_in_the_order_asked_with_the_numbers_of_recommendations(member, method):
    recommended = member.get("/api/v1/recommendations/", {"method": method, "limit": 3}).json()["results"]
    wanted = [recommended[position] for position in (2, 0, 1, 0)]
    found = chosen(member, [each["film"]["id"] for each in wanted], method=method)
    for one, other in zip(found, wanted, strict=True):
        assert (one["film"], one["support"], one["basis"]) == (other["film"], other["support"], other["basis"])
        assert one["distribution"] == pytest.approx(other["distribution"], abs=1e-6)


@methods
def test_the_compact_form_holds_the_same_for_every_film(club, member, method):
    compact = json.loads(gzip.decompress(member.get(URL, {"method": method}, HTTP_ACCEPT_ENCODING="gzip").content))
    assert set(compact) == {"version", "basis", "unit", "films", "distributions", "support"}
    assert (compact["version"], compact["basis"]) == (club.snapshot.version, method)
    assert compact["films"] == club.snapshot.films.ids.tolist()
    full = chosen(member, compact["films"], method=method)
    chances = np.reshape(compact["distributions"], (-1, 10)) / compact["unit"]
    np.testing.assert_allclose(chances, [each["distribution"] for each in full], atol=0.6e-4)
    assert compact["support"] == [each["support"] * (method == "taste" or each["basis"] == method) for each in full]


def test_the_compact_form_is_sent_again_only_when_it_has_changed(member):
    known = {"If-None-Match": member.get(URL)["ETag"]}
    assert member.get(URL, headers=known).status_code == 304
    member.delete("/api/v1/profile/")
    after = member.get(URL, headers=known).json()
    assert (after["basis"], any(after["support"])) == ("everyone", False)


def test_each_fallback_says_what_it_is(club):
    unrated = Film.objects.create(title="Not yet seen", year=2020, genres=["Drama"]).pk
    stranger = client_of(join("stranger", ratings_of(0)[:1]))

    def grounds(method):
        found = chosen(stranger, [ratings_of(0)[1]["film"], unrated], method=method)
        assert sum(found[1]["distribution"]) == pytest.approx(1)
        return [(each["basis"], each["support"] > 0) for each in found]

    assert grounds("neighbours") == [("everyone", True), ("prior", False)]
    assert grounds("taste") == [("taste", True), ("prior", False)]
    rebuild_now()
    assert grounds("neighbours") == [("everyone", True), ("prior", False)]
    assert grounds("taste") == [("taste", True), ("facts", False)]


def test_visitors_get_everyones_ratings_whatever_the_sites_prior(club, client, member, settings):
    before = client.get(URL).json()["distributions"], member.get(URL).json()["distributions"]
    settings.NEIGHBOURS = {**settings.NEIGHBOURS, "prior": "uniform"}
    rebuild_now()
    assert client.get(URL).json()["distributions"] == before[0]
    assert member.get(URL).json()["distributions"] != before[1]


def test_a_merged_film_is_answered_as_the_one_it_became(member):
    survivor, duplicate = Film.objects.values_list("pk", flat=True)[:2]
    merge_films(survivor, [duplicate])
    assert chosen(member, [duplicate]) == chosen(member, [survivor])


@pytest.mark.parametrize("films", ["9999999999", "1,,2", "one", "-1", "1" * 30, ",".join("1" * 501)])
def test_a_bad_list_of_films_is_named(member, films):
    answer = member.get(URL, {"films": films})
    assert (answer.status_code, list(answer.json())) == (400, ["films"])


def test_queries_do_not_grow_with_the_films(club, member, django_assert_max_num_queries):
    film_ids = club.snapshot.films.ids.tolist()
    with django_assert_max_num_queries(6):
        assert len(chosen(member, film_ids)) == len(film_ids)


@methods
@pytest.mark.parametrize("films", [0, 3])
def test_a_site_with_no_ratings_still_answers_and_says_so(bare_site, client, method, films):
    Film.objects.bulk_create(Film(title=f"Film {number}") for number in range(films))
    rebuild_now()
    assert client.get("/api/v1/model/").json()["films"] == films
    assert client.get(URL, {"method": method}).json()["basis"] == "nothing"
    found = client.get("/api/v1/recommendations/", {"method": method}).json()["results"]
    assert [(each["basis"], each["support"]) for each in found] == [("nothing", 0)] * films
