import pickle
from dataclasses import replace

import pytest

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.compile.host_program import Command, Compute, Either, RepeatSteps, Send, Wait
from hwsw_explore.errors import DesignError
from hwsw_explore.host.driver import drive
from hwsw_explore.host.profile import NO_HOST, builtin_profile_name, load_profile, profile_names
from hwsw_explore.host.timeline import steps_timeline
from hwsw_explore.machine.machine import Bus
from tests.support.hosts import built, outcome_of, predicted

PONTOW = """\
clock_mhz = 25
bus = "apb"
bus_width = 32
bus_cycles = 4

[cycles]
mul = 11480
sqr = 836
add = 169
send = { per_bus_word = 12.67 }
receive = { per_bus_word = 12.67 }
command = 4
digit = 70
"""


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "host.toml"
        path.write_text(text)
        return str(path)

    return save


def cost(design, *steps):
    resolved = design.resolved
    return steps_timeline(design.system, resolved.profile, resolved.curve.field, steps).total


def test_built_in_profiles():
    names = ("none", "arm7tdmi", "avr", "8051", "picorv32")
    assert set(names) <= set(profile_names())
    assert [(each.cpu, each.clock_mhz, each.bus) for each in map(load_profile, names)] == [
        (None, None, Bus("apb", 32, 2)),
        ("arm7tdmi", 25, Bus("apb", 32, 4)),
        ("avr", 12, Bus("ports", 8, 2)),
        ("8051", 12, Bus("ports", 8, 12)),
        ("picorv32", 50, Bus("axi-lite", 32, 3)),
    ]
    assert load_profile("None") == NO_HOST
    assert builtin_profile_name("ARM7-TDMI") == "arm7tdmi"
    assert builtin_profile_name("avr.toml") is None


def test_a_profile_is_a_value_that_holds_the_files_contents(saved):
    path = saved(PONTOW)
    first = load_profile(path)
    assert first.name == path
    assert {first, pickle.loads(pickle.dumps(first))} == {load_profile(path)}
    assert load_profile(saved(PONTOW.replace("836", "837"))) != first


def test_plain_numbers_express_pontows_host(saved):
    host = saved(PONTOW)
    design = built(curve="ec-167", host=host, partition="multiplier")
    routines = [cost(design, Compute(name, 0, ())) for name in ("mul", "sqr", "add", "copy")]
    assert routines == [11480, 836, 169, 169]
    assert cost(design, Send("in1", 0)) == 100
    assert design.resolved.profile.digit_cycles(design.system) == 70
    assert cost(built(curve="ec-167", host=host, partition="field"), Command("command", 1)) == 8


def test_rates_follow_the_field_and_are_rounded_once(saved):
    rates = "{ fixed = 0.5, per_word = 10, per_word_squared = 100, per_word_and_term = 1000 }"
    profile = load_profile(saved("word_bits = 8\n" + PONTOW.replace("11480", rates)))
    product = Compute("mul", 0, (0, 0))
    assert profile.cycles(product, None, BinaryField((9, 1, 0))) == 1 + 20 + 400 + 6000
    assert profile.cycles(product, None, BinaryField((8, 4, 3, 1, 0))) == 1 + 10 + 100 + 5000


def test_a_rate_for_several_words_spares_a_single_one(saved):
    text = PONTOW.replace("169", "{ fixed = 1, several_words = 20 }")
    profile = load_profile(saved("word_bits = 8\n" + text))
    fields = BinaryField((8, 4, 3, 1, 0)), BinaryField((9, 1, 0))
    assert [profile.cycles(Compute("add", 0, (0, 0)), None, each) for each in fields] == [1, 21]


def test_a_prime_field_has_costs_of_its_own_but_for_copying(saved):
    text = PONTOW + "prime_add = 7\nprime_sub = 9\n"
    text += "prime_mul = { per_word = 1, per_round = 10, per_word_and_round = 100 }\n"
    profile, field = load_profile(saved("word_bits = 8\n" + text)), PrimeField(257)
    routines = ("add", "sub", "reduce", "copy", "mul", "sqr")
    cycles = [profile.cycles(Compute(name, 0, ()), None, field) for name in routines]
    assert cycles == [7, 9, 7, 169, 2 + 40 + 800, 2 + 40 + 800]


@pytest.mark.parametrize(("partition", "once"), [("group", 500), ("full", 30)])
def test_a_multiplication_pays_once_for_its_kind_of_loop(saved, partition, once):
    def total(text):
        return predicted(built(curve="ec-167", host=saved(text), partition=partition), 27).total

    assert total(PONTOW + "host_loop = 500\ncore_loop = 30\n") == total(PONTOW) + once


def test_control_costs(saved):
    host = saved(PONTOW + "block = 1000\nselect = 200\nrepeat = 10\nbranch = 3\n")
    design = built(curve="ec-167", host=host, partition="field", method="binary")
    either = Either(Wait(1), Wait(1))
    assert cost(design) == 0
    assert cost(design, either, either) == 1000 + 200 + 2
    assert cost(design, RepeatSteps(3, (Wait(1),))) == 1000 + 3 * 11
    assert design.resolved.profile.digit_cycles(design.system) == 73


def test_recoding_is_charged_where_the_host_does_it(saved):
    rates = "recoder = 7\nunpack = 1000\nrecode = 100\ntap = 10\n"
    knobs = {"curve": "ec-167", "host": saved(PONTOW + rates), "scalar_bits": 9}

    def extra(**more):
        plain, given = (built(recoding=each, **knobs, **more) for each in ("hardware", "host"))
        return predicted(plain, 27).total - predicted(given, 27).total

    # The ladder's ten steps each see one place. The comb's three see four places, up to the 8th.
    assert extra(partition="group") == 7 + 10 * 1000 + 10 * (100 + 10)
    assert extra(partition="group", method="comb", window_bits=4) == 7 + 9 * 1000 + 3 * (100 + 40)


def test_the_costs_of_a_flow_and_its_table(saved):
    def total(rates, partition="group", method="window"):
        knobs = {"method": method, "window_bits": 3, "scalar_bits": 13, "partition": partition}
        return predicted(built(curve="ec-167", host=saved(PONTOW + rates), **knobs), 27).total

    def count(cost, **knobs):
        return total(f"{cost} = 2\n", **knobs) - total(f"{cost} = 1\n", **knobs)

    # Three entries are computed. Each of four digits doubles three times, and looks up x and y.
    assert [count(cost) for cost in ("call", "round", "entry")] == [3, 4 * 3, 4]
    fetches = ("fetch", "fetch_constant")
    assert [count(cost, partition="software") for cost in fetches] == [8, 0]
    assert [count(cost, partition="software", method="comb") for cost in fetches] == [0, 8]


def test_a_file_without_the_costs_of_methods_gets_them_from_its_others(saved):
    costs = load_profile(saved(PONTOW + "block = 5\n")).costs
    names = ("fetch", "fetch_constant", "entry", "call", "round", "recode", "unpack", "divide")
    assert [getattr(costs, name).at() for name in names] == [169, 169, 4, 5, 70, 169, 85, 338]


def test_an_8051_pauses_in_whole_machine_cycles():
    design = built(curve="B-163", host="8051", partition="multiplier")
    assert [cost(design, Wait(n)) - cost(design, Wait(12)) for n in (1, 13, 24)] == [0, 12, 12]
    faster = built(curve="B-163", host="8051", partition="multiplier", bus_cycles=2)
    assert cost(faster, Send("in1", 0)) == cost(design, Send("in1", 0))


@pytest.mark.parametrize("host", ["arm7tdmi", "8051"])
@pytest.mark.parametrize("partition", ["software", "multiplier", "field", "group", "full"])
def test_the_driver_spends_what_the_timeline_says(host, partition):
    method = {"method": "naf"} if host == "8051" else {"method": "naf", "window_bits": 3}
    design = built(curve="sect113r1", host=host, partition=partition, **method)
    curve, outcome = design.resolved.curve, outcome_of(design, 27, drive)
    assert outcome.outputs == curve.multiply(27, curve.base)
    assert outcome.cycles == predicted(design, 27).total
    free = replace(design, resolved=replace(design.resolved, profile=NO_HOST))
    assert outcome_of(free, 27, drive).cycles < outcome.cycles


@pytest.mark.parametrize(
    ("line", "old", "new", "message"),
    [
        (1, "clock_mhz", "clock", "unknown key 'clock'. Did you mean 'clock_mhz'?"),
        (None, "bus_cycles = 4", "", "missing key: bus_cycles"),
        (1, "= 25", "= nan", "clock_mhz must be a number from 0.001 to 1,000,000, not nan"),
        (2, '"apb"', '"axi"', "unknown bus 'axi'. Accepted: apb, axi-lite, ports"),
        (3, "= 32", "= true", "bus_width must be a whole number from 1 to 2048, not True"),
        (4, "cycles = 4", "cycles = 1", "bus_cycles must be a whole number from 2 to 1024, not 1"),
        (2, "bus =", 'cpu = "z80"\nbus =', "unknown cpu 'z80'. Accepted: arm7tdmi, avr, 8051"),
        (2, "bus =", "wait_states = 1\nbus =", "wait_states is only for firmware with cpu"),
        (6, "[cycles]", "[[cycles]]", "cycles must be a table, under the line [cycles]"),
        (7, "mul =", "mult =", "unknown cost 'mult'. Did you mean 'mul'?"),
        (6, "sqr = 836\nadd = 169", "", "missing costs: sqr, add"),
        (8, "836", "-1", "sqr must be a number from 0 to 10,000,000,000, not -1"),
        (10, "12.67", '"fast"', "send.per_bus_word must be a number from 0"),
        (13, "70", "{ per_word = 1 }", "unknown rate of digit 'per_word'. Accepted: fixed"),
    ],
)
def test_bad_files(saved, line, old, new, message):
    path = saved(PONTOW.replace(old, new))
    with pytest.raises(DesignError) as error:
        load_profile(path)
    place = f"{path}, line {line}" if line else path
    assert str(error.value).startswith(f"{place}: {message}")


def test_unknown_names_and_missing_files(tmp_path):
    with pytest.raises(DesignError, match=r"Did you mean 'arm7tdmi'\? .* or a profile file"):
        load_profile("arm7")
    with pytest.raises(DesignError, match=r"cannot read .*absent\.toml"):
        load_profile(str(tmp_path / "absent.toml"))
