"""Eight hidden states at a time, whatever the processor's registers hold.

A fixed number keeps the order of every sum, and so every result, the same on all of them.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ..alignment.vector import Vector

LANES = 8
_STATES = Vector(types.float64, LANES)
_IR = ir.VectorType(ir.DoubleType(), LANES)


def _shuffle(builder: Any, value: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(value, value, ir.VectorType(ir.IntType(32), LANES)(lanes))


@intrinsic
def load(typer: Any, array: Any, start: Any) -> Any:
    """The states from flat index `start` of a contiguous array. Bounds are not checked."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        return builder.load(builder.bitcast(builder.gep(data, args[1:]), _IR.as_pointer()), align=8)

    return _STATES(array, types.intp), generate


@intrinsic
def splat(typer: Any, number: Any) -> Any:
    """One number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_IR(None), args[0], ir.IntType(32)(0))
        return _shuffle(builder, first, [0] * LANES)

    return _STATES(types.float64), generate


@intrinsic
def total(typer: Any, vector: Any) -> Any:
    """The sum of the lanes."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = args[0]
        for half in (4, 2, 1):
            value = builder.fadd(value, _shuffle(builder, value, [i ^ half for i in range(LANES)]))
        return builder.extract_element(value, ir.IntType(32)(0))

    return types.float64(_STATES), generate
