"""What a request can fail with. Each error says what was tried, and whether a write may have happened anyway."""

from typing import Any

import orjson

_LONGEST_RETRY_AFTER = 300.0
# etcd's size limit comes back as a 500, though no retry can help.
_TOO_LARGE = ("request is too large", "message larger than max")


class ApiError(Exception):
    """`action` is the verb and the resource, such as `list clusters.cluster.karmada.io`."""

    fate_unknown = False
    """Whether the request may have taken effect all the same."""

    def __init__(
        self,
        action: str,
        message: str,
        *,
        code: int = 0,
        reason: str = "",
        causes: tuple[str, ...] = (),
        retry_after: float | None = None,
    ) -> None:
        super().__init__(f"cannot {action}: {message}")
        self.message = message
        self.code = code
        self.reason = reason
        self.causes = causes
        self.retry_after = retry_after


class Unauthorized(ApiError):
    """The credentials were refused, also after loading them again."""


class Forbidden(ApiError):
    """Refused by RBAC or by admission: a webhook, a quota, a terminating namespace."""


class NotFound(ApiError):
    """The object, its namespace or the whole kind is missing."""


class Conflict(ApiError):
    """The resourceVersion was stale, or the object to create exists."""


class Gone(ApiError):
    """The server no longer has that resourceVersion or continue token."""


class Invalid(ApiError):
    """The request itself is at fault, so sending it again cannot help."""


class TooLarge(Invalid):
    """The object would pass the server's size limit."""


class TooManyRequests(ApiError):
    """The server shed the request. `retry_after` holds its advice, if it gave any."""


class ServerError(ApiError):
    fate_unknown = True


class Unreachable(ApiError):
    """No whole answer came: a broken connection or a timeout."""

    fate_unknown = True


class NotConnected(Unreachable):
    """No connection could be made, so nothing was sent."""

    fate_unknown = False


class Untrusted(NotConnected):
    """Something answered, with a certificate that does not pass."""


class Withheld(ApiError):
    """The caller's `only_if` was false when the request's turn came, so nothing was sent."""


_BY_CODE: dict[int, type[ApiError]] = {
    401: Unauthorized,
    403: Forbidden,
    404: NotFound,
    409: Conflict,
    410: Gone,
    413: TooLarge,
    429: TooManyRequests,
}


def error_from_reply(action: str, code: int, body: bytes, retry_after: str | None) -> ApiError:
    try:
        status = orjson.loads(body)
    except orjson.JSONDecodeError:
        status = None
    if not isinstance(status, dict) or status.get("kind") != "Status":
        # A load balancer's page, or the server's plain-text 404.
        status = {"message": f"HTTP {code} {' '.join(body[:200].decode(errors='replace').split())}".strip()}
    return error_from_status(action, status | {"code": code}, retry_after)


def error_from_status(action: str, status: dict[str, Any], retry_after: str | None = None) -> ApiError:
    code = status.get("code") or 500
    message = str(status.get("message") or f"HTTP {code}")
    details = status.get("details") or {}
    kind = _BY_CODE.get(code, ServerError if code >= 500 else Invalid)
    if kind is ServerError and any(text in message for text in _TOO_LARGE):
        kind = TooLarge
    if kind is Unauthorized:
        message = f"the server refused the credentials ({message})"
    return kind(
        action,
        message,
        code=code,
        reason=status.get("reason") or "",
        causes=tuple(cause.get("reason", "") for cause in details.get("causes") or ()),
        retry_after=_seconds(retry_after or details.get("retryAfterSeconds")),
    )


def _seconds(advice: object) -> float | None:
    return min(float(str(advice)), _LONGEST_RETRY_AFTER) if str(advice).isdecimal() else None
