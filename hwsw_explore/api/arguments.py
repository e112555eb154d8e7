"""What the public functions accept as a design, a space and options."""

from collections.abc import Callable, Mapping
from inspect import getfullargspec
from pathlib import Path
from typing import Any

from hwsw_explore.data import known_keys, known_name, match_name
from hwsw_explore.errors import DesignError, unknown_name
from hwsw_explore.explore.design import KNOBS, Design
from hwsw_explore.explore.evaluate import Options
from hwsw_explore.explore.space import Space, make_space
from hwsw_explore.sim.select import SIMULATORS

Source = Design | Space | Mapping[str, Any] | str | Path | None


def as_space(
    source: Source, knobs: Mapping[str, Any], caller: Callable[..., object] | None = None
) -> Space:
    """`knobs` take the place of the source's own values.

    They are the keywords that `caller` has left over, so a misspelt option of its is among them.
    """
    if caller and (unknown := [key for key in knobs if not match_name(key, KNOBS)]):
        options = getfullargspec(caller).kwonlyargs
        raise DesignError(unknown_name("keyword", unknown[0], [*options, *KNOBS]))
    if isinstance(source, Space) and not knobs:
        return source
    if isinstance(source, Design):
        source = {name: [value] for name, value in source.knobs().items()}
    if isinstance(source, Mapping):
        return make_space(
            None, known_keys("knob", source, KNOBS) | known_keys("knob", knobs, KNOBS)
        )
    if source is not None and not isinstance(source, str | Path):
        raise DesignError(f"expected a Design, a file or knobs, not {type(source).__name__}")
    return make_space(source, knobs)


def as_options(
    simulator: str, firmware: bool, synthesize: bool, liberty: str | Path | None
) -> Options:
    simulator = known_name("simulator", simulator, SIMULATORS)
    return Options(simulator, firmware, synthesize, None if liberty is None else Path(liberty))
