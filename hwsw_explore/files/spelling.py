"""Values as a user would type them.

The command line needs this at once, so it does not import pandas.
"""

# Python, NumPy and pandas each have their own truth values and empty cells, which print alike.
_WORDS = {"True": "true", "False": "false", **dict.fromkeys(("None", "nan", "<NA>", "NaT"), "")}


def spell(value: object) -> str:
    """The value as text. An empty cell gives an empty string.

    >>> [spell(value) for value in (True, 0.1 + 0.2, None)]
    ['true', '0.3', '']
    """
    if isinstance(value, str):
        return value
    text = f"{value:.10g}" if isinstance(value, float) else str(value)
    return _WORDS.get(text, text)
