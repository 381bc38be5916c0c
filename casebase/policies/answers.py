"""Checks what a user's policy gives back, so that it can be applied and recorded."""

import json
import math
from collections.abc import Mapping
from typing import Any

import msgpack

from casebase.domain.parameters import Strategy, parameter_named
from casebase.domain.recording import Review
from casebase.formats.fields import check_nesting, finite
from casebase.policies.base import Choice

_LONGEST_REASON, _LONGEST_CITATION = 10_000, 100_000  # characters; 64 of each must fit a recording's block
_LONGEST_NOTE = 10_000
_MOST_PROSPECTS, _LONGEST_NAME = 1000, 200


def checked_choice(answer: Choice | Strategy | None) -> Choice | None:
    """A policy's answer, as it can be applied and recorded."""
    if answer is None:
        return None
    choice = answer if isinstance(answer, Choice) else Choice(answer)
    if not hasattr(choice.parameters, "items"):
        raise TypeError(f"the policy answered {answer!r}; return parameters by name, a Choice or None")
    for name, value in choice.parameters.items():
        if not parameter_named(str(name)) or math.isnan(value):
            raise ValueError(
                f"the policy set {name!r} to {value!r}; `spring-cbr strategy` lists what is valid"
            )
    return Choice(choice.parameters, _text(choice.reason), _storable_cases(choice.cases), _text(choice.name))


def _text(value: object) -> str:
    return str(value)[:_LONGEST_REASON].encode(errors="backslashreplace").decode()


def storable_review(review: Review) -> Review:
    try:
        stored = {_text(name): round(finite(value), 4) for name, value in review.prospects.items()}
        if _text(review.chosen) not in stored:
            raise ValueError(f"the chosen {review.chosen!r:.60} is not among them")
        if len(stored) > _MOST_PROSPECTS or max(map(len, stored)) > _LONGEST_NAME:
            raise ValueError(f"the limit is {_MOST_PROSPECTS} names of {_LONGEST_NAME} characters")
    except (AttributeError, TypeError, ValueError, OverflowError) as error:
        raise ValueError(
            f"the policy's prospects cannot be recorded ({error}). Give a dict of finite numbers by name"
        ) from None
    return Review(review.frame, stored, _text(review.chosen))


def storable_note(note: dict[str, Any] | None) -> dict[str, Any]:
    try:
        packed = json.dumps(dict(note or {}), allow_nan=False)
        check_nesting(json.loads(packed))
        if len(packed) > _LONGEST_NOTE:
            raise ValueError(f"it has more than {_LONGEST_NOTE} characters")
    except (TypeError, ValueError, RecursionError) as error:
        raise ValueError(
            f"the policy's note cannot be kept ({error}). Return a small dict that JSON can hold"
        ) from None
    return dict(json.loads(packed))


def _storable_cases(cases: list[dict[str, Any]]) -> list[dict[str, Any]]:
    remedy = "Cite each case as a dict of texts and finite numbers, such as {'game': 'a.cbr', 'frame': 127}"
    try:
        if not all(isinstance(case, Mapping) for case in cases or ()):
            raise TypeError("a case is no dict")
        packed = json.dumps(list(cases or ()), allow_nan=False, ensure_ascii=False).encode()
        if len(packed) > _LONGEST_CITATION:
            raise ValueError("they are too long")
        stored: list[dict[str, Any]] = json.loads(packed)
        msgpack.unpackb(msgpack.packb(stored))
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise ValueError(f"the policy's cases cannot be recorded ({error}). {remedy}") from None
    return stored
