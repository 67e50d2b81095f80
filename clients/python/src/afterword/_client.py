import copy
import json
import os
import ssl
import uuid
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any, Self, TypedDict, Unpack

from afterword._errors import AfterwordError
from afterword._operations import Operations
from afterword._transport import Transport
from afterword.types import Checkout, Settings


class Scope(TypedDict, total=False):
    """Where calls come from."""

    project: str | None
    org: str | None
    run: str | None
    worker: str | None
    checkout: Checkout | None
    settings: Settings | None


class Options(Scope, total=False):
    """The keyword arguments of `Client`."""

    patience: float
    timeout: float
    ssl_context: ssl.SSLContext | None


class Client(Operations):
    """A client of one server. It connects with each call, and threads may share it.

    A call is retried for `patience` seconds while the server is busy or out of reach, and a retried write is applied
    once. Each try waits `timeout` seconds for the server. The other keywords are those of `scoped`.
    """

    def __init__(
        self,
        url: str,
        token: str,
        *,
        patience: float = 5,
        timeout: float = 150,
        ssl_context: ssl.SSLContext | None = None,
        **scope: Unpack[Scope],
    ) -> None:
        self._transport = Transport(url, token, patience, timeout, ssl_context)
        self._caller = _caller({}, scope)

    @classmethod
    def from_env(cls, **options: Unpack[Options]) -> Self:
        """Read the variables that the command reads: AFTERWORD_STORE, _TOKEN, _RUN and _WORKER."""
        url = os.environ.get("AFTERWORD_STORE", "")
        if not url.startswith(("http://", "https://")):
            raise AfterwordError("invalid", "set AFTERWORD_STORE to the URL of a server; `afterword serve` starts one")
        options.setdefault("run", os.environ.get("AFTERWORD_RUN"))
        options.setdefault("worker", os.environ.get("AFTERWORD_WORKER"))
        return cls(url, os.environ.get("AFTERWORD_TOKEN", ""), **options)

    def scoped(self, **scope: Unpack[Scope]) -> Self:
        """Return a client for another project, a run or a worker's notebook. None clears a part of the scope."""
        other = copy.copy(self)
        other._caller = _caller(self._caller, scope)
        return other

    def call(
        self, operation: str, request: Mapping[str, object] | None = None, *, idempotency_key: str | None = None
    ) -> dict[str, Any]:
        """Call any operation that /openapi.json lists.

        Calls that give the same `idempotency_key` within an hour, from any process, make one write.
        """
        try:
            fields = {"caller": self._caller, **_given(request or {})}
            body = json.dumps(fields, allow_nan=False, sort_keys=True, default=_plain)
        except (TypeError, ValueError) as error:
            raise AfterwordError("invalid", f"the request cannot be sent as JSON: {error}") from error
        return self._transport.send(operation, body.encode(), idempotency_key or str(uuid.uuid4()))


def _plain(value: object) -> str:
    if isinstance(value, PurePath):
        return value.as_posix()
    raise TypeError(f"it has no {type(value).__name__}")


def _given(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def _caller(base: Mapping[str, object], scope: Scope) -> dict[str, object]:
    if unknown := sorted(scope.keys() - Scope.__optional_keys__):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    return _given({**base, **scope})
