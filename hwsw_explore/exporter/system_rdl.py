"""The register map in SystemRDL 2.0."""

import re
from collections.abc import Iterable, Iterator

from hwsw_explore.compile import address_map as names
from hwsw_explore.host.firmware.registers import RegisterMap, StatusEntry, WindowEntry
from hwsw_explore.host.firmware.text import identifiers

_KEYWORDS = """
    abstract accesstype addressingtype addrmap alias all alternate bit boolean bothedge byte compact
    component componentwidth constraint default encode enum external false field fullalign hw inside
    int internal level longint mem na negedge nonsticky number onreadtype onwritetype posedge
    precedencetype property r rclr real ref reg regalign regfile rset ruser rw rw1 shortint
    shortreal signal signed string struct sw this true type unsigned w w1 wclr with within woclr
    woset wot wr wset wuser wzc wzs wzt
"""
KEYWORDS = frozenset(_KEYWORDS.split())
_INDENT = "    "
# Even in a string, the preprocessors act on some of these, and Markdown or HTML on the others.
_SIGNS = re.compile(r"""[^ -~]|["\\<>&`*\[\]]|(?<![^\W_])_|_(?![^\W_])""")
_ACCESS = {
    (True, False): "sw = r; hw = w;",
    (False, True): "sw = w; hw = r;",
    (True, True): "sw = rw; hw = rw; we;",
}
_INTERRUPT_FIELDS = {
    names.INTERRUPT_ENABLE: ("enable", "sw = rw; hw = r;"),
    names.INTERRUPT_PENDING: (
        "pending",
        "sw = rw; hw = w; level intr; onwrite = woclr; precedence = hw;",
    ),
}


def system_rdl(registers: RegisterMap, name: str, description: str) -> str:
    """The text of `NAME.rdl`. A window of one chunk is a register, and a longer one a file of them.

    SystemRDL's addresses count bytes, and its registers have a power of two of them. On a bus whose
    addresses do not, the description says how to get one from the other.
    """
    word_bits = max(8, 1 << (registers.width - 1).bit_length())
    word_bytes, plain = word_bits // 8, identifiers(each.name for each in registers.windows)
    use = (
        f"Transfer all the chunks of a value, in order. During a run only {names.STATUS} and the"
        " interrupt's registers are served."
    )
    body = [
        _described(f"{description} {_addressing(registers, word_bytes)} {use}"),
        "littleendian;",
        "lsb0;",
        f"default regwidth = {word_bits};",
        f"default accesswidth = {word_bits};",
        "",
        "signal { activehigh; sync; cpuif_reset; field_reset; } rst;",
    ]
    for window in registers.windows:
        escape = "\\" * (plain[window.name] in KEYWORDS)  # as a signature's r is
        place = f"{escape}{plain[window.name]} @ {window.number * registers.span * word_bytes:#x}"
        body += ["", *_window(registers, window, place, word_bytes)]
    body += ["", f"{names.INTERRUPT_PENDING}.pending->enable = {names.INTERRUPT_ENABLE}.enable;"]
    return "\n".join(_block(f"addrmap {name}", body)) + "\n"


def _addressing(registers: RegisterMap, word_bytes: int) -> str:
    if registers.stride == word_bytes and registers.width == 8 * word_bytes:
        return "Addresses count bytes, and are those on the bus."
    word = f"Each register is one bus word of {registers.width} bits"
    if registers.stride:
        return (
            f"{word}. The bus counts words, not bytes: its address is the one here divided by"
            f" {word_bytes}."
        )
    return (
        f"{word}, but the core is not mapped to memory. Its address port takes the address here"
        f" divided by {registers.span * word_bytes}, and the remainder is 0 for a first chunk."
    )


def _window(registers: RegisterMap, window: WindowEntry, place: str, step: int) -> list[str]:
    width, last, meaning = registers.width, window.chunks - 1, _described(window.meaning)
    if not last:
        return _block("reg", [meaning, *_fields(registers, window, 0)], place)
    # The last chunk may be narrower, and may start a run. The status's chunks all differ.
    if window.name == names.STATUS:
        chunks = {n: f"chunk{n} @ {n * step:#x}" for n in range(window.chunks)}
    else:
        chunks = {0: f"chunk[{last}] @ 0x0 += {step:#x}", last: f"last @ {last * step:#x}"}
    body = [_described(f"{window.meaning}. {window.bits} bits, the lowest {width} first")]
    for number, instance in chunks.items():
        body += _block("reg", _fields(registers, window, number), instance)
    return _block("regfile", body, place)


def _fields(registers: RegisterMap, window: WindowEntry, chunk: int) -> Iterator[str]:
    """The fields of one chunk of a window."""
    width = registers.width
    if window.name == names.STATUS:
        for flag in registers.status[chunk * width : (chunk + 1) * width]:
            body, bit = [_described(flag.meaning), _flag_access(flag)], flag.bit % width
            yield from _block("field", body, f"{flag.name}[{bit}:{bit}] = 0")
        return
    data = ("data", _ACCESS[window.readable, window.writable])
    field, access = _INTERRUPT_FIELDS.get(window.name, data)
    # Not `singlepulse`, since writing 0 starts a run too.
    access += " swmod;" * (window.starts and chunk == window.chunks - 1)
    bits = min(width, window.bits - chunk * width)
    yield f"field {{ {access} }} {field}[{bits - 1}:0]{' = 0' * window.resets};"


def _flag_access(flag: StatusEntry) -> str:
    if flag.clearable:
        return "sw = rw; hw = w; we; onwrite = wclr; precedence = hw;"
    return "sw = r; hw = w;" if flag.is_used else "sw = r; hw = na;"


def _block(head: str, body: Iterable[str], instance: str = "") -> list[str]:
    lines = (line and _INDENT + line for line in body)
    return [f"{head} {{", *lines, f"}} {instance};" if instance else "};"]


def _described(text: str) -> str:
    """The property `desc`. Tools show it as HTML, so its signs are character references.

    >>> print(_described('a "b" <% c_d %>'))
    desc = "a &#34;b&#34; &#60;% c_d %&#62;";
    """
    escaped = _SIGNS.sub(lambda sign: f"&#{ord(sign[0])};", " ".join(text.split()))
    return f'desc = "{escaped}";'
