"""Plausible permutations of a formula's heading, for diagnosing names in the wrong order."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations, product

from hwsw_explore.algorithms.draft import Points
from hwsw_explore.algorithms.formula_set import SIGNATURES, Form, Formula, FormulaSet, affine_names

Names = tuple[str, ...]


def reorderings(formulas: FormulaSet, formula: Formula) -> Iterator[Formula]:
    """The formula under each other heading that is plausible, the one matched by name first."""
    takes, returns = SIGNATURES[formula.role]
    sides = product(
        _orders(formulas, formula.arguments, takes), _orders(formulas, formula.results, returns)
    )
    for arguments, results in sides:
        if (arguments, results) != (formula.arguments, formula.results):
            yield replace(formula, arguments=arguments, results=results)


def _orders(formulas: FormulaSet, points: Points, forms: tuple[Form, ...]) -> list[Points]:
    declared = {Form.OWN: formulas.coordinates, Form.AFFINE: affine_names(formulas.genus)}
    found = [
        order
        for moved in permutations(points)
        if list(map(len, moved)) == list(map(len, points))
        for order in zip(
            *(
                _within_a_point(names, declared[form], formulas.genus)
                for names, form in zip(moved, forms, strict=True)
            ),
            strict=True,
        )
    ]
    return list(dict.fromkeys(found))


def _within_a_point(names: Names, declared: Names, genus: int) -> list[Names]:
    # Names such as Z1, X1, Y1 or u21, u20 sort as the coordinates do that they are named after.
    by_name = dict(zip(sorted(declared, key=str.lower), sorted(names, key=str.lower), strict=True))
    u, v, rest = names[:genus], names[genus : 2 * genus], names[2 * genus :]
    high_first = (*u[::-1], *v[::-1], *rest)
    return [tuple(map(by_name.__getitem__, declared)), names, high_first, names[::-1]]
