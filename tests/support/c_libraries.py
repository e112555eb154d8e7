"""Generated C libraries, built by this machine's compiler and wired to simulated cores."""

import ctypes
import subprocess

from hwsw_explore.host.firmware import c_sources, example_source
from hwsw_explore.host.firmware.arithmetic import field_files
from hwsw_explore.host.firmware.naming import with_name
from hwsw_explore.host.firmware.platforms import PORTABLE
from hwsw_explore.host.firmware.text import template
from hwsw_explore.rtl.buses.registry import BUSES
from tests.support.hosts import job_for
from tests.support.tools import require

STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-O2"]
_Transfer = ctypes.CFUNCTYPE(None, ctypes.c_uint, ctypes.c_uint, ctypes.c_int, ctypes.c_void_p)


def sources_of(design, cpu=None, name="coprocessor"):
    crossing = design.resolved.profile.crossing
    return c_sources(design.system, design.constants, cpu, crossing, name, design.operation)


def example_of(design, scalar, cpu=None, name="coprocessor"):
    """The example program for this scalar, which expects the group law's answer."""
    curve = design.resolved.curve
    expected = curve.multiply(scalar, curve.base)
    return example_source(design.system, job_for(design, scalar), expected, cpu, name)


def transfers(name="coprocessor"):
    """The two functions that a user's program supplies, which pass each transfer on to Python."""
    return f"""\
#include "{name}.h"
void (*to_{name})(unsigned, unsigned, int, const uint32_t *);
void {name}_write(unsigned w, unsigned c, const uint32_t *data) {{ to_{name}(w, c, 1, data); }}
void {name}_read(unsigned w, unsigned c, uint32_t *data) {{ to_{name}(w, c, 0, data); }}
"""


def write_files(files, folder):
    """Returns the names of the C sources among them."""
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="ascii")
    return [name for name in files if name.endswith(".c")]


def library_of(files, folder):
    require("cc")
    command = ["cc", *STRICT, "-shared", "-fPIC", "-o", "library.so", *write_files(files, folder)]
    subprocess.run(command, cwd=folder, check=True)
    return ctypes.CDLL(str(folder / "library.so"))


def field_library(field, word_bits, folder):
    """The field routines alone, named `my_field_add` and so on, for words of either size."""
    platform = template("platform_portable.h").replace("32", str(word_bits))
    header = f"{platform}typedef unsigned counter;\n#define WORDS {-(-field.bits // word_bits)}\n"
    files = field_files(field, PORTABLE._replace(word_bits=word_bits), products=True)
    named = {file: with_name(text, "my") for file, text in files.items()}
    return library_of({"firmware.h": header, **named}, folder)


def connect(library, coprocessor, simulator, name="coprocessor"):
    """Lead the library's `transfers` to a simulated core on a mapped bus."""
    layout = coprocessor.address_map
    master = BUSES[coprocessor.machine.bus.kind].master(coprocessor, simulator)
    size = -(-layout.width // 32) * 4

    @_Transfer
    def transfer(window, chunk, writing, data):
        address = (window << layout.chunk_bits | chunk) * master.stride(layout.width)
        answer = master.transfer(address, writing, load(data, size) if writing else 0)
        if not writing:
            store(data, answer, size)

    setattr(library, f"kept_{name}", transfer)  # or the garbage collector would free it
    pointer = ctypes.cast(transfer, ctypes.c_void_p)
    ctypes.c_void_p.in_dll(library, f"to_{name}").value = pointer.value


def store(address, value, size):
    ctypes.memmove(address, value.to_bytes(size, "little"), size)


def load(address, size):
    return int.from_bytes(ctypes.string_at(address, size), "little")
