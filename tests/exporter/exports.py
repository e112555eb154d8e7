"""Small designs to export, and the tools that read an export."""

import subprocess
import sys

from markdown_it import MarkdownIt
from systemrdl import RDLCompiler, warnings
from systemrdl.messages import MessagePrinter

import hwsw_explore as hx

ELLIPTIC = 'polynomial = [13, 4, 3, 1, 0]\na = "1"\nb = "1a2b"\n'
KOBLITZ = 'polynomial = [17, 3, 0]\na = "1"\nb = "1"\n'
GENUS_2 = 'polynomial = [11, 2, 0]\nh = ["0", "1"]\nf = ["2b1", "0", "1", "5c7", "0", "1"]\n'
_TEXT_TOKENS = {"text", "code_inline", "strong_open", "strong_close"}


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


def table(page, first_heading):
    """The rows of the Markdown table with this first heading, as a reader would see them."""
    rows, found = [], []
    for token in MarkdownIt("commonmark").enable("table").parse(page):
        if token.type == "table_open":
            found.append(rows := [])
        elif token.type == "tr_open":
            rows.append([])
        elif token.type == "inline" and token.level > 3:
            assert {each.type for each in token.children} <= _TEXT_TOKENS
            rows[-1].append("".join(each.content for each in token.children))
    ((headings, *rows),) = (each for each in found if each[0][0] == first_heading)
    return [dict(zip(headings, row, strict=True)) for row in rows]


def elaborate(*files):
    """The last address map of these SystemRDL files. Any warning is an error."""

    class Strict(MessagePrinter):
        def print_message(self, severity, text, src_ref):
            raise AssertionError(text)

    # Some registers have no reset, and the file must not claim one.
    flags = warnings.ALL & ~warnings.MISSING_RESET
    compiler = RDLCompiler(message_printer=Strict(), warning_flags=flags)
    for file in files:
        compiler.compile_file(str(file))
    return compiler.elaborate().top


def fusesoc(folder, *arguments, fails=False):
    """What FuseSoC prints, with `folder` as its only library."""
    config = folder.parent / "fusesoc.conf"
    config.write_text(f"[main]\ncache_root = {folder.parent / 'cache'}\n")
    command = (sys.executable, "-m", "fusesoc.main", "--config", config, "--cores-root", ".")
    return run(folder, *command, *arguments, fails=fails)
