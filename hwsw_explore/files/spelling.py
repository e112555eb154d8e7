"""Values as a user would type them. The command line needs this without waiting for pandas."""

# Python, NumPy and pandas each have their own truth values and empty cells, which print alike.
_WORDS = {"True": "true", "False": "false", **dict.fromkeys(("None", "nan", "<NA>", "NaT"), "")}


def spell(value: object) -> str:
    if isinstance(value, str):
        return value
    text = f"{value:.10g}" if isinstance(value, float) else str(value)
    return _WORDS.get(text, text)
