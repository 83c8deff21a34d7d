"""What a graph file may say of each built-in step."""

import re
from typing import Annotated

from pydantic import Field, field_validator

from research_assets.models.base import Model
from research_assets.settings import without_password

VARIABLE = re.compile(r"\$\{(\w+)\}")


class CrawlOptions(Model):
    url: Annotated[str, Field(pattern=r"^https?://[^\s/@]+(?:/\S*)?$")] | None = None
    max_pages: Annotated[int, Field(ge=1, le=10_000)] | None = None


class FilesOptions(Model):
    path: str | None = None


class SearchOptions(Model):
    query: str | None = None


class SqlOptions(Model):
    database: str | None = None
    query: str | None = None

    @field_validator("database")
    @classmethod
    def _holds_no_secret(cls, database: str | None) -> str | None:
        if database and (
            without_password(database) != database or ("${" in database and not VARIABLE.fullmatch(database))
        ):
            raise ValueError('the mission keeps this file, so put the whole URL in a variable, and write "${NAME}"')
        return database
