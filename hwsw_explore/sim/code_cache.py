"""A cache of machine code, by which the designs of a sweep share what they have in common.

The key is a segment's whole body, from which alone its code is made. It is neither a name nor a
hash, so a segment that differs in one gate cannot be given another's code.
"""

import marshal
from collections.abc import Sequence
from ctypes import CFUNCTYPE, c_uint64, c_void_p
from itertools import count
from typing import NamedTuple

from hwsw_explore.interrupts import interruptible
from hwsw_explore.sim.lowering import LOOP, LOOP_NAME, lower
from hwsw_explore.sim.native import NativeCode
from hwsw_explore.sim.segments import Statement

_LOOP_TYPE = CFUNCTYPE(c_uint64, c_void_p, c_void_p, c_void_p, c_uint64, c_uint64)

# A cache's size is taken as its keys, about 0.1 MB for a B-163 design, and the pages that LLVM
# allocates for each module, however small.
_MAX_BYTES = 8 << 20
_MODULE_BYTES = 8 << 10
# Later versions mark repeated objects, so that equal bodies could give different bytes.
_MARSHAL_VERSION = 2


class CompiledFunction(NamedTuple):
    """A segment's machine code, and the number of LLVM instructions that it was made from."""

    address: int
    instructions: int


class CodeCache:
    """The functions compiled at one level of optimisation, and the `loop` that calls them."""

    def __init__(self, codegen_level: int) -> None:
        self._code = NativeCode(codegen_level)
        self._functions: dict[bytes, CompiledFunction] = {}
        self._numbers = count()
        self.size_bytes = 0
        (address,) = interruptible(lambda: self._code.compile(LOOP, [LOOP_NAME]))
        self.loop = _LOOP_TYPE(address)

    def functions(self, bodies: Sequence[list[Statement]]) -> list[CompiledFunction]:
        """The function for each body. Those that are new are compiled together."""
        keys = [marshal.dumps(body, _MARSHAL_VERSION) for body in bodies]
        pairs = zip(keys, bodies, strict=True)
        if new := {key: body for key, body in pairs if key not in self._functions}:
            self.size_bytes += _MODULE_BYTES + sum(map(len, new))
            names = [f"segment{next(self._numbers)}" for _ in new]
            texts = list(map(lower, names, new.values()))
            addresses = interruptible(lambda: self._code.compile("".join(texts), names))
            for key, address, text in zip(new, addresses, texts, strict=True):
                self._functions[key] = CompiledFunction(address, text.count("\n"))
        return [self._functions[key] for key in keys]


_caches: dict[int, CodeCache] = {}


def code_cache(codegen_level: int) -> CodeCache:
    """The process's cache. LLVM cannot free single functions, so a full cache is replaced whole."""
    if codegen_level not in _caches or _caches[codegen_level].size_bytes > _MAX_BYTES:
        _caches[codegen_level] = CodeCache(codegen_level)
    return _caches[codegen_level]


def clear_code_caches() -> None:
    """Forget all code, as in a new process. Simulators that exist keep theirs."""
    _caches.clear()
