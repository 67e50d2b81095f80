import json
import random
import re
import ssl
import time
import urllib.request
from http import HTTPStatus
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.parse import SplitResult, quote, urlsplit

from afterword._errors import AfterwordError

# The server hangs up on a larger body, which would look like an outage.
_MAX_BODY = 32 << 20
# The server recognises a retried write for an hour.
_MAX_PATIENCE = 1800


class _Answer(NamedTuple):
    status: int
    body: bytes
    retry_after: float


class Transport:
    """Posts a body until the server answers or patience runs out."""

    def __init__(self, url: str, token: str, patience: float, timeout: float, context: ssl.SSLContext | None) -> None:
        if not (0 <= patience <= _MAX_PATIENCE and timeout > 0):
            raise AfterwordError("invalid", f"patience must be 0 to {_MAX_PATIENCE} seconds, and timeout positive")
        address = _address(url)
        self._url = address.geturl().rstrip("/")
        self._token = _header_value("the token", (token or "").strip())
        self._patience = patience
        self._timeout = timeout
        # With only these handlers, no redirect is followed and no status is raised.
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.HTTPHandler())
        self._opener.add_handler(urllib.request.HTTPSHandler(context=context))
        if address.hostname not in ("localhost", "127.0.0.1", "::1"):
            self._opener.add_handler(urllib.request.ProxyHandler())

    def send(self, operation: str, body: bytes, key: str) -> dict[str, Any]:
        if len(body) > _MAX_BODY:
            raise AfterwordError("invalid", "the request is over the limit of 32 MiB; nothing was stored")
        headers = {
            "Authorization": f"Bearer {self._token}",
            "Content-Type": "application/json",
            "Idempotency-Key": _header_value("the idempotency key", key),
            "User-Agent": "afterword-python",
        }
        url = f"{self._url}/v1/{quote(operation, safe='')}"
        deadline, backoff = None, 0.05
        while True:
            answer = None
            try:
                answer = self._post(urllib.request.Request(url, body, headers))
                return self._decode(answer)
            except AfterwordError as error:
                # Patience runs from the first failure, so that a try that timed out is retried too.
                deadline = deadline or time.monotonic() + self._patience
                pause = (answer.retry_after if answer else 0) + random.uniform(backoff / 2, backoff)
                if error.code != "unavailable" or time.monotonic() + pause > deadline:
                    raise
            time.sleep(pause)
            backoff = min(2 * backoff, 1)

    def _post(self, request: urllib.request.Request) -> _Answer:
        try:
            with self._opener.open(request, timeout=self._timeout) as response:
                wait = response.headers.get("Retry-After", "")
                return _Answer(response.status, response.read(), float(wait) if wait.isdecimal() else 0)
        except (OSError, HTTPException) as error:
            reason = getattr(error, "reason", error)
            raise AfterwordError("unavailable", f"cannot reach the server at {self._url}: {reason}") from error

    def _decode(self, answer: _Answer) -> dict[str, Any]:
        try:
            decoded = json.loads(answer.body)
        except ValueError:
            decoded = None
        match decoded:
            case dict() if answer.status == HTTPStatus.OK:
                return decoded
            case {"error": {"code": str(code), "message": str(message)}}:
                raise AfterwordError(code, message, answer.status)
        # Something in between answered, such as a proxy.
        busy = answer.status == HTTPStatus.TOO_MANY_REQUESTS or answer.status >= HTTPStatus.BAD_GATEWAY
        message = f"{self._url} answered with status {answer.status}; check that it is the URL of an Afterword server"
        raise AfterwordError("unavailable" if busy else "internal", message, answer.status)


def _address(url: str) -> SplitResult:
    try:
        address = urlsplit(url.strip())
        plain = address.hostname and address.port != 0 and not ("@" in address.netloc or re.search("[?#]", url))
        if plain and address.scheme in ("http", "https"):
            return address
    except ValueError:
        pass
    # The URL is not repeated: it may hold a password.
    raise AfterwordError("invalid", "the server's URL must have the form https://host:port, with no user or query")


def _header_value(what: str, value: str) -> str:
    if not (value.isascii() and value.isprintable()):
        raise AfterwordError("invalid", f"{what} must be printable ASCII")
    return value
