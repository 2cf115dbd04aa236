"""The dashboard and the record of rebuilds. Profiles and vaults have no page here, so staff never see one."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import URLPattern, path

from privacy.dashboard import views
from privacy.models import Audit
from ratings.models import Rebuild, RebuildStep


class ReadByAllStaff:
    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission


@admin.register(Audit)
class DashboardAdmin(ReadByAllStaff, admin.ModelAdmin):
    def get_urls(self) -> list[URLPattern]:
        routes: list[tuple[str, Any, str]] = [
            ("", views.dashboard, "changelist"),
            ("rebuild/", views.rebuild, "rebuild"),
            ("run/", views.audit, "run"),
            ("release/", views.release, "release"),
            ("release.zip", views.download_release, "release_zip"),
            ("<slug:name>.csv", views.download_table, "table"),
        ]
        return [path(at, self.admin_site.admin_view(view), name=f"privacy_audit_{name}") for at, view, name in routes]


class RebuildStepInline(ReadByAllStaff, admin.TabularInline):
    model = RebuildStep
    fields = readonly_fields = ("worker", "started_at", "heartbeat_at", "finished_at", "seconds")


@admin.register(Rebuild)
class RebuildAdmin(ReadByAllStaff, admin.ModelAdmin):
    list_display = fields = readonly_fields = ("version", "state", "started_at", "seconds", "error")
    list_filter = ["state"]
    inlines = [RebuildStepInline]
