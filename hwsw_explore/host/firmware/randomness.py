"""The C that takes the caller's random bits, and lets each run use them up."""

from hwsw_explore.compile.address_map import BLINDING
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.host.driver import Multiplication
from hwsw_explore.host.firmware.text import indented, lines_of, template


def lengths(system: System) -> dict[str, int]:
    """The bits of each random number, in the order of the caller's bytes."""
    blinding = {BLINDING: bits} if (bits := system.scalars.random_bits) else {}
    return blinding | dict.fromkeys(system.program.random_inputs, system.field.bits)


def random_bytes(system: System, job: Multiplication) -> bytes:
    """The caller's bytes that make the job's random numbers."""
    values = dict(zip(system.program.inputs, job.inputs, strict=False)) | {BLINDING: job.blinding}
    return b"".join(
        values[n].to_bytes(-(-bits // 8), "little") for n, bits in lengths(system).items()
    )


def declaration(system: System) -> str:
    """That of `NAME_set_random` in `NAME.h`, or nothing if the design takes no random bits."""
    if not (numbers := lengths(system)):
        return ""
    count = sum(-(-bits // 8) for bits in numbers.values())
    return template("set_random.h", use=" and ".join(numbers), count=count)


def source(system: System, word_bits: int) -> str:
    """The variables `value_of_NAME`, `NAME_set_random` and `take_random`."""
    if not (numbers := lengths(system)):
        return ""
    variables, fill, copy, taken = [], [], [], 0
    cells = dict(zip(system.program.inputs, system.host.inputs, strict=True))
    for name, bits in numbers.items():
        count, mask = -(-bits // 8), (2 << (bits - 1) % word_bits) - 1
        words = "WORDS" if name in cells else -(-bits // word_bits)
        variables.append(f"static RAM word value_of_{name}[{words}];")
        fill.append(f"fill_random(value_of_{name}, bytes + {taken}, {count}, {mask:#x}u);")
        taken += count
        if name in cells:  # not sooner, since an earlier run's result may still come to that cell
            copy += [
                "for (counter at = 0; at < WORDS; at++)",
                f"    element[{cells[name]}][at] = value_of_{name}[at];",
            ]
    return template(
        "set_random.c",
        variables="\n".join(variables),
        fill="\n".join(indented(fill)),
        copy=lines_of(copy),
    )
