"""Machine code from LLVM IR. This is the only module that imports llvmlite."""

import weakref
from functools import cache

import llvmlite.binding as llvm


class NativeCode:
    """A compiled module, which owns all of its memory."""

    def __init__(self, text: str, codegen_level: int) -> None:
        # The global context would keep every design's constants for the life of the process.
        context = llvm.create_context()
        module = llvm.parse_assembly(text, context)
        machine = _target().create_target_machine(opt=codegen_level, jit=True)
        self._engine = llvm.create_mcjit_compiler(module, machine)
        # The collector alone could free LLVM's objects in the wrong order.
        self.close = weakref.finalize(self, _free, self._engine, context)
        self._engine.finalize_object()

    def address(self, function: str) -> int:
        return int(self._engine.get_function_address(function))


def _free(engine: llvm.ExecutionEngine, context: llvm.ContextRef) -> None:
    engine.close()  # first: its module lives in the context
    context.close()


@cache
def _target() -> llvm.Target:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple())
