"""Everything that the dashboard's template shows."""

from typing import Any, get_args

from django.http import QueryDict

from privacy.audit.export import TABLES
from privacy.audit.latest import Latest, metrics
from privacy.audit.results import FIGURES, LiveFigureName, written
from privacy.dashboard.forms import GuesserForm, ReleaseForm
from privacy.dashboard.live import LiveCharts
from privacy.dashboard.simulated import SimulatedCharts, at_defaults, name_of
from privacy.models import Audit, Release
from privacy.release import limits
from privacy.release.making import available, consenting
from ratings.engine.labels import DEFAULT_POLICY, POLICY_TERMS
from ratings.models import Rebuild

HEADLINES: tuple[LiveFigureName, ...] = ("linkage", "observer_auc", "value_kept")


def dashboard_context(query: QueryDict) -> dict[str, Any]:
    latest = Latest.read()
    form = GuesserForm(query, latest.results)
    shown = metrics(latest, form.weight)
    releases = Release.objects.defer("archive")
    return {
        **shown,
        **(_simulated(latest, form) if latest.results else {}),
        "guesser_form": form,
        "live_charts": LiveCharts(shown["live"], shown["history"]),
        "live_figures": [(FIGURES[name], written(name, shown["live"][name])) for name in get_args(LiveFigureName)],
        "has_history": len(shown["history"]) > 1 and any(census["groups"] for census in shown["history"]),
        "finished_audit": Audit.objects.defer("simulation").filter(is_open=False).first(),
        "finished_rebuild": Rebuild.objects.exclude(state=Rebuild.State.RUNNING).first(),
        "tables": list(TABLES),
        "release_form": ReleaseForm(),
        "release_limits": limits,
        "release_possible": consenting().count() >= limits.LEAST_MEMBERS,
        "last_release": releases.first(),
        "ready_release": available().defer("archive").first(),
    }


def _simulated(latest: Latest, form: GuesserForm) -> dict[str, Any]:
    default = next(each for each in at_defaults(latest.results) if each["policy"] == DEFAULT_POLICY)
    return {
        "charts": SimulatedCharts(latest, form.weight, form.compared, form.banded),
        "default_name": name_of(default),
        "default_figures": [(FIGURES[name], written(name, default[name])) for name in HEADLINES],
        "default_margin": default["value_kept_margin"] and written("value_kept_margin", default["value_kept_margin"]),
        "value_measured": default["value_kept"] is not None,
        "figures": FIGURES.values(),
        "policies": POLICY_TERMS.items(),
        "rows": [(name_of(each), [written(name, each[name]) for name in FIGURES]) for each in latest.results],
    }
