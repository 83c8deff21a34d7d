"""The base of the models of providers' JSON replies, in which any field may be absent or of another type."""

import json
import re
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    OnErrorOmit,
    ValidateAs,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
)
from pydantic_core import PydanticUseDefault

JsonObject = dict[str, Any]

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


def one_line(text: str) -> str:
    """The text on one line, without control characters or anything that UTF-8 cannot hold."""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


Text = Annotated[str, AfterValidator(one_line)]
Texts = Annotated[list[OnErrorOmit[Text]], AfterValidator(lambda texts: list(filter(None, texts)))]
Number = Annotated[float, Field(strict=True, ge=0, le=1e12, allow_inf_nan=False)]
WholeNumber = Annotated[int, ValidateAs(Number, int)]


class ReplyModel(BaseModel):
    """Ignores unknown keys, and gives an invalid field its default. Every field must have one."""

    model_config = ConfigDict(defer_build=True)

    @classmethod
    def from_body(cls, body: bytes) -> Self:
        """All defaults, unless the body is a JSON object."""
        return cls.model_validate(parse_object(body) or {})

    @field_validator("*", mode="wrap")
    @classmethod
    def _default_if_invalid(cls, value: object, validate: ValidatorFunctionWrapHandler) -> object:
        try:
            return validate(value)
        except ValidationError:
            raise PydanticUseDefault from None


def parse_object(body: bytes | str) -> JsonObject | None:
    """None unless the body is one JSON object. Pydantic's own parser would refuse a lone surrogate."""
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
