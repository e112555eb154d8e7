"""The operations that are one scalar multiplication: kP itself, and Diffie-Hellman."""

from dataclasses import replace
from functools import lru_cache

from hwsw_explore.algebra import x25519
from hwsw_explore.algebra.curve import Curve, Element
from hwsw_explore.algorithms.methods import method_class
from hwsw_explore.algorithms.methods.arithmetic import Arithmetic
from hwsw_explore.algorithms.methods.base import Output
from hwsw_explore.algorithms.point_validation import has_subgroup_test, with_validation
from hwsw_explore.algorithms.recoding.expansion import Expansion
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.ir.program import Program
from hwsw_explore.knobs import Knobs
from hwsw_explore.protocols.base import Arguments, CurveOperation


@lru_cache(maxsize=64)
def group_law(curve: Curve, scalar: int, point: Element) -> Element:
    """The scalar multiple by the curve's group law. A sweep's designs share it."""
    return curve.multiply(scalar, point)


def is_point(curve: Curve, point: Element) -> bool:
    """Whether these numbers are the coordinates of a point of an elliptic curve."""
    return len(point) == 2 and max(point) < curve.field.size and curve.contains(point)


def check_group(knobs: Knobs, subject: str) -> None:
    """Raise `InfeasibleError` unless the design knows its group and can work on the scalar."""
    curve = knobs["curve"]
    if missing := [key for key in ("order", "cofactor") if not getattr(curve, key)]:
        raise InfeasibleError(
            f"{subject} needs the curve's base, order and cofactor, and {curve.name} has no"
            f" {' and no '.join(missing)}. Give them in a curve file"
        )
    for name, value, works in (
        ("constants", "loadable", "fixed"),
        ("recoding", "host", "hardware"),
    ):
        if knobs[name] == value:
            raise InfeasibleError(
                f"{subject} has the order wired into the core's recoder, which {name}={value}"
                f" rules out. {name}={works} works"
            )


def check_protocol(knobs: Knobs, takes_point: bool) -> None:
    subject, curve = f"operation={knobs['operation']}", knobs["curve"]
    if curve.genus > 1:
        raise InfeasibleError(
            f"{subject} is defined for elliptic curves, and {curve.name} has genus {curve.genus}."
            " operation=kp works"
        )
    check_group(knobs, subject)
    if takes_point and "method" in knobs and method_class(knobs).fixed_base:
        raise InfeasibleError(
            f"{subject} multiplies a public key, and method={knobs['method']} only the base point."
            " method=window works"
        )


class ScalarMultiple(CurveOperation):
    """kP.

    Blinding adds multiples of the base's order if the point is sure to be in its subgroup.
    Otherwise it adds those of the whole group's, which leaves the key modulo the cofactor as it is.
    """

    takes = ("scalar", "point")
    may_turn_down = False

    @classmethod
    def check(cls, knobs: Knobs) -> None:
        """Every design can."""

    @property
    def _tests_subgroup(self) -> bool:
        return self.validation and has_subgroup_test(self.curve)

    def expansion(self, bits: int, blinding: int, fixed_base: bool) -> Expansion:
        if not blinding:
            return Expansion(bits)
        order, cofactor = self.curve.order or 0, self.curve.cofactor or 0
        modulus = order if fixed_base or self._tests_subgroup else order * cofactor
        return Expansion(bits, random_bits=blinding, modulus=modulus)

    def program(self, product: Program, arithmetic: Arithmetic) -> Program:
        if not self.validation:
            return product
        return with_validation(product, arithmetic, subgroup=self.blinded and self._tests_subgroup)

    def reference(self, scalar: int, point: Element, arguments: Arguments) -> tuple[int, ...]:
        return group_law(self.curve, scalar, point)


class DiffieHellman(CurveOperation):
    """The cofactor primitive of NIST SP 800-56A, or on Curve25519 the X25519 of RFC 7748.

    The cofactor, or the clamping, takes any point into the subgroup, and one of small order to the
    identity. X25519 takes an x of the twist too, unless it is blinded: the twist has another order.
    It then validates the x, which also turns down one that is not reduced.
    """

    takes = ("scalar", "point")
    output = Output.X

    @classmethod
    def check(cls, knobs: Knobs) -> None:
        check_protocol(knobs, takes_point=True)
        if x25519.is_its_curve(knobs["curve"]) and knobs.get("method", "ladder") != "ladder":
            raise InfeasibleError(
                f"X25519 has only the x of a point, and method={knobs['method']} needs its y too."
                " method=ladder works"
            )

    @property
    def is_x25519(self) -> bool:
        return x25519.is_its_curve(self.curve)

    def expansion(self, bits: int, blinding: int, fixed_base: bool) -> Expansion:
        order, cofactor = self.curve.order or 0, self.curve.cofactor or 0
        if self.is_x25519:
            return Expansion(bits, 1, blinding, order * cofactor, cofactor.bit_length() - 1)
        return Expansion(bits, cofactor, blinding, order)

    def program(self, product: Program, arithmetic: Arithmetic) -> Program:
        if self.is_x25519 and not product.takes_x_alone:
            raise InfeasibleError(
                f"X25519 has only the x of a point, and {arithmetic.formulas.name!r} read its y."
                " formulas=xz-ladder works"
            )
        if not self.validation or (self.is_x25519 and not self.blinded):
            return product
        if not self.is_x25519:  # a y that the ladder never reads must still be the point's
            others = (name for name in product.inputs if name not in arithmetic.base)
            product = replace(product, inputs=(*arithmetic.base, *others))
        return with_validation(product, arithmetic)

    def decoded(self, coordinates: Element) -> Element:
        if self.is_x25519:  # it ignores the top bit of the last byte
            return (coordinates[0] % (1 << self.curve.field.bits),)
        return coordinates

    def reference(self, scalar: int, point: Element, arguments: Arguments) -> tuple[int, ...]:
        if self.is_x25519:
            (u,) = self.decoded(point)
            if self.blinded and (u >= self.curve.field.size or self.curve.decompress(u, 0) is None):
                return ()
            shared = x25519.multiply(scalar, u)
            return (shared,) if shared else ()
        if not is_point(self.curve, point):
            return ()
        return group_law(self.curve, scalar * (self.curve.cofactor or 0), point)[:1]
