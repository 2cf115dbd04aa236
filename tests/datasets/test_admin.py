import pytest

from ratings.catalogue import catalogue_columns, fingerprint
from ratings.models import Film

FILMS = "/admin/ratings/film/"


@pytest.fixture
def staff(client, django_user_model):
    client.force_login(django_user_model.objects.create_superuser("staff"), "django.contrib.auth.backends.ModelBackend")
    return client


def act(staff, action, *films, **more):
    return staff.post(FILMS, {"action": action, "_selected_action": [film.pk for film in films], **more}, follow=True)


def test_adding_and_finding_a_film(staff):
    fields = {"title": "Léon", "year": 1994, "genres": "crime, Drama,", "other_titles": "The Professional\r\n"}
    staff.post(f"{FILMS}add/", {**fields, "imdb_id": "https://www.imdb.com/title/tt0110413/"})
    film = Film.objects.get()
    assert (film.genres, film.other_titles, film.imdb_id) == (["Crime", "Drama"], ["The Professional"], 110413)
    assert 'value="Crime, Drama"' in staff.get(f"{FILMS}{film.pk}/change/").text
    for term, found in {"leon professional": 1, "tt0110413": 1, "heat": 0}.items():
        assert staff.get(FILMS, {"q": term}).context["cl"].result_count == found
    assert "already exists" in staff.post(f"{FILMS}add/", {**fields, "imdb_id": "110413"}).text
    assert "looks like tt0133093" in staff.post(f"{FILMS}add/", {**fields, "imdb_id": "léon"}).text


def test_a_second_film_of_one_title_and_year_needs_an_imdb_id(staff):
    Film.objects.create(title="Hamlet", year=2000)
    assert "already has Hamlet (2000)" in staff.post(f"{FILMS}add/", {"title": "hamlet", "year": 2000}).text
    staff.post(f"{FILMS}add/", {"title": "Hamlet", "year": 1996})
    staff.post(f"{FILMS}add/", {"title": "Hamlet", "year": 2000, "imdb_id": "tt0243951"})
    assert Film.objects.count() == 3


def test_hiding_and_showing_make_a_rebuild_due(staff):
    film, seen = Film.objects.create(title="Heat"), {fingerprint()}
    for action, hidden in ("hide", True), ("show", False):
        act(staff, action, film)
        assert catalogue_columns().hidden.tolist() == [hidden]
        assert fingerprint() not in seen
        seen.add(fingerprint())


def test_merging_asks_which_to_keep_and_leaves_no_chain(staff):
    first, second = Film.objects.create(title="Se7en", imdb_id=114369), Film.objects.create(title="Sieben", tmdb_id=807)
    third = Film.objects.create(title="Seven", year=1995)
    assert "The film to keep" in act(staff, "merge", first, second).text
    act(staff, "merge", first, second, confirmed="Merge", survivor=second.pk)
    act(staff, "merge", second, third, confirmed="Merge", survivor=third.pk)
    third.refresh_from_db()
    assert catalogue_columns().aliases == {first.pk: third.pk, second.pk: third.pk}
    assert (third.imdb_id, third.tmdb_id, third.other_titles) == (114369, 807, ["Sieben", "Se7en"])
    assert "already been merged" in act(staff, "merge", first, third, confirmed="Merge", survivor=first.pk).text
    assert "Select from 2 to 10" in act(staff, "merge", third).text


def test_nobody_deletes_a_film(staff):
    film = Film.objects.create(title="Heat")
    assert staff.post(f"{FILMS}{film.pk}/delete/", {"post": "yes"}).status_code == 403
    act(staff, "delete_selected", film, post="yes")
    assert Film.objects.count() == 1
