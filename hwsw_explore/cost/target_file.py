"""Reading a target from its file."""

from functools import cache
from typing import Any

from hwsw_explore.cost.target import (
    BlockRam,
    Cells,
    Delays,
    Energy,
    Fabric,
    Factors,
    LutRam,
    Target,
)
from hwsw_explore.errors import DesignError, unknown_name
from hwsw_explore.files.names import match_name
from hwsw_explore.files.text import DATA
from hwsw_explore.files.toml import read_toml

FOLDER = DATA / "targets"


def target_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in FOLDER.glob("*.toml")))


@cache
def load_target(name: str) -> Target:
    known = match_name(name, target_names())
    if known is None:
        raise DesignError(unknown_name("target", name, target_names()))
    data = read_toml(FOLDER / f"{known}.toml")
    return Target(
        name=known,
        description=data["description"],
        technology=_fabric(**data["fabric"]) if "fabric" in data else Cells(**data["cells"]),
        delays=Delays(**data["delays"]),
        factors=Factors(**data["factors"]),
        energy=Energy(**data["energy"]) if "energy" in data else None,
    )


def _fabric(block_ram: dict[str, Any], lut_rams: list[dict[str, Any]], **rest: Any) -> Fabric:
    primitives = tuple(LutRam(**each) for each in lut_rams)
    return Fabric(block_ram=BlockRam(**block_ram), lut_rams=primitives, **rest)
