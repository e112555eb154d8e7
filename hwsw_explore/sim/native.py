"""Machine code from LLVM IR. This is the only module that imports llvmlite."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache

import llvmlite.binding as llvm


class NativeCode:
    """Compiled functions, which stay in memory as long as this object does."""

    def __init__(self, codegen_level: int, for_this_cpu: bool = False) -> None:
        target, features = _target(), ""
        if for_this_cpu:
            with suppress(RuntimeError):  # LLVM cannot ask every system
                features = llvm.get_host_cpu_features().flatten()
        machine = target.create_target_machine(features=features, opt=codegen_level, jit=True)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)

    def compile(self, text: str, names: Iterable[str]) -> list[int]:
        """Add a module of functions, and return the addresses of those named."""
        # The global context would keep every design's constants for the life of the process.
        with llvm.create_context() as context, llvm.parse_assembly(text, context) as module:
            self._engine.add_module(module)
            try:
                self._engine.finalize_object()
                return [int(self._engine.get_function_address(name)) for name in names]
            finally:
                self._engine.remove_module(module)  # its machine code stays


@cache
def _target() -> llvm.Target:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple())
