"""Verilog identifiers: legal, unique, and as close to the given names as those two allow."""

import re
from collections.abc import Container, Iterable

from hwsw_explore.netlist.order import natural_order
from hwsw_explore.netlist.verilog.graph import (
    BOUNDARY,
    INPUT,
    MEMORY,
    READ,
    REGISTER,
    SELECT,
    WIRE,
    Bits,
    Signal,
    SignalGraph,
    constant_value,
    post_order,
)
from hwsw_explore.netlist.verilog.inline import choose_inlined

CLOCK, RESET = "clk", "rst"
#: The wire that takes the bits which nothing reads. Linters know it by this name.
UNUSED = "unused"
_LONGEST_NAME = 100
_OPERATORS = {"&": "and", "|": "or", "^": "xor", "~": "not", "+": "add", "-": "sub", "*": "mul"}
_OPERATORS |= {"=": "eq", "<": "lt", ">": "gt", SELECT: "mux", READ: "read"}
_OPERATORS |= {REGISTER: "reg", MEMORY: "mem", BOUNDARY: "lut", WIRE: "part"}

_VERILOG = """
    always and assign automatic begin buf bufif0 bufif1 case casex casez cell cmos config deassign
    default defparam design disable edge else end endcase endconfig endfunction endgenerate
    endmodule endprimitive endspecify endtable endtask event for force forever fork function
    generate genvar highz0 highz1 if ifnone incdir include initial inout input instance integer
    join large liblist library localparam macromodule medium module nand negedge nmos nor
    noshowcancelled not notif0 notif1 or output parameter pmos posedge primitive pull0 pull1
    pulldown pullup pulsestyle_ondetect pulsestyle_onevent rcmos real realtime reg release repeat
    rnmos rpmos rtran rtranif0 rtranif1 scalared showcancelled signed small specify specparam
    strong0 strong1 supply0 supply1 table task time tran tranif0 tranif1 tri tri0 tri1 triand
    trior trireg unsigned use uwire vectored wait wand weak0 weak1 while wire wone wor wreal xnor
    xor
"""
# Many tools read every file as SystemVerilog.
_SYSTEM_VERILOG = """
    accept_on alias always_comb always_ff always_latch assert assume before bind bins binsof bit
    break byte chandle checker class clocking const constraint context continue cover covergroup
    coverpoint cross dist do endchecker endclass endclocking endgroup endinterface endpackage
    endprogram endproperty endsequence enum eventually expect export extends extern final
    first_match foreach forkjoin global iff ignore_bins illegal_bins implements implies import
    inside int interconnect interface intersect join_any join_none let local logic longint mailbox
    matches modport nettype new nexttime null package packed priority process program property
    protected pure rand randc randcase randomize randsequence ref reject_on restrict return
    s_always s_eventually s_nexttime s_until s_until_with semaphore sequence shortint shortreal
    soft solve static std string strong struct super sync_accept_on sync_reject_on tagged this
    throughout timeprecision timeunit type typedef union unique unique0 until until_with untyped
    var virtual void wait_order weak wildcard with within
"""
# Verilator makes C++ members of ports, and warns of these.
_CPP = """
    abort alignas alignof and_eq asm atomic_cancel atomic_commit atomic_noexcept auto bit_vector
    bitand bitor bool catch cdecl char char16_t char32_t compl complex concept const_cast
    const_iterator const_reference constexpr decltype delete deque double dynamic_cast explicit
    false far float friend goto huge inline interrupt iterator list long map mutable namespace
    near noexcept not_eq nullptr operator or_eq override pascal private public queue reference
    register reinterpret_cast requires sc_clock sc_in sc_inout sc_out sc_signal sensitive
    sensitive_neg sensitive_pos set short sizeof stack static_assert static_cast switch
    synchronized template thread_local throw transaction_safe transaction_safe_dynamic true try
    type_info typeid typename uint16_t uint32_t uint8_t using vector volatile wchar_t xor_eq
"""
RESERVED = frozenset((_VERILOG + _SYSTEM_VERILOG + _CPP).split())


def legal_name(name: str) -> str:
    """The nearest identifier that Verilog tools accept.

    >>> [legal_name(name) for name in ("b-163", "2nd", "wire")]
    ['b_163', 'n2nd', 'wire_']
    """
    plain = re.sub(r"[^A-Za-z0-9_]", "_", name)[:_LONGEST_NAME]
    if not plain or plain[0].isdigit():
        return f"n{plain}"
    return f"{plain}_" if plain in RESERVED else plain


def name_by_role(graph: SignalGraph, wanted: Container[Signal]) -> None:
    """Name those of the `wanted` signals that have no name, if what they do suggests one."""

    def suggest(bits: Bits, name: str) -> None:
        if (signal := _whole(bits)) and not signal.name and signal in wanted:
            signal.name = name

    for signal in graph.signals:
        if signal.memory and signal.memory.name:
            suggest(signal.bits, f"{signal.memory.name}_read_data")
            suggest(signal.operands[0], f"{signal.memory.name}_read_address")
        for update in signal.updates if signal.name else ():
            if signal.kind == MEMORY:
                suggest(update.enable, f"{signal.name}_write_enable")
                suggest(update.address, f"{signal.name}_write_address")
                suggest(update.value, f"{signal.name}_write_data")
            elif len(signal.updates) == 1:
                suggest(update.enable, f"{signal.name}_enable")
                suggest(update.value, f"{signal.name}_next")
    for signal in graph.signals:
        match signal.kind, [_whole(bits) for bits in signal.operands]:
            case "~", [Signal(name=str(name))]:
                suggest(signal.bits, f"not_{name}")
            case "=", [Signal(name=str(name)), None]:
                if (value := constant_value(signal.operands[1])) is not None:
                    suggest(signal.bits, f"{name}_is_{value}")
            case kind, [_, _, Signal(name=str(name)) as held] if kind == SELECT and held.is_state:
                suggest(signal.bits, f"{name}_or_new")


def _whole(bits: Bits) -> Signal | None:
    """The signal of which these are all the bits, if there is one."""
    signal = bits[0][0]
    return signal if signal and signal.bits == bits else None


def name_terms(graph: SignalGraph, wanted: Container[Signal]) -> None:
    """Name the other `wanted` signals by their operator and the first named signal that they feed.

    So `sum_xor2` is an intermediate term of `sum`.
    """

    def unnamed_sources(signal: Signal) -> list[Signal]:
        return [each for each in signal.sources() if not each.name and each.kind != INPUT]

    seen: set[Signal] = set()
    owners = [signal for signal in graph.signals if signal.name]
    terms = {}
    # A register's next value may use what was computed for a named wire, but seldom the reverse.
    for owner in sorted(owners, key=lambda signal: signal.is_state):
        cone = post_order(owner, unnamed_sources, seen)
        unnamed = (signal for signal in cone if signal is not owner and signal in wanted)
        for number, signal in enumerate(unnamed, 1):
            terms[signal] = f"{owner.name}_{_OPERATORS[signal.kind]}{number}"
    for signal, name in terms.items():
        signal.name = name


def identifiers(graph: SignalGraph, taken: Iterable[str], prefix: str = "") -> dict[Signal, str]:
    """The identifier of each signal that a module declares, ports first. The others are inlined.

    Args:
        taken: Identifiers that mean something else in the module.
        prefix: A beginning that names lose, since the module's own name says as much.
    """
    declared = set(graph.signals) - choose_inlined(graph)
    named = [(signal, signal.name) for signal in (*graph.inputs, *graph.signals) if signal.name]
    full_names = {name for _, name in named}
    for signal, name in named:
        if (short := name.removeprefix(prefix)) == legal_name(short) and short not in full_names:
            signal.name = short
    name_by_role(graph, declared)
    name_terms(graph, declared)

    names: dict[Signal, str] = {}
    used = {CLOCK, RESET, UNUSED, *taken}

    def give(signal: Signal, wish: str) -> None:
        name, number = wish, 1
        while name in used:
            number += 1
            name = f"{wish}_{number}"
        used.add(name)
        names[signal] = name

    ports = [*graph.inputs, *graph.outputs]
    declared.difference_update(ports)
    inner = [signal for signal in graph.signals if signal in declared]
    inner.sort(key=lambda signal: natural_order(signal.name or ""))
    for group in (ports, inner):
        # A name that can stay as it is must not be lost to one that had to change.
        for signal in group:
            if signal.name and signal.name == legal_name(signal.name) and signal.name not in used:
                give(signal, signal.name)
        for signal in group:
            if signal not in names:
                give(signal, legal_name(signal.name or "in"))
    return names
