"""Errors that a user can expect. Each message is a sentence with its remedy, shown without a traceback."""

from collections.abc import Iterable


class ResearchError(Exception):
    """The work failed."""

    exit_code = 1


class CancelledError(ResearchError):
    """The user stopped the run."""

    exit_code = 130


class BadInputError(ResearchError, ValueError):
    """A query, option, setting or file that cannot be used."""

    exit_code = 2


class InexactNameError(BadInputError):
    """A typed name that is only like some others. The user must say which one is meant."""

    choices: dict[str, str]
    """Their names, by id."""


class InvalidArtifactError(BadInputError):
    """Files that break their contract. Each problem names its file and path."""

    def __init__(self, problems: Iterable[str]) -> None:
        self.problems = list(problems)
        super().__init__("Invalid data; correct each of these and try again:\n  " + "\n  ".join(self.problems))

    def __reduce__(self) -> tuple[type["InvalidArtifactError"], tuple[list[str]]]:
        """So that a child process can hand it back."""
        return type(self), (self.problems,)
