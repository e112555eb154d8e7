"""Loop-invariant code motion: work that is the same for every digit moves to the prologue.

A method may negate the base point, so an invariant has two cases, one for each sign. The sign is
the digit's select bit, unless the block negates the base in place. Then the invariant is negated in
place too, by adding the difference between its cases.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable
from dataclasses import replace
from itertools import count

from hwsw_explore.algebra.field import Field
from hwsw_explore.ir.builder import Builder, rewrite, select
from hwsw_explore.ir.graph import (
    IDENTITY,
    INVALID,
    ZERO,
    Block,
    ConstantTable,
    Input,
    Kind,
    Literal,
    Lookup,
    Op,
    Parameter,
    Select,
    Temp,
    Value,
    atoms,
)
from hwsw_explore.ir.passes.common_subexpressions import expression_key
from hwsw_explore.ir.passes.dead_code import remove_dead_code, remove_dead_state
from hwsw_explore.ir.passes.fold import known_result
from hwsw_explore.ir.program import Program

#: An invariant as a value of the prologue, for each sign.
Cases = tuple[Value, ...]
_SIGNS = (0, 1)
# Sums and squarings alone are not worth a register.
_COSTLY = (Kind.MUL, Kind.INV)


def hoist_invariants(program: Program, field: Field) -> Program:
    """The program with the loop's invariant products and inversions in the prologue.

    It gives the same results, and a guard fires for the same inputs. If nothing can be hoisted,
    the answer is `program` itself. Otherwise it has no time steps.
    """
    prologue = _Prologue(program, field)
    loop = [_Invariants(block, prologue) for block in program.loop_blocks]
    if not any(each.costly for each in loop):
        return program
    changed = {each.block.name: each.replaced(prologue.hold) for each in loop}
    # What runs once gets no registers of its own, but may read the loop's.
    *body, epilogue = (
        changed.get(block.name)
        or _Invariants(block, prologue, in_loop=False).replaced(prologue.holders.get)
        for block in program.blocks[1:]
    )
    hoisted = replace(program, prologue=prologue.finish(), body=tuple(body), epilogue=epilogue)
    return remove_dead_state(_without_unread_negations(hoisted))


class _Prologue:
    """The prologue under construction. It computes each value once: equal values are one atom."""

    def __init__(self, program: Program, field: Field) -> None:
        self.field, self.name, self.builder = field, program.prologue.name, Builder()
        self.outputs = self.builder.inline(program.prologue.without_steps(), {})
        self.initial = {name: Input(name) for name in program.inputs} | self.outputs
        #: How many blocks of the loop write each piece of state.
        self.writers = Counter(name for block in program.body for name in block.writes())
        #: The state that has a value throughout the loop.
        self.holders: dict[Value, Value] = {
            value: Input(name) for name, value in self.initial.items() if not self.writers[name]
        }
        self.nonzero = {
            op.operands[0] for op in self.builder.ops if op.guard not in (None, INVALID, IDENTITY)
        }
        self._computed: dict[Hashable, Value] = {}
        for index, op in enumerate(self.builder.ops):
            self._computed.setdefault(expression_key(op), Temp(index))
        taken = set(program.state())
        self._names = (name for n in count() if (name := f"hoisted_{n}") not in taken)

    def compute(self, like: Op, *operands: Value) -> Value:
        """The result of an operation of the kind of `like`, which is added unless it is there.

        It gets no guard, since the loop may never reach the original, as for the scalar 2.
        """
        op = Op(like.kind, operands, like.origin)
        if (known := known_result(self.field, op)) is not None:
            return known
        if (key := expression_key(op)) not in self._computed:
            self._computed[key] = self.builder.append(op)
        return self._computed[key]

    def new_state(self, value: Value) -> Input:
        name = next(self._names)
        self.outputs[name] = value
        return Input(name)

    def hold(self, value: Value) -> Value:
        """The operand by which the loop reads `value`: a constant, or state that holds it."""
        if isinstance(value, Literal | Parameter):
            return value
        if value not in self.holders:
            self.holders[value] = self.new_state(value)
        return self.holders[value]

    def finish(self) -> Block:
        return self.builder.finish(self.name, self.outputs)


class _Invariants:
    """The loop invariants of one block. The `costly` ones need a product or an inversion."""

    def __init__(self, block: Block, prologue: _Prologue, in_loop: bool = True) -> None:
        self.block, self.prologue = block.without_steps(), prologue
        self.cases: dict[Value, Cases] = {}
        self.costly: set[Value] = set()
        for name, result, difference in _negations(block) if in_loop else ():
            step = self._cases_of(difference)
            if step and prologue.writers[name] == 1 and name in prologue.initial:
                first = prologue.initial[name]
                negated = prologue.compute(block.ops[result.index], first, step[0])
                self.cases[result] = first, negated
        self.in_place = bool(self.cases)
        for index, op in enumerate(block.ops):
            operands = list(filter(None, map(self._cases_of, op.operands)))
            if len(operands) == len(op.operands) and (not op.guard or op.kind is Kind.INV):
                each = zip(*operands, strict=True)
                self.cases[Temp(index)] = tuple(prologue.compute(op, *case) for case in each)
                inherits = any(a in self.costly for value in op.operands for a in atoms(value))
                if op.kind in _COSTLY or inherits:
                    self.costly.add(Temp(index))

    def replaced(self, holder: Callable[[Value], Value | None]) -> Block:
        """The block, reading state in place of each costly invariant that has a `holder`."""
        signs_needed: dict[Value, set[int]] = defaultdict(set)
        reads: dict[int, Value] = {}
        follow_sign: set[int] = set()
        only_guards: set[int] = set()

        def need(value: Value, signs: Collection[int]) -> None:
            by_sign = isinstance(value, Select) and not self.in_place
            for sign, atom in enumerate(atoms(value)):
                signs_needed[atom] |= {sign} & {*signs} if by_sign else {*signs}

        for _, value in self.block.outputs:
            need(value, _SIGNS)
        for index, op in reversed(list(enumerate(self.block.ops))):
            signs = signs_needed[Temp(index)]
            if Temp(index) in self.costly:
                cases = [self.cases[Temp(index)][sign] for sign in sorted(signs)]
                if self.in_place and len(set(cases)) > 1:
                    follow_sign.add(index)
                    signs = set()
                elif cases and len(held := [*filter(None, map(holder, cases))]) == len(cases):
                    reads[index], signs = select(held[0], held[-1]), set()
                if op.guard and not signs:
                    only_guards.add(index)
            if op.guard and not (index in only_guards and self._is_nonzero(op.operands[0])):
                signs = set(_SIGNS)
            for operand in op.operands:
                need(operand, signs)

        negated: dict[Cases, tuple[str, Value]] = {}

        def rule(builder: Builder, index: int, op: Op) -> Value:
            if index in only_guards:
                if op.guard and not self._is_nonzero(self.block.ops[index].operands[0]):
                    builder.test(op.operands[0], op.guard)
                op = replace(op, guard=None)
            if index not in follow_sign:
                return reads.get(index) or builder.append(op)
            if (cases := self.cases[Temp(index)]) not in negated:
                state = self.prologue.new_state(cases[0])
                difference = self.prologue.compute(replace(op, kind=Kind.ADD), *cases)
                step = select(ZERO, self.prologue.hold(difference))
                negated[cases] = state.name, builder.emit(Kind.ADD, state, step)
            return negated[cases][1]

        block = rewrite(self.block, rule)
        return remove_dead_code(replace(block, outputs=(*block.outputs, *negated.values())))

    def _cases_of(self, value: Value) -> Cases | None:
        """The value for each sign of the base point, or None if it is not invariant."""
        match value:
            case Temp():
                return self.cases.get(value)
            case Lookup() | ConstantTable():
                return None
            case Input(name) if self.prologue.writers[name] or name not in self.prologue.initial:
                return None
            case Input(name):
                return (self.prologue.initial[name],) * 2
            case Select(if_clear, if_set):
                clear, chosen = self._cases_of(if_clear), self._cases_of(if_set)
                return (clear[0], chosen[1]) if clear and chosen and not self.in_place else None
        return value, value

    def _is_nonzero(self, invariant: Value) -> bool:
        """Whether the invariant is a non-zero constant, or is already guarded in the prologue."""
        return all(
            case in self.prologue.nonzero or (isinstance(case, Literal) and case != ZERO)
            for case in self._cases_of(invariant) or (ZERO,)
        )


def _negations(block: Block) -> list[tuple[str, Temp, Value]]:
    """The block's in-place negations: state += select(0, difference).

    Each is given as the state's name, its new value and the difference.
    """
    found: list[tuple[str, Temp, Value]] = []
    for name, value in block.outputs:
        if isinstance(value, Temp):
            match block.ops[value.index]:
                case Op(Kind.ADD, (old, Select(nothing, difference)), guard=None):
                    if (old, nothing) == (Input(name), ZERO):
                        found.append((name, value, difference))
    return found


def _without_unread_negations(program: Program) -> Program:
    """Stop negating a coordinate that only invariants had read."""
    uses = Counter(atom for block in (*program.body, program.epilogue) for atom in block.uses())

    def trim(block: Block) -> Block:
        own = Counter(block.uses())
        unread = {
            name
            for name, result, _ in _negations(block)
            if uses[Input(name)] == own[result] == 1 and name not in program.outputs
        }
        outputs = tuple(output for output in block.outputs if output[0] not in unread)
        return remove_dead_code(replace(block, outputs=outputs))

    return replace(program, body=tuple(map(trim, program.body)))
