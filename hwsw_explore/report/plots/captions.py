"""The words of a plot, as plain text that is not yet escaped for any library."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import pandas as pd

from hwsw_explore.files.spelling import spell
from hwsw_explore.results.columns import ordered_values
from hwsw_explore.results.table import FRONT_KEYS

_NAMES_IN_A_TITLE, _THEIR_CHARACTERS = 3, 40


class Note(NamedTuple):
    """Small print under a plot. A small page has the `brief` wording, if there is one."""

    text: str
    brief: str | None = None


def cut(text: str, limit: int = 32) -> str:
    """The text with at most `limit` characters.

    >>> cut("curves/of/my/own/koblitz.toml", 18)
    'curves…oblitz.toml'
    """
    if len(text) <= limit:
        return text
    return f"{text[: limit // 3]}\N{HORIZONTAL ELLIPSIS}{text[limit // 3 - limit + 1 :]}"


def cut_apart(texts: Sequence[str], limit: int = 32) -> list[str]:
    """The texts cut to `limit` characters, or to as few more as keep different ones different."""
    attempts = ([cut(text, each) for text in texts] for each in count(limit))
    return next(each for each in attempts if len(set(each)) == len(set(texts)))


def subject(rows: pd.DataFrame) -> str:
    """The curves and targets, and before them any operation but kP alone, for a title."""
    names = {}
    for key in FRONT_KEYS:
        values = cut_apart([spell(value) for value in ordered_values(rows, key)])
        listed = ", ".join(values)
        few = len(values) <= _NAMES_IN_A_TITLE and len(listed) <= _THEIR_CHARACTERS
        names[key] = listed if few else f"{len(values)} {key}s"
    return subject_of(**names)


def subject_of(curve: str, target: str, operation: str) -> str:
    """A title's words for a job.

    >>> subject_of("P-256", "asic", "kp"), subject_of("P-256", "asic", "ecdh")
    ('P-256 on asic', 'ecdh with P-256 on asic')
    """
    place = " on ".join(filter(None, (curve, target)))
    return place if operation == "kp" else " with ".join(filter(None, (operation, place)))


def values_texts(rows: pd.DataFrame, knobs: Sequence[str]) -> list[str]:
    """Each row's values of these knobs, with a dash for one that does not apply."""
    columns = [cut_apart([spell(value) for value in rows[knob].tolist()], 28) for knob in knobs]
    texts = []
    for place in range(len(rows)):
        words = [column[place] for column in columns]
        while words and not words[-1]:
            words.pop()
        texts.append(", ".join(word or "\N{EN DASH}" for word in words))
    return texts
