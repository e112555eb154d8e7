"""Unrolled routines for 8-bit processors, where a loop's counter costs as much as its work.

Each routine moves its pointers past a run of words, and then indexes backwards. For SDCC that is
the fastest way through XRAM, and its time is the same at any address. Its code for `*p++` outside
a loop branches on the carry into the pointer's high byte, which would tell which cell a key chose.
"""

from collections.abc import Callable, Iterable, Sequence

from hwsw_explore.compile.address_map import AddressMap
from hwsw_explore.compile.host_program import Action, ReadStatus, Receive
from hwsw_explore.host.firmware.text import function, indented, template
from hwsw_explore.host.profile import windows_of

#: The most words in straight-line code, which covers m = 384.
_LONGEST_RUN = 48
#: Words in a round of the loop that takes the rest. It is even, so a round restores the strobe.
_ROUND = 16


def unrolled(count: int, pointers: Sequence[str], step: Callable[[int, int], str]) -> list[str]:
    """Statements that work through `count` words. `step` is given a word's number and its index.

    >>> unrolled(2, ["p"], lambda number, index: f"p[{index}] = {number};")
    ['p += 2;', 'p[-2] = 0;', 'p[-1] = 1;']
    """

    def run(first: int, length: int) -> list[str]:
        advance = (f"{pointer} += {length};" for pointer in pointers)
        return [*advance, *(step(first + at, at - length) for at in range(length))]

    if count == 1:  # SDCC would branch in `p += 1` too
        return [step(0, 0)]
    if count <= _LONGEST_RUN:
        return run(0, count)
    rounds, head = count // _ROUND - 1, count % _ROUND + _ROUND
    kind = "uint8_t" if rounds < 256 else "uint16_t"
    loop = ["do {", *indented(run(head, _ROUND)), "} while (--rounds);"]
    return [*run(0, head), f"{kind} rounds = {rounds};", *loop]


def unrolled_addition(words: int) -> str:
    """Addition of a binary field's elements of so many words, in C."""
    adding = unrolled(words, ("to", "left", "right"), lambda _, index: f"ADD_WORD({index});")
    return template("binary_add_unrolled.c", add="\n".join(indented(adding)))


def unrolled_copy(words: int) -> str:
    copying = unrolled(words, ("to", "from"), lambda _, index: f"to[{index}] = from[{index}];")
    return template("field_copy_unrolled.c", copy="\n".join(indented(copying)))


def port_driver(address_map: AddressMap, actions: Iterable[Action]) -> dict[str, str]:
    """The files of the ports' driver, with a routine for each length that the actions move."""
    sent, received = set[int](), set[int]()
    for action in actions:
        lengths = received if isinstance(action, Receive | ReadStatus) else sent
        lengths.update(map(address_map.chunks, windows_of(action)))
    routines = {
        **{f"void ${{name}}_bus_send_{n}(RAM const word *data)": _send(n) for n in sorted(sent)},
        **{
            f"void ${{name}}_bus_receive_{n}(RAM word *data)": _receive(n) for n in sorted(received)
        },
    }
    definitions = (function(f"NOT_INLINED {head}", body) for head, body in routines.items())
    return {
        "bus.h": template("bus_ports.h", routines="\n".join(f"{head};" for head in routines)),
        "bus.c": template("bus_ports.c", routines="\n".join(definitions).rstrip()),
    }


def _request(number: int) -> str:
    """The macro that asks for a window's chunk of this number."""
    return ("ASK_FIRST", "ASK_SECOND", "ASK_NEXT")[min(number, 2)]


def _send(chunks: int) -> list[str]:
    return [
        "RAM const volatile word *next = data;",
        "uint8_t instruction = FIRST_INSTRUCTION(${NAME}_INSTRUCTION_WRITE);",
        "",
        *unrolled(chunks, ["next"], lambda n, index: f"PUT(next[{index}], {_request(n)});"),
    ]


def _receive(chunks: int) -> list[str]:
    """Each chunk is stored while the one after it is on its way."""

    def get(number: int, index: int) -> str:
        return (
            f"STORE_AND_GET(next[{index - 1}], {_request(number)});" if number else "GET_FIRST();"
        )

    return [
        "RAM volatile word *next = data;",
        "uint8_t instruction = FIRST_INSTRUCTION(0), chunk;",
        "",
        *unrolled(chunks, ["next"], get),
        f"next[{-1 if chunks > 1 else 0}] = chunk;",
    ]
