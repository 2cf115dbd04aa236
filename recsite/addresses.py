"""Who is calling."""

from typing import cast

from django.http import HttpRequest
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle


def client_address(request: HttpRequest) -> str:
    """The caller's address behind `NUM_PROXIES` proxies, read the same way for lockouts as for rate limits."""
    return str(BaseThrottle().get_ident(cast(Request, request)))
