"""Straight-line LLVM IR on 64-bit words, simplified as it is written.

LLVM would take integers of any width, but only through its slow instruction selector. Plain `i64`
code stays on the fast one. LLVM's own passes cost more than they save in a short run, so constants
are folded, and repeated and unused instructions dropped, here.
"""

WORD_BITS = 64
ALL_BITS = (1 << WORD_BITS) - 1

Word = tuple[str, int, int]
"""A 64-bit value as (source, shift, mask): an LLVM value, shifted left and then masked.

A negative shift is to the right. Wiring changes only the shift and the mask, so it costs no
instruction until the word is used. Bits that are known to be 0 are clear in the mask. A constant
has no source, and its mask is its value.
"""

ZERO: Word = ("", 0, 0)
ONE: Word = ("", 0, 1)


def constant(value: int) -> Word:
    return "", 0, value


def masked(word: Word, keep: int) -> Word:
    source, shift, mask = word
    mask &= keep
    return (source, shift, mask) if mask else ZERO


def shifted(word: Word, left: int) -> Word:
    """The word shifted left, or right if `left` is negative."""
    source, shift, mask = word
    mask = (mask << left) & ALL_BITS if left >= 0 else mask >> -left
    return (source, shift + left, mask) if source and mask else ("", 0, mask)


class WordCode:
    """One basic block of LLVM instructions. A bit is a word that is 0 or 1."""

    def __init__(self) -> None:
        self._instructions: list[tuple[str, str, tuple[str, ...]]] = []  # name, text, operands
        self._name_of_text: dict[str, str] = {}
        self._possible_bits: dict[str, int] = {}
        self._operands: dict[Word, str] = {}
        self._conditions: dict[Word, str] = {}

    def lines(self) -> list[str]:
        """The instructions in the order of writing, without those that no store depends on."""
        needed = {""}
        lines = []
        for name, text, operands in reversed(self._instructions):
            if name in needed:
                needed.update(operands)
                lines.append(f"{name} = {text}" if name else text)
        return lines[::-1]

    def argument(self, number: int) -> str:
        """The pointer that lies `number` words after `%call`."""
        pointer = self.advance("%call", constant(number))
        return self._value(f"load ptr, ptr {pointer}", (pointer,))

    def advance(self, pointer: str, words: Word) -> str:
        """The pointer that many words further on."""
        if words == ZERO:
            return pointer
        index = self._operand(words)
        return self._value(f"getelementptr i64, ptr {pointer}, i64 {index}", (pointer, index))

    def load(self, array: str, index: int, mask: int) -> Word:
        """The word `array[index]`, which has no bit outside `mask`. Equal loads are merged."""
        pointer = self.advance(array, constant(index))
        return self._word(f"load i64, ptr {pointer}", (pointer,), mask)

    def store(self, array: str, index: int, word: Word) -> None:
        value, pointer = self._operand(word), self.advance(array, constant(index))
        self._instructions.append(("", f"store i64 {value}, ptr {pointer}", (value, pointer)))

    def and_(self, a: Word, b: Word) -> Word:
        if not b[0] or a[:2] == b[:2]:
            return masked(a, b[2])
        if not a[0]:
            return masked(b, a[2])
        return self._binary("and", a, b, a[2] & b[2])

    def or_(self, a: Word, b: Word) -> Word:
        if not a[2]:
            return b
        if not b[2]:
            return a
        if a[:2] == b[:2]:
            return a[0], a[1], a[2] | b[2]
        return self._binary("or", a, b, a[2] | b[2])

    def xor(self, a: Word, b: Word) -> Word:
        if not a[2]:
            return b
        if not b[2]:
            return a
        if a[:2] == b[:2]:
            return ZERO if a == b else (a[0], a[1], a[2] ^ b[2])
        return self._binary("xor", a, b, a[2] | b[2])

    def add(self, a: Word, b: Word) -> Word:
        if not a[2] & b[2]:
            return self.or_(a, b)
        return self._binary("add", a, b, _bits_up_to(a[2] + b[2]))

    def subtract(self, a: Word, b: Word) -> Word:
        return self._binary("sub", a, b, ALL_BITS) if b[2] else a

    def multiply(self, a: Word, b: Word) -> Word:
        return self._binary("mul", a, b, _bits_up_to(a[2] * b[2]))

    def equal(self, a: Word, b: Word) -> Word:
        return ONE if a == b else self._compare("eq", a, b)

    def less(self, a: Word, b: Word) -> Word:
        return self._compare("ult", a, b) if b[2] else ZERO

    def spread(self, bit: Word) -> Word:
        """A word with `bit` in every position."""
        source, shift, mask = bit
        if not source:
            return constant(ALL_BITS * mask)
        # The shift to the right drops the other bits, so they need no mask.
        on_top = self._shift(source, shift + WORD_BITS - 1)
        return self._word(f"ashr i64 {on_top}, {WORD_BITS - 1}", (on_top,), ALL_BITS)

    def select(self, bit: Word, if_set: Word, if_clear: Word) -> Word:
        if if_set == if_clear or bit == ONE:
            return if_set
        if bit == ZERO:
            return if_clear
        if if_clear == ZERO:
            return self.and_(if_set, self.spread(bit))
        condition = self._conditions.get(bit)
        if condition is None:
            value = self._operand(bit)
            condition = self._conditions[bit] = self._value(f"icmp ne i64 {value}, 0", (value,))
        a, b = self._operand(if_set), self._operand(if_clear)
        text = f"select i1 {condition}, i64 {a}, i64 {b}"
        return self._word(text, (condition, a, b), if_set[2] | if_clear[2])

    def _compare(self, relation: str, a: Word, b: Word) -> Word:
        x, y = self._operand(a), self._operand(b)
        condition = self._value(f"icmp {relation} i64 {x}, {y}", (x, y))
        bit = self._word(f"zext i1 {condition} to i64", (condition,), 1)
        self._conditions[bit] = condition
        return bit

    def _binary(self, operation: str, a: Word, b: Word, possible_bits: int) -> Word:
        if not possible_bits:
            return ZERO
        x, y = self._operand(a), self._operand(b)
        return self._word(f"{operation} i64 {x}, {y}", (x, y), possible_bits)

    def _operand(self, word: Word) -> str:
        """A literal or a name for the word's value, after any shift and mask that it needs."""
        operand = self._operands.get(word)
        if operand is None:
            source, shift, mask = word
            if source:
                operand = self._shift(source, shift)
                if mask != shifted(constant(self._possible_bits[source]), shift)[2]:
                    operand = self._value(f"and i64 {operand}, {mask}", (operand,))
            else:
                operand = str(mask)
            self._operands[word] = operand
        return operand

    def _shift(self, source: str, left: int) -> str:
        if not left:
            return source
        return self._value(f"{'shl' if left > 0 else 'lshr'} i64 {source}, {abs(left)}", (source,))

    def _word(self, text: str, operands: tuple[str, ...], possible_bits: int) -> Word:
        name = self._value(text, operands)
        word = name, 0, self._possible_bits.setdefault(name, possible_bits)
        self._operands[word] = name
        return word

    def _value(self, text: str, operands: tuple[str, ...]) -> str:
        name = self._name_of_text.get(text)
        if name is None:
            name = self._name_of_text[text] = f"%v{len(self._instructions)}"
            self._instructions.append((name, text, operands))
        return name


def _bits_up_to(largest: int) -> int:
    return ((1 << largest.bit_length()) - 1) & ALL_BITS
