"""The schema of refusals."""

from drf_spectacular.utils import OpenApiResponse

DETAIL = {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]}
MEANINGS = {
    400: "Messages under the name of each field at fault, or under `detail` if the request cannot be read.",
    401: "Not signed in, or the token is wrong.",
    403: "Not allowed, or a session's CSRF token is missing.",
    404: "There is no such thing.",
    412: "`If-Match` or `If-None-Match` does not hold.",
    413: "The request is too large.",
    415: "The body is not JSON.",
    429: "Too many requests. `Retry-After` says how long to wait.",
    503: "The site has no snapshot yet.",
}


def refusals(*statuses: int) -> dict[int, OpenApiResponse]:
    """These statuses, and the three that any route can give."""
    return {
        status: OpenApiResponse({"type": "object"} if status == 400 else DETAIL, MEANINGS[status])
        for status in sorted({401, 403, 429, *statuses})
    }
