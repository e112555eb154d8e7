import pytest

from hwsw_explore.cost.liberty import evaluate_function, read_cells

A, B, C = 0b11110000, 0b11001100, 0b10101010


@pytest.mark.parametrize(
    ("function", "table"),
    [
        ("A B + C", A & B | C),
        ("A+B*C", A | B & C),
        ("A & B ^ C", A & (B ^ C)),
        ("!A B", ~A & B),
        ("(A | B)'C", ~(A | B) & C),
        ("(!((C A) + (!C B)))", ~(C & A | ~C & B)),
        ("1", ~0),
        ("0", 0),
    ],
)
def test_operators_bind_as_liberty_says(function, table):
    assert evaluate_function(function, {"A": A, "B": B, "C": C}) == table


@pytest.mark.parametrize(
    ("next_state", "follows_d"),
    [("D", "IQ"), ("!D", "IQN"), ("(D')", "IQN"), ("!(D)", "IQN"), ("!E IQ + E D", "IQ")],
)
def test_the_state_that_follows_the_data_pin_comes_first(next_state, follows_d):
    cells = read_cells(f'cell (dff) {{ ff (IQ, IQN) {{ next_state : "{next_state}"; }} }}')
    assert cells["dff"].state[0] == follows_d


def test_cells_are_read_with_quotes_or_without():
    cells = read_cells(
        """library (demo) { wire_load (small) { area : 9; }
        /* cell (old) { area : 1; } */
        cell ("dff") { cell_footprint : "x"; area : "20.5" ; ff ("IQ", "IQ_N") { next_state : "D"; }
            pin ("D") { } pin ("QN") { power_down_function : "!VDD"; function : "IQ_N"; } }
        cell(tie){area:3
            pin(H){function:"1";}} }"""
    )
    assert cells == {"dff": ({"QN": "IQ_N"}, 20.5, ("IQ", "IQ_N")), "tie": ({"H": "1"}, 3, ())}
