"""Which knobs have no effect in a design, and what they would need."""

from hwsw_explore.design.design import KNOBS
from hwsw_explore.knobs import Knobs

_REQUIREMENTS = {name: knob.requires for name, knob in KNOBS.items() if knob.requires}
# The later a column, the larger the hardware that it is about, and so the earlier it is named.
_DISABLERS = dict.fromkeys(knob.disables for knob in reversed([*KNOBS.values()]) if knob.disables)

#: The knobs that decide whether others have an effect.
DECIDING = tuple(
    name
    for name, knob in KNOBS.items()
    if knob.disables or any(name in each.reads for each in _REQUIREMENTS.values())
)
#: No requirement tells this number from a larger one.
THRESHOLD = max(each.threshold for each in _REQUIREMENTS.values())


def without_effect(knobs: Knobs) -> dict[str, str]:
    """Each knob that would change nothing, with what it needs. `knobs` has all the `DECIDING`."""
    unmet = {name: each.text for name, each in _REQUIREMENTS.items() if not each.holds(knobs)}
    needs: dict[str, str] = {}
    for found in (*(disables(knobs) for disables in _DISABLERS), unmet):
        for name, need in found.items():
            needs[name] = f"{needs[name]}, and {need}" if name in needs else need
    return needs
