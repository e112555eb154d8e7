"""Signing and verifying by ECDSA, as in FIPS 186-5, section 6.4."""

from dataclasses import replace
from functools import partial

from hwsw_explore.algebra.curve import CurveForm, Element
from hwsw_explore.algebra.prime_field import is_prime
from hwsw_explore.algorithms.formula_set import Point, Role
from hwsw_explore.algorithms.methods.arithmetic import Arithmetic, assign, read
from hwsw_explore.algorithms.methods.base import Output
from hwsw_explore.algorithms.methods.complete_ending import chord_or_tangent, complete_formula
from hwsw_explore.algorithms.methods.table import EntryForm
from hwsw_explore.algorithms.point_validation import has_subgroup_test, with_validation
from hwsw_explore.algorithms.recoding.expansion import Expansion
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.flow import Call, Flow, block_names
from hwsw_explore.ir.graph import INVALID, ONE, Block, Input, Kind, Literal, Op, Origin, Value
from hwsw_explore.ir.passes.dead_code import remove_dead_state
from hwsw_explore.ir.program import Program
from hwsw_explore.knobs import Knobs
from hwsw_explore.protocols.base import Arguments, CurveOperation
from hwsw_explore.protocols.modulo_order import OrderBuilder
from hwsw_explore.protocols.multiplication import check_protocol, group_law, is_point

WRONG_SIGNATURE = "the signature is wrong"
ZERO_SIGNATURE = "r or s is 0, so the signature needs another nonce"


def digest_number(digest: bytes, order: int) -> int:
    """The number in a digest's leftmost bits, as many as the order has.

    >>> digest_number(bytes([0xAB, 0xCD]), order=0x7F1) == 0xABCD >> 5
    True
    """
    return int.from_bytes(digest) >> max(0, 8 * len(digest) - order.bit_length())


class _Ecdsa(CurveOperation):
    computes_scalars = True

    @classmethod
    def check(cls, knobs: Knobs) -> None:
        check_protocol(knobs, takes_point="point" in cls.takes)
        subject, curve = f"operation={knobs['operation']}", knobs["curve"]
        if curve.form is CurveForm.MONTGOMERY:
            raise InfeasibleError(
                f"{subject} is not defined for {curve.form.text}. operation=ecdh works"
            )
        if curve.order < 5 or not is_prime(curve.order):
            raise InfeasibleError(
                f"{subject} needs a base whose order is a prime from 5 up, and that of {curve.name}"
                " is not"
            )
        if knobs["scalar_bits"] != (bits := curve.order.bit_length()):
            raise InfeasibleError(
                f"{subject} multiplies by numbers modulo the order. scalar_bits={bits} works"
            )

    @property
    def order(self) -> int:
        return self.curve.order or 0

    def expansion(self, bits: int, blinding: int, fixed_base: bool) -> Expansion:
        return Expansion(bits, random_bits=blinding, modulus=self.order)

    def _assembled(
        self,
        product: Program,
        inputs: tuple[str, ...],
        flow: Flow,
        blocks: list[Block],
        epilogue: Block,
    ) -> Program:
        """The program of these blocks and the product's."""
        by_name = {block.name: block for block in (*product.body, *blocks)}
        modular = [block for block in (*blocks, epilogue) if block.on_integers]
        program = replace(
            product,
            inputs=(*inputs, *product.random_inputs),
            outputs=tuple(dict(epilogue.outputs)),
            prologue=Block("start"),
            body=tuple(by_name[name] for name in dict.fromkeys(block_names(flow))),
            flow=flow,
            epilogue=epilogue,
            aliases=(),
            order=self.order,
            integers=frozenset().union(*(each.reads() | each.writes() for each in modular)),
        )
        return remove_dead_state(program)


class Signing(_Ecdsa):
    """(r, s) from a key, a digest and a nonce. The key and the nonce must be from 1 to n - 1."""

    takes = ("scalar", "digest", "nonce")
    output = Output.X

    def program(self, product: Program, arithmetic: Arithmetic) -> Program:
        checks = OrderBuilder("check")
        key, nonce = (checks.in_range(Input(name)) for name in ("key", "nonce"))
        checks.emit(Kind.SCALAR, nonce)

        begin, result = Builder(), Builder()
        base = assign(arithmetic.base, tuple(map(Literal, self.curve.base)))
        begun = base | begin.inline(product.prologue, base)
        ended = result.inline(product.epilogue, {})
        x = ended.get(product.outputs[0], Input(product.outputs[0]))
        blocks = [
            checks.finish("load_scalar", {"key": key, "nonce": nonce}),
            arithmetic.simplify(begin.finish("begin", begun)),
            result.finish("result", {"x": x}),
        ]

        sign = OrderBuilder("sign")
        r, digest = sign.residue(Input("x")), sign.residue(Input("digest"))
        total = sign.emit(Kind.ORDER_MAC, r, Input("key"), digest)
        s = sign.times(sign.emit(Kind.ORDER_INV, Input("nonce")), total)
        for part in (r, s):
            sign.refuse_zero(part, ZERO_SIGNATURE)
        flow = ("load_scalar", "begin", *product.flow, "result")
        epilogue = sign.finish("finish", {"r": r, "s": s})
        return self._assembled(product, ("key", "digest", "nonce"), flow, blocks, epilogue)

    def integers(self, scalar: int, arguments: Arguments) -> dict[str, int]:
        return {"key": scalar, "digest": arguments.digest, "nonce": arguments.nonce}

    def scalars(self, scalar: int, arguments: Arguments) -> tuple[int, ...]:
        return (arguments.nonce % self.order or 1,)

    def reference(self, scalar: int, point: Element, arguments: Arguments) -> tuple[int, ...]:
        n, nonce = self.order, arguments.nonce
        if not (0 < scalar < n and 0 < nonce < n):
            return ()
        r = group_law(self.curve, nonce, self.curve.base)[0] % n
        s = pow(nonce, -1, n) * (arguments.digest + r * scalar) % n
        return (r, s) if r and s else ()


class Verification(_Ecdsa):
    """Whether (r, s) signs a digest under a public key. The result is a 1, and else there is none.

    So a core that never ran, or was reset, shows no acceptance.
    """

    takes = ("point", "digest", "signature")
    output = Output.AFFINE

    @property
    def _multiplies_by_order(self) -> bool:
        """Whether the key's subgroup takes a multiplication of its own to test."""
        return self.validation and self.curve.cofactor != 1 and not has_subgroup_test(self.curve)

    def program(self, product: Program, arithmetic: Arithmetic) -> Program:
        load = OrderBuilder("multiply")
        load.emit(Kind.SCALAR, Input("multiplier"))
        routine = ("load_scalar", "begin", *product.flow, "result")
        blocks = [
            load.finish("load_scalar", {}),
            replace(product.prologue, name="begin"),
            replace(product.epilogue, name="result"),
        ]

        scalars, second = OrderBuilder("scalars"), OrderBuilder("scalars")
        r, s = (scalars.in_range(Input(f"signature_{name}")) for name in "rs")
        inverse = scalars.emit(Kind.ORDER_INV, s)
        u1, u2 = scalars.times(inverse, Input("digest")), scalars.times(inverse, r)
        counts = second.is_zero(second.is_zero(Input("digest")))
        first_multiple, multiple = ("A_x", "A_y"), read(product.outputs)
        base = assign(arithmetic.base, tuple(map(Literal, self.curve.base)))
        steps: list[Block | None] = [
            *(self._subgroup_steps(arithmetic, multiple) if self._multiplies_by_order else ()),
            scalars.finish("scalars", {"multiplier": u2, "digest": u1}),
            None,
            Builder().finish("take_base", assign(first_multiple, multiple) | base),
            second.finish(
                "take_u1", {"multiplier": second.or_one(Input("digest")), "has_u1": counts}
            ),
            None,
            arithmetic.simplify(_x_of_sum(arithmetic, read(first_multiple), multiple)),
        ]
        flow = tuple(step.name if step else Call("multiply", routine) for step in steps)

        compare = OrderBuilder("compare")
        same = compare.equals(compare.residue(Input("x")), Input("signature_r"))
        compare.test(same, WRONG_SIGNATURE)
        inputs = (*arithmetic.base, "digest", "signature_r", "signature_s")
        blocks += filter(None, steps)
        epilogue = compare.finish("finish", {"verified": same})
        program = self._assembled(product, inputs, flow, blocks, epilogue)
        if not self.validation:
            return program
        return with_validation(program, arithmetic, subgroup=has_subgroup_test(self.curve))

    def _subgroup_steps(self, arithmetic: Arithmetic, multiple: Point) -> list[Block | None]:
        """The test that n - 1 times the key is its negative. None stands for the multiplication."""
        kept, builder = ("W_x", "W_y"), Builder(Origin(target="validate"))
        negative = EntryForm(arithmetic).negated(builder, read(kept))
        for found, wanted in zip(multiple, negative, strict=True):
            builder.test(builder.emit(arithmetic.subtraction, found, wanted), INVALID)
        order = OrderBuilder("validate")
        less_one = order.emit(Kind.XOR, Literal(self.order), ONE)
        return [
            Builder().finish("keep_key", assign(kept, read(arithmetic.base))),
            order.finish("take_order", {"multiplier": less_one}),
            None,
            builder.finish("test_subgroup", assign(arithmetic.base, read(kept))),
        ]

    def integers(self, scalar: int, arguments: Arguments) -> dict[str, int]:
        r, s = arguments.signature
        return {"digest": arguments.digest, "signature_r": r, "signature_s": s}

    def scalars(self, scalar: int, arguments: Arguments) -> tuple[int, ...]:
        n = self.order
        r, s = (each % n or 1 for each in arguments.signature)
        u1, u2 = (each * pow(s, -1, n) % n for each in (arguments.digest, r))
        return (*[n - 1] * self._multiplies_by_order, u2, u1 or 1)

    def reference(self, scalar: int, point: Element, arguments: Arguments) -> tuple[int, ...]:
        curve, n, (r, s) = self.curve, self.order, arguments.signature
        if not (0 < r < n and 0 < s < n and is_point(curve, point)):
            return ()
        if self.validation and curve.cofactor != 1 and group_law(curve, n, point):
            return ()
        u1, u2 = (each * pow(s, -1, n) % n for each in (arguments.digest, r))
        total = curve.add(group_law(curve, u1, curve.base), group_law(curve, u2, point))
        return (1,) if total and total[0] % n == r else ()


def _x_of_sum(arithmetic: Arithmetic, first: Point, second: Point) -> Block:
    """The block for the x of two affine points' sum. The second counts only if u1 is not 0."""
    builder, counts = Builder(Origin(target="sum")), Input("has_u1")
    add, mul = partial(builder.emit, Kind.ADD), partial(builder.emit, Kind.MUL)

    def if_it_counts(value: Value, otherwise: Value) -> Value:
        return add(mul(counts, builder.emit(arithmetic.subtraction, value, otherwise)), otherwise)

    if arithmetic.curve.form is CurveForm.BINARY:
        x, _, finite = chord_or_tangent(builder, first, second)
        builder.test(if_it_counts(finite, ONE), WRONG_SIGNATURE)
        return builder.finish("sum", {"x": if_it_counts(x, first[0])})
    or_identity = mul(counts, second[0]), if_it_counts(second[1], ONE), counts
    x, _, z = complete_formula(builder, Role.MIXED_ADD, or_identity, first)
    inverse = builder.append(Op(Kind.INV, (z,), builder.origin, guard=WRONG_SIGNATURE))
    return builder.finish("sum", {"x": mul(x, inverse)})
