"""Small designs to export, and the tools that read an export."""

import subprocess

import hwsw_explore as hx

ELLIPTIC = 'polynomial = [13, 4, 3, 1, 0]\na = "1"\nb = "1a2b"\n'
GENUS_2 = 'polynomial = [11, 2, 0]\nh = ["0", "1"]\nf = ["2b1", "0", "1", "5c7", "0", "1"]\n'


def small(folder, curve=ELLIPTIC, **knobs):
    """The knobs of a design whose curve file is in `folder`."""
    (folder / "small.toml").write_text(curve)
    return {"curve": str(folder / "small.toml"), "scalar_bits": 7, "digit": 4} | knobs


def export_small(folder, **knobs):
    hx.export(out=folder / "out", **small(folder, **knobs))
    return folder / "out"


def run(folder, *command, fails=False):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    return done.stdout + done.stderr


def icarus(folder, fails=False):
    command = ("iverilog", "-g2001", "-o", "../testbench.vvp", "testbench.v", "coprocessor.v")
    assert run(folder, *command) == ""
    return run(folder, "vvp", "../testbench.vvp", fails=fails)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}
