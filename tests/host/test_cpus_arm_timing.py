"""The cycles that the hooks add up, against a count from the ARM7TDMI's rules."""

import pytest

from hwsw_explore.host.cpus.arm7tdmi import Arm7tdmi
from hwsw_explore.host.cpus.base import TIMED_FROM
from tests.support.hosts import require_cpu

# Each instruction, then its fetches from program memory and its other cycles, over all its runs.
PROGRAM = [
    ("push {r4, r5, lr}", 1, 3),
    ("ldr r0, =0x12345", 2, 1),  # the literal is in program memory too
    ("ldr r4, =table", 2, 1),
    ("ldr r4, [r4]", 2, 1),
    ("mov r1, #3", 1, 0),
    ("mul r2, r1, r0", 1, 3),  # a multiplier of three bytes
    ("mvn r3, #0", 1, 0),
    ("mla r2, r1, r3, r2", 1, 2),  # all ones stop it after one
    ("umull r4, r5, r1, r3", 1, 5),  # but not when unsigned
    ("mov r2, r2, lsl r1", 1, 1),
    ("1: cmp r1, #2", 3, 0),
    ("ldreq r2, [sp]", 3, 2),  # executed once
    ("strneh r2, [sp]", 3, 2),  # executed twice
    ("subs r1, r1, #1", 3, 0),
    ("bne 1b", 3 + 3 + 1, 0),
    ("bxne lr", 1, 0),
    ("pop {r4, r5, lr}", 1, 4),
    ("bl halt", 3, 0),
]


@pytest.mark.parametrize("wait_states", [0, 2])
def test_counted_program(wait_states, tmp_path):
    require_cpu("arm7tdmi")
    lines = [
        f".global main, {TIMED_FROM}, halt",
        f"main: bl {TIMED_FROM}",
        f"{TIMED_FROM}:",
        *(text for text, _, _ in PROGRAM),
        "nop",
        "halt: b halt",
        ".ltorg",
    ]
    assembly = "\\n".join(lines)
    (tmp_path / "main.c").write_text(f'__asm__("{assembly}");\nconst int table[] = {{7}};\n')
    cpu = Arm7tdmi(tmp_path, wait_states)
    run = cpu.run(cpu.build(), None)
    assert run.cycles == sum(fetches * (1 + wait_states) + rest for _, fetches, rest in PROGRAM)
    assert run.stack_bytes == 12
