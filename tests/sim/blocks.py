"""Small circuits for the simulators' tests."""

from contextlib import contextmanager

import pyrtl

from hwsw_explore.netlist.tags import TaggedBlock


@contextmanager
def new_block():
    block = TaggedBlock()
    with pyrtl.set_working_block(block, no_sanity_check=True):
        yield block


def output(name, value):
    port = pyrtl.Output(len(value), name)
    port <<= value


def replace_net(block, net, **changes):
    """Change one net, and leave it in its component."""
    changed = net._replace(**changes)
    block.logic.remove(net)
    block.add_net(changed)
    if net in block.component_of:
        block.component_of[changed] = block.component_of.pop(net)


def counter():
    """`count` starts at 2 and grows by `stride` each cycle; `hit` is `count == target`."""
    with new_block() as block:
        register = pyrtl.Register(20, reset_value=2)
        register.next <<= register + pyrtl.Input(4, "stride")
        output("count", register)
        output("hit", register == pyrtl.Input(20, "target"))
    return block
