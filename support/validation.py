"""Checks data from outside against a pydantic model, and says what is wrong in our own words."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar, get_args

from pydantic import BaseModel, ValidationError

from .errors import EleusisError, quoted, unknown

# By pydantic's name for each kind of error.
_MESSAGES = {
    "missing": "{key} is missing",
    "int_type": "{key} takes a whole number, not {given}",
    "float_type": "{key} takes a number, not {given}",
    "bool_type": "{key} takes true or false, not {given}",
    "string_type": "{key} takes text, not {given}",
    "list_type": "{key} takes a list of values, not {given}",
    "dict_type": "{key} takes a table of names and values, not {given}",
    "model_type": "{given} is not a table of names and values",
    "too_short": "{key} takes a list of values that is not empty",
    "too_long": "{key} takes at most {max_length:,} values",
    "string_too_short": "{key} is empty",
    "string_too_long": "{key} takes at most {max_length:,} letters",
    "greater_than": "{key} takes a number above {gt:g}",
    "greater_than_equal": "{key} is at least {ge:g}",
    "less_than": "{key} takes a number below {lt:,.0f}",
    "less_than_equal": "{key} is at most {le:g}",
    "value_error": "{error}",
}

_Model = TypeVar("_Model", bound=BaseModel)


def validated(model: type[_Model], data: object, keys: str = "key") -> _Model:
    """Nothing is converted: "3" is no number. `keys` is what to call the model's fields.

    >>> class Run(BaseModel, extra="forbid"):
    ...     repeats: int
    >>> validated(Run, {"repeats": "3"})
    Traceback (most recent call last):
    eleusis.support.errors.EleusisError: repeats takes a whole number, not '3'
    """
    try:
        return model.model_validate(data, strict=True)
    except ValidationError as errors:
        error = errors.errors()[0]
    path, given = error["loc"], str(error["input"])
    key = next((step for step in reversed(path) if isinstance(step, str)), "")
    fields = _model_at(model, path).model_fields
    if error["type"] in ("extra_forbidden", "invalid_key"):
        message = str(unknown(keys, str(path[-1]), fields))
    elif error["type"] == "literal_error":
        message = str(unknown(f"value of {key}", given, get_args(fields[key].annotation)))
    else:
        told = {"key": key, "given": quoted(given), "msg": error["msg"], **error.get("ctx", {})}
        message = _MESSAGES.get(error["type"], "{key}: {msg}").format(**told)
    # The path ("moves", 3, "seat") is told as "move 4: seat ...".
    in_lists = [(str(name), place) for name, place in pairwise(path) if isinstance(place, int)]
    items = [f"{name.removesuffix('s')} {place + 1}" for name, place in in_lists]
    raise EleusisError(": ".join([*items, message]))


def _model_at(model: type[BaseModel], path: Sequence[int | str]) -> type[BaseModel]:
    """The one that the path's last key belongs to, where a list holds models of its own."""
    for step in path[:-1]:
        field = model.model_fields.get(str(step))
        for item in get_args(field.annotation) if field else ():
            if isinstance(item, type) and issubclass(item, BaseModel):
                model = item
    return model
