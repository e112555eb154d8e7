"""Testing of formulae against the group law, on seeded random inputs."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain

from hwsw_explore.algebra.binary_curve import BinaryCurve
from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.algebra.curve import Curve, CurveForm, Element
from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.prime_curve import PrimeCurve
from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.algorithms.draft import format_points
from hwsw_explore.algorithms.formula_set import (
    LADDER,
    SIGNATURES,
    Form,
    Formula,
    FormulaSet,
    Role,
    affine_names,
    coefficient_names,
    constant_values,
)
from hwsw_explore.algorithms.heading_order import reorderings
from hwsw_explore.errors import DesignError, ExceptionalInputError, FormulaError, InfeasibleError
from hwsw_explore.ir.expression import evaluate
from hwsw_explore.ir.graph import Parameter
from hwsw_explore.ir.interpreter import run_block
from hwsw_explore.ir.passes.guards import guard_inversions

# A wrong formula survives one trial with a probability near 2^-m, so small fields get more
# trials. There most inputs may be exceptional too, and those do not count.
_MIN_TRIALS = 3
_TRIAL_BITS = 96
_ATTEMPTS_PER_TRIAL = 8
_CURVE_ATTEMPTS = 200
_FAMILY_BITS = 16
_SPARE_CURVES = 8
_ELLIPTIC_NAMES = {"a": "f2", "b": "f0"}
_RANDOM_CURVE = "a random curve that meets 'requires'"


class _DisagreementError(FormulaError):
    """A formula gave a wrong result."""


class _NoResultError(FormulaError):
    """A formula met an exceptional case on every input. It is wrong, or the group is tiny."""


@lru_cache(maxsize=256)
def validate(formulas: FormulaSet, curve: Curve) -> None:
    """Raise `FormulaError`, with a counterexample, unless every formula is right on this curve.

    A set that does not claim to hold for the curve is an `InfeasibleError`.
    """
    checker = FormulaChecker(formulas, curve)
    for formula in formulas.formulas:
        checker.check(formula)


@lru_cache(maxsize=256)
def validate_family(formulas: FormulaSet, field: Field) -> None:
    """Validate the set on random curves that meet its `requires`, as loadable constants need."""
    rng = random.Random(0)
    # In a small field one curve may meet an undeclared condition by chance.
    remaining, spare = 1 + _FAMILY_BITS // field.bits, _SPARE_CURVES
    while remaining:
        try:
            validate(formulas, random_family_member(formulas, field, rng))
            remaining -= 1
        except _NoResultError:
            if not spare:
                raise
            spare -= 1


def random_family_member(formulas: FormulaSet, field: Field, rng: random.Random) -> Curve:
    """A random curve that the set claims to hold for."""
    if (formulas.form is CurveForm.BINARY) != (field.characteristic == 2):
        raise InfeasibleError(
            f"the formulas {formulas.name!r} are for {formulas.form.text}, not for {field.label}"
        )
    for _ in range(_CURVE_ATTEMPTS):
        names = coefficient_names(formulas.genus, formulas.form)
        drawn = {name: field.random(rng) for name in names}
        try:
            curve = _curve_with(formulas, field, drawn)
            constant_values(formulas, curve)
        except (DesignError, ZeroDivisionError):
            continue
        return curve
    raise InfeasibleError(
        f"found no curve over {field.label} that the formulas {formulas.name!r} hold for"
    )


def _curve_with(formulas: FormulaSet, field: Field, drawn: dict[str, int]) -> Curve:
    """The curve with the coefficients that the set requires, and otherwise those `drawn`."""
    if isinstance(field, PrimeField):
        drawn |= {name: field.reduce(value) for name, value in formulas.requires}
        drawn |= {name: evaluate(field, value, drawn) for name, value in formulas.relations}
        return PrimeCurve(_RANDOM_CURVE, field, formulas.form, drawn["a"], drawn["b"])
    assert isinstance(field, BinaryField)
    genus = formulas.genus
    if genus == 1:
        drawn |= {"h0": 0, "h1": 1, "f1": 0}
    for name, value in formulas.requires:
        drawn[_ELLIPTIC_NAMES.get(name, name)] = value
    drawn |= {alias: drawn[name] for alias, name in _ELLIPTIC_NAMES.items()}
    for name, relation in formulas.relations:
        drawn[_ELLIPTIC_NAMES.get(name, name)] = evaluate(field, relation, drawn)
    h = tuple(drawn[f"h{index}"] for index in range(genus + 1))
    f = tuple(drawn[f"f{index}"] for index in range(2 * genus + 1))
    return BinaryCurve(_RANDOM_CURVE, field, h, (*f, 1))


def _place(formula: Formula) -> str:
    heading = formula.heading
    return f"{heading.file}:{heading.line}: " if heading.file else ""


class FormulaChecker:
    """A tester of formulae against the group law of one curve."""

    def __init__(self, formulas: FormulaSet, curve: Curve) -> None:
        self.formulas = formulas
        self.curve = curve
        self.constants = constant_values(formulas, curve)
        self.rng = random.Random(0)
        self._denominators = (*formulas.denominators, *formulas.implicit)
        self._pairs: list[tuple[Element, Element]] = []

    def check(self, formula: Formula) -> None:
        """Raise `FormulaError` unless the formula is right.

        If it would be right with the names of its heading in another order, the error says so.
        """
        try:
            self._run_trials(formula)
        except _DisagreementError as error:
            right = next(filter(self._passes, reorderings(self.formulas, formula)), None)
            cause = self._wrong_order(right) if right else error
            raise FormulaError(f"{_place(formula)}{cause}") from None

    def _passes(self, formula: Formula) -> bool:
        try:
            self._run_trials(formula)
        except FormulaError:
            return False
        return True

    def _wrong_order(self, right: Formula) -> str:
        return (
            f"{right.role} of the formulas {self.formulas.name!r} lists its inputs or outputs in "
            f"another order. A point's order is {format_points((self.formulas.coordinates,))}. "
            "It agrees with the group law under the heading\n"
            f"    {right.role} {format_points(right.arguments)} -> {format_points(right.results)}"
        )

    def _run_trials(self, formula: Formula) -> None:
        trials = _MIN_TRIALS + _TRIAL_BITS // self.curve.field.bits
        formula = replace(formula, block=guard_inversions(formula.block, "it inverts zero"))
        passed = 0
        for attempt in range(trials * _ATTEMPTS_PER_TRIAL):
            passed += self._trial(formula, *self._case(formula.role, attempt))
            if passed == trials:
                return
        if not passed:
            zeros = "".join(f" or returns {name} = 0" for name in self._denominators)
            raise _NoResultError(
                f"{_place(formula)}{formula.role} of the formulas {self.formulas.name!r} has no "
                f"result on {self.curve.name}: on every input that was tried it inverts zero"
                f"{zeros}, or the input is outside the generic case"
            )

    def coordinates(self, element: Element, denominators: Sequence[int]) -> tuple[int, ...]:
        """The element in the set's coordinates. `ZeroDivisionError` means that it has none."""
        formulas = self.formulas
        values = self.constants | dict(zip(affine_names(formulas.genus), element, strict=True))
        values |= dict(zip(self._denominators, denominators, strict=True))
        for name, definition in formulas.definitions:
            values[name] = evaluate(self.curve.field, definition, values)
        return tuple(values[name] for name in formulas.coordinates)

    def _case(self, role: Role, attempt: int) -> tuple[list[Element], list[Element]]:
        """The elements that a formula of this role takes, and those that it must return."""
        curve = self.curve
        if attempt == len(self._pairs):  # drawing elements costs most, so the roles share them
            self._pairs.append((curve.random_element(self.rng), curve.random_element(self.rng)))
        p, q = self._pairs[attempt]
        match role:
            case Role.FROM_AFFINE | Role.TO_AFFINE:
                return [p], [p]
            case Role.DOUBLE:
                return [p], [curve.add(p, p)]
            case Role.ADD | Role.MIXED_ADD:
                return [p, q], [curve.add(p, q)]
            case Role.LADDER_START:
                return [p], [p, curve.add(p, p)]
            case Role.LADDER_STEP:
                # The ladder swaps its two points but keeps the base, so either sign must do.
                difference = curve.add(q, curve.negate(p))
                base = curve.negate(difference) if attempt % 2 else difference
                return [p, q, base], [curve.add(p, q), curve.add(q, q)]
            case Role.LADDER_RECOVER:
                return [p, curve.add(p, q), q], [p]

    def _trial(self, formula: Formula, given: list[Element], wanted: list[Element]) -> bool:
        """Try the formula on one input. Raises if it is wrong; False for an exceptional case."""
        if any(len(element) != 2 * self.curve.genus for element in (*given, *wanted)):
            return False
        takes, returns = SIGNATURES[formula.role]
        try:
            shared = self.formulas.shared if formula.role in LADDER else ()
            common = {name: self.curve.field.random(self.rng, True) for name in shared}
            points = map(partial(self._argument, common), takes, given)
            inputs = dict(zip(chain(*formula.arguments), chain(*points), strict=True))
            outputs = run_block(self.curve.field, formula.block, inputs, self.constants)
            # A result may be a number as it was written.
            outputs = {name: self.curve.field.reduce(value) for name, value in outputs.items()}
            expected: dict[str, int] = {}
            for form, names, element in zip(returns, formula.results, wanted, strict=True):
                right = self._result(form, element, [outputs[name] for name in names])
                expected |= zip(names, right, strict=True)
        except (ZeroDivisionError, ExceptionalInputError):
            return False
        if outputs != expected:
            raise _DisagreementError(self._counterexample(formula, inputs, outputs, expected))
        return True

    def _argument(self, common: dict[str, int], form: Form, element: Element) -> tuple[int, ...]:
        """The element as a formula takes it. Denominators that are not `common` are random."""
        if form == Form.AFFINE:
            return element
        scale = [
            common.get(name) or self.curve.field.random(self.rng, True)
            for name in self._denominators
        ]
        return self.coordinates(element, scale)

    def _result(self, form: Form, element: Element, returned: list[int]) -> tuple[int, ...]:
        """What a formula should have returned, given the denominators that it chose."""
        if form == Form.AFFINE:
            return element
        by_name = dict(zip(self.formulas.coordinates, returned, strict=True))
        for name, quotient in self.formulas.implicit.items():
            by_name[name] = evaluate(self.curve.field, quotient, by_name)
        scale = [by_name[name] for name in self._denominators]
        if 0 in scale:
            raise ZeroDivisionError
        return self.coordinates(element, scale)

    def _counterexample(
        self,
        formula: Formula,
        inputs: dict[str, int],
        outputs: dict[str, int],
        expected: dict[str, int],
    ) -> str:
        wrong = [name for name in outputs if outputs[name] != expected[name]]
        used = {atom.name for atom in formula.block.uses() if isinstance(atom, Parameter)}
        constants = {name: value for name, value in self.constants.items() if name in used}
        lines = [
            f"{formula.role} of the formulas {self.formulas.name!r} disagrees with the group law "
            f"in {', '.join(wrong)}, on {self.curve.name}.",
            f"Counterexample, modulo {self.curve.field.modulus_text}:",
            *(f"    {name} = {value:#x}" for name, value in (constants | inputs).items()),
            "gives",
        ]
        for name, value in outputs.items():
            verdict = f", but should be {expected[name]:#x}" if name in wrong else ""
            lines.append(f"    {name} = {value:#x}{verdict}")
        if self.formulas.denominators and Form.OWN in SIGNATURES[formula.role][1]:
            denominators = ", ".join(self.formulas.denominators)
            lines.append(f"The returned {denominators} is taken as right, so it may be the cause.")
        return "\n".join(lines)
