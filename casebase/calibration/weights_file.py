"""Situated weights as text: five rows of numbers, laid out like the walker's view."""

import re
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from casebase.domain.errors import UserError
from casebase.formats.inputs import read_text
from casebase.formats.settings import VIEW_DEPTH, WeightRows

# A spreadsheet's error cells, such as #N/A and #DIV/0!, are wrong values and not comments.
_COMMENT = re.compile(r"^\s*;.*|#(?!N/A|[A-Z/0]+[!?]).*")
# A comma divides numbers, unless something else in the line divides two numbers: then it is decimal.
_OTHER_DIVIDER = re.compile(r'\d"?\s*[;\s]\s*"?[-+.\d]|"\d+,\d+"')
_WORD = re.compile(r'[^\s;,"]+')
_WORD_WITH_DECIMAL_COMMA = re.compile(r'[^\s;,"]+(?:,\d[^\s;,"]*)?')
_COULD_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


class _Word(NamedTuple):
    line: int
    column: int
    text: str


def read_weights(path: Path) -> WeightRows:
    lines = enumerate(read_text(path, "weights file").split("\n"), 1)
    rows = [words for number, line in lines if (words := _words(number, line))]
    weights = tuple(tuple(_weight(word, path) for word in row) for row in rows)
    if len(rows) != VIEW_DEPTH:
        raise UserError(
            f"{path} has {len(rows)} rows of weights. Give {VIEW_DEPTH}, the row nearest the walker last."
        )
    _check_widths(rows, path)
    with_comma = [word for row in rows for word in row if "," in word.text]
    if with_comma and all(_COULD_BE_THOUSANDS.fullmatch(word.text) for word in with_comma):
        problem = f"{with_comma[0].text!r} could be read two ways. Drop the comma, or make it a point."
        raise _error(path, with_comma[0], problem)
    if not any(map(any, weights)):
        raise UserError(f"the weights in {path} are all 0. Give at least one cell a weight.")
    return weights


def _words(number: int, line: str) -> list[_Word]:
    line = _COMMENT.sub("", line)
    pattern = _WORD_WITH_DECIMAL_COMMA if _OTHER_DIVIDER.search(line) else _WORD
    return [_Word(number, match.start() + 1, match.group()) for match in pattern.finditer(line)]


def _weight(word: _Word, path: Path) -> float:
    numerator, slash, denominator = word.text.replace(",", ".").partition("/")
    try:
        weight = float(numerator) / float(denominator if slash else 1)
    except (ValueError, ZeroDivisionError):
        problem = f"{word.text!r} is not a number. Write 0.25 or 1/4; a comment begins with '#'."
        raise _error(path, word, problem) from None
    if not 0 <= weight < sys.float_info.max:
        raise _error(path, word, f"{word.text} cannot be a weight. Give a finite number of 0 or more.")
    return weight


def _check_widths(rows: list[list[_Word]], path: Path) -> None:
    width = Counter(map(len, rows)).most_common(1)[0][0]
    for row in rows:
        if len(row) != width:
            last = row[-1]
            place = row[width] if len(row) > width else last._replace(column=last.column + len(last.text))
            problem = f"this row has {len(row)} weights, but others have {width}. Give one for each column."
            raise _error(path, place, problem)


def _error(path: Path, word: _Word, problem: str) -> UserError:
    return UserError(f"{path}, line {word.line}, column {word.column}: {problem}")
