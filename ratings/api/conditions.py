"""`If-Match` and `If-None-Match`, for the profile and the vault."""

from collections.abc import Callable

from django.utils.http import parse_etags, quote_etag
from rest_framework.exceptions import APIException
from rest_framework.request import Request


class PreconditionFailed(APIException):
    status_code = 412
    default_code = "precondition_failed"


def condition_of(request: Request) -> Callable[[str | None], bool]:
    """Whether the request may go ahead, given the stored thing's ETag without quotes, or None if nothing is stored."""
    wanted, unwanted = request.headers.get("If-Match"), request.headers.get("If-None-Match", "")
    return lambda tag: (wanted is None or names_tag(wanted, tag)) and not names_tag(unwanted, tag)


def names_tag(header: str, tag: str | None) -> bool:
    # A proxy that compresses marks the ETag as weak, and the client sends it back so.
    tags = {named.removeprefix("W/") for named in parse_etags(header)}
    return tag is not None and bool(tags & {"*", quote_etag(tag)})
