"""Running one scalar multiplication as compiled firmware."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

from hwsw_explore.compile.partitions.base import System
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.host.cpus.base import Cpu, FirmwareImage, FirmwareRun
from hwsw_explore.host.cpus.lock_step import LockStep
from hwsw_explore.host.cpus.registry import CPUS
from hwsw_explore.host.driver import Multiplication, RunOutcome, read_status
from hwsw_explore.host.firmware.naming import DEFAULT_NAME, with_name
from hwsw_explore.host.firmware.programs import harness_source
from hwsw_explore.host.firmware.sources import c_sources
from hwsw_explore.host.profile import Profile
from hwsw_explore.sim.base import Simulator

_MAX_DIGITS = 0xFFFF
# The build that is measured has no function that it never calls.
_SWITCHES = "#define ${NAME}_BLOCKING_ONLY\n"


@dataclass(frozen=True)
class FirmwareOutcome(RunOutcome):
    """The answer, the cycles and the memory use of a firmware run.

    `on_time` says that the firmware never asked a working core for more than its status, and
    never cut a transfer short.

    `code_bytes` leaves out the test point and scalar. `ram_bytes` counts digits and stack too.
    """

    code_bytes: int
    ram_bytes: int


def run_firmware(
    system: System, profile: Profile, job: Multiplication, simulator: Simulator | None
) -> FirmwareOutcome:
    """Build the firmware for the profile's CPU, run it, and read the answer from its memory.

    Raises `InfeasibleError` if that CPU cannot run the design, and `DesignError` if a tool is
    missing. There is no `simulator` if there is no coprocessor.
    """
    if profile.cpu is None:
        raise InfeasibleError(
            f"firmware needs a processor, and host={profile.name} names no cpu."
            f" Accepted: {', '.join(CPUS)}, or a profile file with one of them as its cpu"
        )
    if len(job.digits) > _MAX_DIGITS:
        raise InfeasibleError(f"firmware counts digits in 16 bits. scalar_bits={2**15} works")
    host, word_bits = system.host, CPUS[profile.cpu].word_bits
    sources = c_sources(system, job.constants, profile.cpu, profile.crossing)
    sources["firmware.h"] = with_name(_SWITCHES, DEFAULT_NAME) + sources["firmware.h"]
    sources["main.c"], input_bytes = harness_source(system, job, word_bits)
    link = None
    if system.coprocessor:
        assert simulator is not None
        patience = 2 * system.run_cycles(job.digits) + system.coprocessor.machine.bus.cycles + 100
        link = LockStep(system.coprocessor, simulator, patience, profile.crossing)

    image, run = run_sources(CPUS[profile.cpu], profile.wait_states, sources, link)

    size = -(-system.value_bits // word_bits) * word_bits // 8
    elements = image.symbols[f"{DEFAULT_NAME}_element"]
    outputs = (run.number(elements + cell * size, size) for cell in host.outputs)
    identity, causes = read_status(host, run.number(image.symbols["final_status"], 4))
    return FirmwareOutcome(
        outputs=() if identity else tuple(outputs),
        causes=causes,
        cycles=ceil(run.cycles * profile.crossing.period),
        on_time=not (link and link.early),
        code_bytes=len(image.code) - input_bytes,
        ram_bytes=image.static_bytes + run.stack_bytes,
    )


def run_sources(
    kind: type[Cpu], wait_states: int, sources: Mapping[str, str], link: LockStep | None
) -> tuple[FirmwareImage, FirmwareRun]:
    """Build a program from its C files, and run it on a CPU of this kind until it calls `halt`."""
    for tool in kind.needs:
        tool.require()
    with TemporaryDirectory(prefix="hwsw-") as folder:
        for name, text in sources.items():
            Path(folder, name).write_text(text, encoding="ascii")
        cpu = kind(Path(folder), wait_states)
        image = cpu.build()
        return image, cpu.run(image, link)
