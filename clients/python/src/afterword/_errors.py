class AfterwordError(Exception):
    """Any failure of a call.

    `code` is one of invalid, not_found, conflict, unauthorized, forbidden, unavailable and internal; a later server
    may add more. `status` is the HTTP status, or None if no answer came.
    """

    def __init__(self, code: str, message: str, status: int | None = None) -> None:
        super().__init__(code, message, status)  # all of them, so that it can be pickled
        self.code = code
        self.message = message
        self.status = status

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"
