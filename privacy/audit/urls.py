from django.urls import path

from privacy.audit.views import MetricsView, PoliciesView

urlpatterns = [
    path("policies/", PoliciesView.as_view(), name="policies"),
    path("privacy/metrics/", MetricsView.as_view(), name="privacy-metrics"),
]
