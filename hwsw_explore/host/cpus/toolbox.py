"""The outside programs and libraries that firmware needs."""

import os
import shutil
import subprocess
from collections.abc import Callable
from ctypes.util import find_library
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from hwsw_explore.errors import CheckError, DesignError


class ToolStatus(NamedTuple):
    """`found` is a path or a version, or None if the tool is missing."""

    name: str
    purpose: str
    found: str | None
    install: str


def _package_version(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


class Tool(NamedTuple):
    name: str
    purpose: str
    install: str
    find: Callable[[str], str | None] = shutil.which

    def require(self) -> str:
        if (found := self.find(self.name)) is None:
            raise self.missing()
        return found

    def missing(self) -> DesignError:
        return DesignError(
            f"{self.name}, which {self.purpose}, is not installed. Install it with: {self.install}"
        )


ARM_GCC = Tool("arm-none-eabi-gcc", "builds ARM7 firmware", "apt-get install gcc-arm-none-eabi")
UNICORN = Tool(
    "unicorn", "runs ARM7 firmware", "pip install 'hwsw_explore[firmware]'", _package_version
)
AVR_GCC = Tool("avr-gcc", "builds AVR firmware", "apt-get install gcc-avr avr-libc")
SIMAVR = Tool("simavr", "runs AVR firmware", "apt-get install simavr libsimavr-dev", find_library)
NATIVE_CC = Tool("cc", "builds the link to simavr", "apt-get install gcc libc6-dev")
SDCC = Tool("sdcc", "builds 8051 firmware", "apt-get install sdcc")
UCSIM = Tool("s51", "runs 8051 firmware", "apt-get install sdcc-ucsim")


def tools() -> list[ToolStatus]:
    return [
        ToolStatus(tool.name, tool.purpose, tool.find(tool.name), tool.install)
        for tool in (ARM_GCC, UNICORN, AVR_GCC, SIMAVR, NATIVE_CC, SDCC, UCSIM)
    ]


class ToolError(CheckError):
    """A program ended with an error. The message has what it printed."""


def call(folder: Path, program: str, *arguments: str) -> str:
    """Run a program in `folder`, and return what it prints."""
    try:
        done = subprocess.run(
            [program, *arguments],
            cwd=folder,
            env={**os.environ, "LC_ALL": "C"},  # its messages are matched in English
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
    except OSError as error:
        raise DesignError(f"cannot run {program}: {error.strerror}") from None
    if done.returncode:
        raise ToolError(f"{Path(program).name} failed:\n{(done.stdout + done.stderr)[-2000:]}")
    return done.stdout
