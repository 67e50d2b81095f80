"""A client of an Afterword server. Start with `Client`; `afterword.types` has the shapes of its answers."""

from afterword import types
from afterword._client import Client
from afterword._errors import AfterwordError

__all__ = ["AfterwordError", "Client", "types"]
