import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.errors import FormulaError
from hwsw_explore.ir.equations import solve
from hwsw_explore.ir.expression import evaluate
from hwsw_explore.ir.graph import Input, Origin
from hwsw_explore.ir.interpreter import run_block
from hwsw_explore.ir.lexer import Cursor, Line
from hwsw_explore.ir.parser import Scope, parse_expression

AES = BinaryField((8, 4, 3, 1, 0))


def block_of(text):
    scope = Scope({name: Input(name) for name in ("x", "y", "x1", "y'")})
    scope.assign(Line("f.txt", 7, text))
    return scope.builder.finish("test", {"r": scope.values.get("r", Input("x"))})


def ops(text):
    return "; ".join(map(str, block_of(text).ops))


def expression(text):
    return parse_expression(Cursor(Line("f.txt", 1, text)), roots=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("r = x + y*x", "mul y, x; add x, %0"),
        ("r = x*y + x*y", "mul x, y; mul x, y; add %0, %1"),
        ("r = x*x*1 + 0", "mul x, x; mul %0, 1; add %1, 0"),
        ("r = x/y", "inv y; mul x, %0"),
        ("r = 1/y", "inv y"),
        ("r = x/y*x", "inv y; mul x, %0; mul %1, x"),
        ("r = x^5", "sqr x; sqr %0; mul %1, x"),
        ("r = x^-2", "sqr x; inv %0"),
        ("r = x^1 + y^0", "add x, 1"),
        ("x = x^2; x = x + y; r = x*x", "sqr x; add %0, y; mul %1, %1"),
    ],
)
def test_operations_are_emitted_as_written(text, expected):
    assert ops(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "r := x1·y'**2 - x",
        "r ← x₁ \N{MULTIPLICATION SIGN} y\N{PRIME}² \N{MINUS SIGN} x;",
        "\tr\N{NO-BREAK SPACE}<- -x1 y\N{RIGHT SINGLE QUOTATION MARK}^(2) ⊕ x",
        "λ = y'^ 2, r = x1(λ) + x",
    ],
)
def test_notations_of_papers_mean_the_same(text):
    assert ops(text) == ops("r = x1*y'^2 + x")


def test_values_match_the_examples_of_fips_197():
    assert run_block(AES, block_of("r = x y"), {"x": 0x57, "y": 0x83}, {}) == {"r": 0xC1}
    for text in ("x⁻¹", "x^254", "1/x"):
        assert run_block(AES, block_of(f"r = {text}"), {"x": 0x53}, {}) == {"r": 0xCA}
        assert evaluate(AES, expression(text), {"x": 0x53}) == 0xCA


def test_each_operation_knows_its_line_and_target():
    origins = [op.origin for op in block_of("t = x*y + x; r = t^2").ops]
    assert origins == [Origin("f.txt", 7, name) for name in "ttr"]


def test_an_error_shows_the_line_and_a_caret():
    with pytest.raises(FormulaError) as raised:
        block_of("r = x +* y")
    assert str(raised.value).splitlines() == [
        "f.txt:7:8: expected a name, 0, 1 or '(', found '*'",
        "    r = x +* y",
        "           ^",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("r = X1", r"7:5: unknown name 'X1'. Did you mean 'x1'\?"),
        ("r = (x + y", "7:11: expected an operator or '\\)', found the end"),
        ("r = 2*x", "7:5: the only numbers in a formula are 0 and 1"),
        ("r = x^y", "a whole number as the exponent"),
        ("r = x^1025", "from -1024 to 1024"),
        ("r = x^0x2", "decimal"),
        ("r = x^2^3", "needs parentheses"),
        ("r = sqrt(x)", "sqrt is for curve constants"),
        ("r = x.real", "7:6: unexpected character '.'"),
        ("r = " + "(" * 33 + "x" + ")" * 33, "at most 32 deep"),
        ("r = x" + " + x" * 1000, "longer than the limit of 4000"),
        ("r = x" + "+x^1023" * 300, "at most 5000 operations"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, message):
    with pytest.raises(FormulaError, match=message):
        block_of(text)


PIECES = [*"xyr01()+-*/^=;, ²⁻'", "sqrt", "**", "12", "0x"]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_gives_a_block_or_a_located_error(text):
    try:
        outcome = block_of(f"r = {text}").name
    except FormulaError as error:
        outcome = str(error)
    assert outcome == "test" or outcome.startswith("f.txt:7:")


@pytest.mark.parametrize("side", ["u", "(u - x)/y", "x/u", "x*y/(u + 1) + y", "(x u)^4"])
def test_a_solved_equation_holds_and_prints_as_it_parses(side):
    values = {"x": 0x57, "y": 0x83, "u": 0x35}
    values["v"] = evaluate(AES, expression(side), values)
    solution = solve(expression("v"), expression(side), "u", roots=True)
    assert evaluate(AES, solution, values | {"u": 0}) == 0x35
    assert expression(str(solution)) == solution


@pytest.mark.parametrize("side", ["u + u^2", "u^3", "x"])
def test_an_equation_without_a_plain_solution_is_refused(side):
    with pytest.raises(FormulaError, match="cannot solve"):
        solve(expression("v"), expression(side), "u", roots=True)
