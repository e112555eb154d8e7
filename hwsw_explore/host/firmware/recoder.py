"""A `Recoder` as the C function `recode`, for a host that runs the scalar loop."""

from collections.abc import Iterable, Mapping

from hwsw_explore.algorithms.recoding.recoder import Recoder
from hwsw_explore.algorithms.recoding.rewriter import NafRewriter
from hwsw_explore.host.firmware.digits import DigitByte
from hwsw_explore.host.firmware.text import array, indented, template
from hwsw_explore.host.recoding import division_words, places


def recoder_source(
    recoder: Recoder, byte: DigitByte, word_bits: int, finds_zero: bool, expands: bool = False
) -> str:
    """The C that recodes `value_of_scalar` into `places`, and returns the number of digits.

    If it `finds_zero`, it also sets `nonzero` to 1 or 0. Unless it has a rewriter or reads upwards,
    no branch depends on the scalar. If it `expands`, it recodes what `expand` makes of that.
    """
    span, rewriter, downwards = places(recoder), recoder.rewriter, recoder.stride > 0
    # The bytes are in the order in which the taps meet them.
    order = span[::-1] if downwards else span
    source = "expanded" if expands else "value_of_scalar"
    taken = {"source": source, "source_words": -(-recoder.bits // word_bits)}
    parts = [f"static RAM uint8_t places[{len(span)}];\n"]
    if rewriter and rewriter.degree:
        parts.append(_divider(rewriter, order, word_bits, taken))
    else:
        to = "*--to" if downwards else "*to++"
        test = ["nonzero = (word)(any | (word)(0u - any)) >> (WORD_BITS - 1);"] * finds_zero
        parts.append(
            template(
                "recoder_unpack.c",
                first="highest" if downwards else "lowest",
                start=len(span) * downwards,
                below="".join(f"    {to} = 0;\n" for _ in range(-span.start)),
                last_word=(span.stop - 1) // word_bits,
                last_places=(span.stop - 1) % word_bits + 1,
                to=to,
                **taken,
                find_zero="\n".join(indented(test or ["(void)any;"])),
            )
        )
    if rewriter:
        parts.append(_rewriter(rewriter, order))
    return "\n".join([*parts, _machine(recoder, byte, order, expands)])


def _divider(
    rewriter: NafRewriter, order: range, word_bits: int, taken: Mapping[str, object]
) -> str:
    negations = 1 if rewriter.radix.mu > 0 else 2
    return template(
        "recoder_divide.c",
        mu=rewriter.radix.mu,
        wide=2 * word_bits,
        words=max(division_words(rewriter, word_bits)),
        count=len(order),
        end=order.index(0) + 1,
        divisions=rewriter.divisions,
        degree=rewriter.degree,
        fold=max(0, rewriter.divisions - rewriter.degree),
        negations=negations,
        # Not by complementing the words: SDCC 4.2 drops the cast from `sum += (word)~half`.
        ones=f"{negations * ((1 << word_bits) - 1):#x}u",
        sign="+" if rewriter.radix.mu > 0 else "-",
        **taken,
    )


def _rewriter(rewriter: NafRewriter, order: range) -> str:
    assert rewriter.carry_bits <= 8
    parts = "ab" if rewriter.radix.mu else "a"
    corrections = zip(parts, zip(*rewriter.corrections, strict=True), strict=False)
    tables = (_table(f"correction_{part}", (n % 256 for n in each)) for part, each in corrections)
    divide = ["a = half;"]
    if mu := rewriter.radix.mu:
        divide = [f"a = (uint8_t)(b {'+' if mu > 0 else '-'} half);", "b = (uint8_t)(0u - half);"]
    return template(
        "recoder_rewrite.c",
        tables="\n".join(tables),
        width=rewriter.width,
        end=order.index(0) + 1,
        carry=", ".join(f"{part} = 0" for part in parts),
        length=rewriter.length,
        divide="\n".join(indented(divide, 2)),
        correct="\n".join(indented((f"{part} += correction_{part}[code];" for part in parts), 4)),
    )


def _machine(recoder: Recoder, byte: DigitByte, order: range, expands: bool) -> str:
    rows = recoder.transitions
    digits = _table("digit_of", (byte.code(digit) if digit else 0 for digit, _ in rows))
    after = _table("state_after", (state << 1 | (digit is not None) for digit, state in rows))
    inputs = [f"(left == {recoder.closing})"] * bool(recoder.closing)
    inputs += [f"view[{order.index(tap)}]" for tap in reversed(recoder.taps)]
    prepare = [*["expand();"] * expands, "unpack();", *["rewrite();"] * bool(recoder.rewriter)]
    if recoder.stride < 0:
        prepare += [
            "/* The steps end one above the leading one. */",
            f"for (left = {recoder.bits}; !places[left - 1 + {order.index(0)}];)",
            "    if (!--left)",
            "        return 0;",
            "left++;",
        ]
    return template(
        "recoder_machine.c",
        tables=f"{digits}\n{after}",
        state="uint8_t" if recoder.states <= 128 else "uint16_t",
        steps=recoder.steps,
        prepare="\n".join(indented(prepare)),
        look="\n".join(indented((f"row += row + {each};" for each in inputs), 2)),
        stride=abs(recoder.stride),
    )


def _table(name: str, values: Iterable[int]) -> str:
    numbers = list(values)
    kind = "uint8_t" if max(numbers) < 256 else "uint16_t"
    return array(f"ROM {kind} {name}[]", map(str, numbers))
