"""Operation counts of the built-in formulae, under the names of the published metrics."""

from hwsw_explore.algorithms.catalog import load_formulas
from hwsw_explore.algorithms.formula_set import Role
from hwsw_explore.ir.graph import Kind, Parameter

_OPERATION_NAMES = {"add": "Addition", "dbl": "Doubling", "convert": "Conversion"}


def count(formulas: str, metric: str, addition: Role, by_constants: bool = True) -> int:
    """The count for a metric such as dbl_n_mul. `by_constants` includes products by h and f."""
    operation, kind = metric.split("_n_")
    role = {"add": addition, "dbl": Role.DOUBLE, "convert": Role.TO_AFFINE}[operation]
    ops = [op for op in load_formulas(formulas).by_role[role].block.ops if op.kind == kind]
    if kind == Kind.MUL and not by_constants:
        ops = [op for op in ops if not any(isinstance(each, Parameter) for each in op.operands)]
    return len(ops)


def operation_name(metric: str) -> str:
    return _OPERATION_NAMES[metric.partition("_")[0]]
