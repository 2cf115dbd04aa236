"""Who may read the catalogue and the model."""

from django.conf import settings
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView


class OpenSiteOrMember(BasePermission):
    """Anyone where sign-up is open; members alone elsewhere."""

    message = "This site is for its members. Sign in first."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return settings.SIGN_UP == "open" or request.user.is_authenticated
