"""What the public functions accept as a design, a space and options."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hwsw_explore.errors import DesignError
from hwsw_explore.explore.design import Design
from hwsw_explore.explore.evaluate import Options
from hwsw_explore.explore.space import Space, make_space

Source = Design | Space | Mapping[str, Any] | str | Path | None


def as_space(source: Source, knobs: Mapping[str, Any]) -> Space:
    """`knobs` take the place of the source's own values."""
    if isinstance(source, Space) and not knobs:
        return source
    if isinstance(source, Design):
        return make_space(
            None, {name: [value] for name, value in source.knobs().items()} | dict(knobs)
        )
    if isinstance(source, Mapping):
        return make_space(None, {**source, **knobs})
    if source is not None and not isinstance(source, str | Path):
        raise DesignError(f"expected a Design, a file or knobs, not {type(source).__name__}")
    return make_space(source, knobs)


def as_options(
    simulator: str, firmware: bool, synthesize: bool, liberty: str | Path | None
) -> Options:
    return Options(simulator, firmware, synthesize, None if liberty is None else Path(liberty))
