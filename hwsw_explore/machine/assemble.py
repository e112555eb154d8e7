"""The machine that a design's knobs ask for."""

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.algebra.residues import Residues
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.files.spelling import spell
from hwsw_explore.ir.graph import Kind
from hwsw_explore.knobs import Count, Hardware, Knobs, OneOf, Redoes, Requirement, Switch, declare
from hwsw_explore.machine.machine import Bus, Machine, assign_pools
from hwsw_explore.machine.timing import Timing, timing_of
from hwsw_explore.units.adder import Adder
from hwsw_explore.units.base import Unit
from hwsw_explore.units.chained import ChainedMultiplier
from hwsw_explore.units.iterative import cycles_for
from hwsw_explore.units.multiplier import by_field
from hwsw_explore.units.order import Comparator, OrderMultiplier
from hwsw_explore.units.plugged import plugin_of
from hwsw_explore.units.prime.adder import ModularAdder
from hwsw_explore.units.prime.products import DspBits
from hwsw_explore.units.registry import adds, make_unit, takes
from hwsw_explore.units.squarer import Squarer

ADDER = "adder"
_HOST_WORD_BITS = 32
# Enough that the multiplier modulo the order seldom sets the clock.
_ORDER_STAGES = 7
#: The machine that a unit needs to stream its operands or to lend registers.
_REGISTER_FILE = {
    "storage": "ram",
    "read_ports": 1,
    "write_ports": 1,
    "multipliers": 1,
    "pipeline": 0,
    "host_port": False,
}

declare("multipliers", "Multipliers", Count(1, 64), 1, after="scalar_weight", part=Hardware.UNITS)
declare(
    "mac",
    "Multipliers do ab + c as one operation",
    Switch(),
    False,
    after="stages",
    part=Hardware.UNITS,
    redoes=Redoes.UNIT,
)
declare(
    "adders",
    "Adders",
    Count(1, 64),
    1,
    after="chain",
    part=Hardware.DATAPATH,
    requires=Requirement(
        "a multiplier_kind that does not add",
        ("multiplier_kind",),
        lambda knobs: not adds(knobs["multiplier_kind"]),
    ),
)
declare(
    "adder_stages",
    "Pipeline depth of an adder in a prime field",
    Count(1, 4),
    2,
    after="adders",
    part=Hardware.DATAPATH,
    requires=Requirement(
        "multiplier_kind=montgomery or solinas",
        ("multiplier_kind",),
        lambda knobs: takes(knobs["multiplier_kind"], "lazy"),
    ),
    redoes=Redoes.UNIT,
)
declare(
    "squarers",
    "Squarers; with 0, multipliers square",
    Count(0, 64),
    by_field(binary=1, prime=0),
    after="adder_stages",
    part=Hardware.DATAPATH,
)
declare(
    "inverters", "Inverters, UMIs aside", Count(0, 64), 0, after="squarers", part=Hardware.UNITS
)
declare("dividers", "Dividers", Count(0, 64), 0, after="inverters", part=Hardware.UNITS)
declare(
    "control",
    "Where words come from; with ram, the host uploads them",
    OneOf(["hardwired", "rom", "ram"]),
    "rom",
    after="max_registers",
    part=Hardware.CONTROL,
    redoes=Redoes.NOTHING,
)


def machine_of(
    knobs: Knobs, field: Field, usual_bus: Bus, dsp: DspBits = None, order: int = 0
) -> Machine:
    """The machine for resolved knobs. Empty ones mean one adder, and hardwired control.

    With an `order`, the program also computes modulo that.
    """
    value_bits = max(field.bits, order.bit_length())
    modulo_order = Residues(PrimeField(order), _whole_words(value_bits)) if order else None
    if knobs["multipliers"] is None:
        return Machine(in_software(field), Timing(()), (), "hardwired", usual_bus, modulo_order)
    # In this order, so that an inversion goes to a UMI only if there is nothing better.
    stock: list[tuple[str, int, Unit]] = [
        (name, count, make_unit(knobs["inverter_kind"], field, name == "divider", **knobs))
        for name, count in (("inverter", knobs["inverters"]), ("divider", knobs["dividers"]))
        if count
    ]
    multiplier = make_unit(knobs["multiplier_kind"], field, dsp=dsp, **knobs)
    if multiplier.reads_in_place and knobs["storage"] == "ram":
        raise InfeasibleError(
            f"multiplier_kind={knobs['multiplier_kind']} reads its operands throughout a product,"
            " which would hold a RAM's ports. storage=registers works"
        )
    if multiplier.streams_operands or multiplier.spares.registers:
        _check_register_file(knobs)
    if plugin_of(multiplier) and Kind.MAC not in multiplier.operations:
        for name in filter(knobs.get, ("mac", "chain")):
            raise InfeasibleError(
                f"{name}=true needs Kind.MAC among the operations of {knobs['multiplier_kind']}."
                f" {name}=false works"
            )
    if knobs["lazy"]:
        _check_lazy(knobs)
    if knobs["chain"]:
        multiplier = ChainedMultiplier(_binary(field, "chain=true", "chain=false"), multiplier)
    stock.append(("multiplier", knobs["multipliers"], multiplier))
    if not adds(knobs["multiplier_kind"]):
        stock.append((ADDER, knobs["adders"] or 1, _adder(field, knobs)))
    if count := knobs["squarers"]:
        stock.append(("squarer", count, Squarer(_binary(field, f"squarers={count}", "squarers=0"))))
    if modulo_order and knobs["order_digit"]:
        prime = modulo_order.field
        digit = min(knobs["order_digit"], prime.bits - 1)
        unit = OrderMultiplier(
            prime, False, digit, prime.bits, _ORDER_STAGES, dsp, value_bits=value_bits
        )
        stock += [("order_multiplier", 1, unit), ("comparator", 1, Comparator(prime, value_bits))]
        modulo_order = unit.representation

    timing = timing_of(knobs, assign_pools(stock, knobs["mac"]))
    units = tuple((name, unit) for name, _, unit in stock)
    bus = Bus(knobs["bus"], knobs["bus_width"], knobs["bus_cycles"])
    control = knobs["control"] or "hardwired"
    return Machine(multiplier.representation, timing, units, control, bus, modulo_order)


def in_software(field: Field) -> Field:
    """The field as C holds it."""
    return Residues(field, software_radix_bits(field)) if isinstance(field, PrimeField) else field


def software_radix_bits(field: Field) -> int:
    """The length of Montgomery's radix in C, which is whole words of any host."""
    return _whole_words(field.bits)


def _whole_words(bits: int) -> int:
    return cycles_for(bits, _HOST_WORD_BITS) * _HOST_WORD_BITS


def _adder(field: Field, knobs: Knobs) -> Unit:
    if isinstance(field, PrimeField):
        return ModularAdder(field, bool(knobs["lazy"]), knobs["adder_stages"] or 1)
    assert isinstance(field, BinaryField)
    return Adder(field)


def _binary(field: Field, asked: str, works: str) -> BinaryField:
    """The field, for hardware that relies on squaring being linear."""
    if not isinstance(field, BinaryField):
        raise InfeasibleError(f"{asked} is for GF(2^m), and the field is prime. {works} works")
    return field


def _check_lazy(knobs: Knobs) -> None:
    """Raise `InfeasibleError` if a host would meet values that are not fully reduced."""
    for name, value in (("partition", "multiplier"), ("host_port", True)):
        if knobs[name] == value:
            raise InfeasibleError(
                f"lazy=true has values a bit longer than the host's, and {name}={spell(value)}"
                " shares them with it. lazy=false works"
            )


def _check_register_file(knobs: Knobs) -> None:
    """Raise `InfeasibleError` unless the multiplier has a single-port RAM to itself."""
    # An empty knob has no effect here, which is as good as off.
    wrong = {name: value for name, value in _REGISTER_FILE.items() if (knobs[name] or 0) != value}
    if not wrong:
        return
    subject = f"multiplier_kind={knobs['multiplier_kind']} works on a single-port register file"
    if knobs["partition"] == "multiplier":
        raise InfeasibleError(f"{subject}, which partition=multiplier does not have")
    needs = " ".join(f"{name}={spell(value)}" for name, value in wrong.items())
    raise InfeasibleError(f"{subject}. It needs {needs}")
