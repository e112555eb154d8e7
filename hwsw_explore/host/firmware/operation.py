"""A protocol's interface in C: one function on strings of bytes, around the run on elements."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from hwsw_explore.compile.partitions.base import System
from hwsw_explore.host.firmware import randomness
from hwsw_explore.host.firmware.text import identifiers, indented, template
from hwsw_explore.protocols.base import CurveOperation
from hwsw_explore.protocols.ecdsa import Signing, Verification
from hwsw_explore.protocols.multiplication import DiffieHellman

_ON_FAILURE = "It returns 0, or else status bits, and then the output is zeros."
_DIGEST = "You hash the message. The digest may have any length, and its leftmost bits are used."
_WIPED = (
    "It clears the library's copies of the secrets and of all that follows from them. Yours, and"
    " what the compiler has put into registers or on the stack, stay."
)
#: For each function, the header's title and the comment on its declaration.
_TEXTS = {
    "ecdh": (
        "Diffie-Hellman",
        "The x of the key times the cofactor times the other party's point, as in NIST SP 800-56A."
        f" Derive keys from it with a hash. An x of 0 counts as a failure. {_ON_FAILURE} {_WIPED}",
    ),
    "x25519": (
        "X25519",
        "The function of RFC 7748: it clamps the key, and ignores the top bit of u. A secret of"
        f" zeros counts as a failure. {_ON_FAILURE} {_WIPED}",
    ),
    "sign": (
        "ECDSA signing",
        f"Signs as in FIPS 186-5. {_DIGEST} The key and the nonce are from 1 to the order less one."
        " The nonce must be secret, and either uniform and new or that of RFC 6979."
        f" {_ON_FAILURE} {_WIPED}",
    ),
    "verify": (
        "ECDSA verification",
        f"Verifies as in FIPS 186-5. {_DIGEST} It returns 0 ONLY IF THE SIGNATURE IS RIGHT, and"
        " else status bits.",
    ),
}


class ByteString(NamedTuple):
    """A string of bytes: the number of so many `bits` in the program's `state`, or else the scalar.

    `kind` names the macro of its size.
    """

    name: str
    kind: str
    bits: int
    state: str = ""

    @property
    def size(self) -> str:
        return f"${{NAME}}_{self.kind}_BYTES"

    @property
    def argument(self) -> str:
        return "digest, digest_bytes" if self.name == "digest" else self.name

    def declared(self, qualifier: str) -> str:
        if self.name == "digest":
            return "const uint8_t *digest, size_t digest_bytes"
        return f"{qualifier}uint8_t {self.name}[{self.size}]"


@dataclass(frozen=True)
class Interface:
    """The C function `NAME_function(outputs.., inputs..)` of a system."""

    system: System
    function: str
    inputs: tuple[ByteString, ...]
    outputs: tuple[ByteString, ...]

    @classmethod
    def of(cls, system: System, operation: CurveOperation | None) -> "Interface | None":
        """The interface of a protocol. kP has none: its caller works on the elements."""
        program, field_bits = system.program, system.field.bits

        def integer(name: str, state: str = "") -> ByteString:
            return ByteString(name, "ORDER", program.order.bit_length(), state or name)

        def point(*names: str) -> list[ByteString]:
            pairs = zip(names, program.coordinates, strict=False)
            return [ByteString(name, "FIELD", field_bits, state) for name, state in pairs]

        if isinstance(operation, Signing):
            inputs = map(integer, ("key", "digest", "nonce"))
            return cls(system, "sign", tuple(inputs), (integer("r"), integer("s")))
        if isinstance(operation, Verification):
            signature = integer("r", "signature_r"), integer("s", "signature_s")
            return cls(system, "verify", (*point("x", "y"), integer("digest"), *signature), ())
        if isinstance(operation, DiffieHellman):
            key = ByteString("key", "KEY", system.scalars.bits)
            secret = ByteString("secret", "FIELD", field_bits, program.outputs[0])
            if operation.is_x25519:
                return cls(system, "x25519", (key, *point("u")), (secret,))
            return cls(system, "ecdh", (key, *point("x", "y")), (secret,))
        return None

    @property
    def byte_order(self) -> Literal["little", "big"]:
        return "little" if self.function == "x25519" else "big"

    def encoded(self, parameter: ByteString, value: int) -> bytes:
        """The bytes that stand for a number. A digest's number is in its leftmost bits."""
        shift = -parameter.bits % 8 * (parameter.name == "digest")
        return (value << shift).to_bytes(-(-parameter.bits // 8), self.byte_order)

    def header(self, common: Mapping[str, str]) -> str:
        """The text of `NAME.h`, with the parts that are `common` to every library."""
        (title, text), random = _TEXTS[self.function], randomness.declaration(self.system)
        sizes = {each.size: -(-each.bits // 8) for each in (*self.inputs, *self.outputs)}
        return template(
            "operation.h",
            title=title,
            calls="${name}_set_random and " * bool(random) + f"${{name}}_{self.function}",
            random=random and f"{random}\n",
            order="lowest" if self.byte_order == "little" else "highest",
            sizes="\n".join(f"#define {macro} {count}" for macro, count in sizes.items()),
            description="/* " + "\n * ".join(textwrap.wrap(text, 94)) + " */",
            **self._signatures(),
            **common,
        )

    def background(self) -> str:
        """The declarations of the two halves, for a core that runs the scalar loop."""
        return template("operation_background.h", **self._signatures()).rstrip() + "\n"

    def source(self) -> str:
        """The text of `operation.c`."""
        program, little = self.system.program, self.byte_order == "little"
        outputs = identifiers(map(program.outer_name, program.outputs)).values()
        results = [f"${{NAME}}_OUTPUT_{name}" for name in outputs]
        # A core that was reset shows zeros. So even a shared x that is rightly 0 is refused.
        store = [
            line
            for each in results
            for line in (
                f"if (!status && is_missing({each}))",
                "    status = ${NAME}_STATUS_INVALID;",
            )
        ]
        store += [
            f"store({each.name}, {result}, {each.size}, status);"
            for each, result in zip(self.outputs, results, strict=False)
        ]
        helpers = [template("operation_store.c")] * bool(self.outputs)
        helpers.append(template("operation_zero.c"))
        cells, load = identifiers(program.inputs), []
        for each in self.inputs:
            to = f"${{NAME}}_INPUT_{cells[each.state]}" if each.state else "${name}_key"
            if each.name == "digest":
                helpers.append(template("operation_digest.c", spare_bits=-each.bits % 8))
                load.append(f"load_digest({to}, {each.argument});")
            else:
                load.append(f"load({to}, {each.name}, {each.bits});")
            if not each.state:
                load.append("${name}_set_scalar(${name}_key);")
        cleared = (f"${{NAME}}_INPUT_{cells[e.state]}[at] = 0;" for e in self.inputs if e.state)
        background = template("operation_background.c", **self._signatures())
        return template(
            "operation.c",
            place="below" if little else "(count) - 1 - (below)",
            excess="Any bit above them is ignored." if little else "More bits are invalid.",
            check="" if little else "    too_long |= top & ~mask;",
            helpers="".join(helpers),
            clear="\n".join(indented(cleared, 2)),
            load="\n".join(indented(load)),
            store="\n".join(indented(store)),
            more_outputs="".join(f", {each.declared('')}" for each in self.outputs),
            background=background * (not self.system.host.flow),
            **self._signatures(),
        )

    def _signatures(self) -> dict[str, str]:
        inputs = [each.declared("const ") for each in self.inputs]
        outputs = [each.declared("") for each in self.outputs]
        return {
            "function": self.function,
            "parameters": _listed([*outputs, *inputs]),
            "inputs": _listed(inputs),
            "outputs": _listed(outputs),
            "input_names": ", ".join(each.argument for each in self.inputs),
            "output_names": "".join(f", {each.name}" for each in self.outputs),
        }


def _listed(parameters: Sequence[str]) -> str:
    return ",".join(f"\n    {each}" for each in parameters) or "void"
