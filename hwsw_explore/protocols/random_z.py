"""Random projective coordinates (Coron 1999), as a transformation of a method's program."""

from dataclasses import replace

from hwsw_explore.algorithms.formula_set import FormulaSet, affine_names, coefficient_names
from hwsw_explore.algorithms.methods.arithmetic import Arithmetic
from hwsw_explore.algorithms.methods.recipe import Recipe
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.expression import emit, emit_power, names_in
from hwsw_explore.ir.flow import around_loop
from hwsw_explore.ir.graph import Input, Kind, Origin, Temp, Value
from hwsw_explore.ir.passes.common_subexpressions import share_subexpressions

RANDOM_Z = "random_z"
_ZERO_FACTOR = "the random factor of the coordinates is 0"


def with_random_z(recipe: Recipe, arithmetic: Arithmetic) -> Recipe:
    """The recipe that scales its running points by a random factor, just before its loop."""
    program, builder = recipe.program, Builder(Origin(target=RANDOM_Z))
    builder.test(Input(RANDOM_Z), _ZERO_FACTOR)
    degrees = coordinate_degrees(arithmetic.formulas)
    scaled = {
        name: builder.emit(Kind.MUL, Input(name), emit_power(builder, Input(RANDOM_Z), degree))
        for point in recipe.running
        for name, degree in zip(point, degrees, strict=True)
        if degree and name in program.state()
    }
    block = arithmetic.simplify(share_subexpressions(builder.finish("randomise", scaled)))
    before = len(around_loop(program.flow)[0])
    changed = replace(
        program,
        inputs=(*program.inputs, RANDOM_Z),
        random_inputs=(RANDOM_Z,),
        body=(*program.body, block),
        flow=(*program.flow[:before], block.name, *program.flow[before:]),
    )
    changed.check()
    return replace(recipe, program=changed)


def coordinate_degrees(formulas: FormulaSet) -> list[int]:
    """The power of a common factor of the denominators by which each coordinate grows.

    Raises `InfeasibleError` unless there is such a factor.
    """
    plain = (*affine_names(formulas.genus), *coefficient_names(formulas.genus, formulas.form))
    fixed = {*plain, *dict(formulas.constants)}
    builder, defined = Builder(), dict[str, Value]()
    for name, meaning in formulas.definitions:
        values = {each.text: defined.get(each.text, Input(each.text)) for each in names_in(meaning)}
        defined[name] = emit(builder, meaning, lambda each, known=values: known[each.text])  # type: ignore[misc]

    of_results: list[int | None] = []

    def degree(value: Value) -> int | None:
        if isinstance(value, Temp):
            return of_results[value.index]
        return int(isinstance(value, Input) and value.name not in fixed)

    for op in builder.ops:
        first, last = degree(op.operands[0]), degree(op.operands[-1])
        if first is None or last is None or (op.kind.is_additive and first != last):
            of_results.append(None)
        else:
            of_results.append(
                first if op.kind.is_additive else -first if op.kind is Kind.INV else first + last
            )
    found = [degree(defined.get(name, Input(name))) for name in formulas.coordinates]
    degrees = [each for each in found if each is not None and each >= 0]
    if len(degrees) < len(found) or not any(degrees):
        raise InfeasibleError(
            f"random_z=true needs projective coordinates that a factor scales, and"
            f" {formulas.name!r} have none. Other formulas work, and so does random_z=false"
        )
    return degrees
