from django.urls import path

from ratings.api.films import FilmDetail, FilmList

urlpatterns = [
    path("films/", FilmList.as_view(), name="films"),
    path("films/<int:id>/", FilmDetail.as_view(), name="film"),
]
