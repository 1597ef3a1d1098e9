"""Refusing a job before it starts, when it could not finish."""

from typing import Literal


class TooLarge(Exception):
    """The method takes `most_rows` at most: by its stated limit, or in this computer's memory."""

    def __init__(self, most_rows: int, cause: Literal["limit", "memory"]) -> None:
        super().__init__(most_rows, cause)
        self.most_rows = most_rows
        self.cause = cause
