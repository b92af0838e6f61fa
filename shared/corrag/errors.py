"""The one exception tree. Each message names the cause and, where there is one, the fix."""

from http import HTTPStatus
from typing import ClassVar

from corrag.schemas import Problem


class CorragError(Exception):
    """An error whose message is written for users. It may quote their input: never log it."""

    status: ClassVar[int] = 500
    retry_after: int | None = None
    """Seconds, for the `Retry-After` header."""

    def problem(self) -> Problem:
        return Problem(title=HTTPStatus(self.status).phrase, status=self.status, detail=str(self))


class InvalidInput(CorragError):
    status = 422


class Unauthorized(CorragError):
    status = 401


class Forbidden(CorragError):
    status = 403


class NotFound(CorragError):
    status = 404


class Conflict(CorragError):
    status = 409


class Withdrawn(CorragError):
    """An answer cannot be stored, because a source went while it was being made."""

    status = 409

    def __init__(self, message: str = "A source was replaced or deleted. Ask again.") -> None:
        super().__init__(message)


class TooLarge(CorragError):
    status = 413


class UnsupportedFormat(CorragError):
    status = 415


class TooManyRequests(CorragError):
    status = 429

    def __init__(self, message: str, retry_after: int = 1) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Unavailable(CorragError):
    status = 503

    def __init__(self, message: str, retry_after: int = 2) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class DeadlineExceeded(CorragError):
    status = 504

    def __init__(self, message: str = "The work was not finished in time. Try again.") -> None:
        super().__init__(message)


class SetupError(CorragError):
    """corrag cannot start: a taken port, a failed download, a bad setting."""


def from_problem(problem: Problem) -> CorragError:
    kinds = (kind for kind in CorragError.__subclasses__() if kind.status == problem.status != 500)
    return next(kinds, CorragError)(problem.detail)
