"""Films and data sets, for staff. Nothing here deletes a film, since vaults refer to its id."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from ratings.catalogue.editing import MergeError, merge_films, set_hidden
from ratings.catalogue.filters import filter_films
from ratings.catalogue.forms import FilmForm, SurvivorForm, imdb_number
from ratings.models import CorpusPart, Film

MOST_MERGED = 10


@admin.register(Film)
class FilmAdmin(admin.ModelAdmin):
    form = FilmForm
    list_display = ["title", "year", "genre_list", "imdb_id", "standing", "id"]
    list_filter = ["hidden", ("merged_into", admin.EmptyFieldListFilter)]
    list_select_related = ["merged_into"]
    ordering = ["-id"]
    search_fields = ["title"]
    search_help_text = "Words of any title, a year, or an IMDb id such as tt0133093."
    actions = ["hide", "show", "merge"]

    def has_delete_permission(self, request: HttpRequest, obj: Film | None = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Film | None = None) -> bool:
        return super().has_change_permission(request, obj) and not (obj and obj.merged_into_id)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Film], search_term: str
    ) -> tuple[QuerySet[Film], bool]:
        term = search_term.strip()[:200]
        if "tt" in term and (number := imdb_number(term)):
            return queryset.filter(imdb_id=number), False
        return filter_films(queryset, term), False

    @admin.display(description="Genres")
    def genre_list(self, film: Film) -> str:
        return ", ".join(film.genres)

    @admin.display(description="Standing")
    def standing(self, film: Film) -> str:
        return f"Merged into {film.merged_into}" if film.merged_into_id else "Hidden" if film.hidden else "Shown"

    @admin.action(description="Hide the selected films", permissions=["change"])
    def hide(self, request: HttpRequest, films: QuerySet[Film]) -> None:
        self.message_user(request, f"{set_hidden(films, True)} hidden. The site follows at its next rebuild.")

    @admin.action(description="Show the selected films again", permissions=["change"])
    def show(self, request: HttpRequest, films: QuerySet[Film]) -> None:
        self.message_user(request, f"{set_hidden(films, False)} shown again. The site follows at its next rebuild.")

    @admin.action(description="Merge the selected films into one", permissions=["change"])
    def merge(self, request: HttpRequest, films: QuerySet[Film]) -> HttpResponse | None:
        if not 2 <= films.count() <= MOST_MERGED:
            self.message_user(request, f"Select from 2 to {MOST_MERGED} films to merge.", messages.ERROR)
            return None
        form = SurvivorForm(films, request.POST if "confirmed" in request.POST else None)
        if not form.is_valid():
            context = {"title": "Merge films", "form": form, "films": films, "checkbox": ACTION_CHECKBOX_NAME}
            return TemplateResponse(
                request, "admin/ratings/merge.html", self.admin_site.each_context(request) | context
            )
        try:
            survivor = merge_films(form.cleaned_data["survivor"].pk, [film.pk for film in films])
        except MergeError as error:
            self.message_user(request, str(error), messages.ERROR)
        else:
            self.log_change(request, survivor, "Merged other films into this one.")
            self.message_user(request, f"Merged into {survivor}. The site follows at its next rebuild.")
        return None


@admin.register(CorpusPart)
class CorpusPartAdmin(admin.ModelAdmin):
    """Read-only: `load_dataset` adds and replaces them."""

    list_display = fields = ("name", "films", "people", "ratings", "loaded_at")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
