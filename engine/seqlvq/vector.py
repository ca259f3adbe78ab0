"""SIMD values for numba, so that a recursion over many lanes reads like one over numbers.

`load` makes a vector from consecutive array elements; `+ - * /`, `maximum` and the rest act lane
by lane. These are LLVM vector types, which LLVM lowers to AVX-512, AVX2, SSE or NEON.
"""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

_FEATURES = config.CPU_FEATURES
if _FEATURES is None:
    _FEATURES = binding.get_host_cpu_features().flatten()

NARROW_BYTES = 64 if "+avx512bw" in _FEATURES else 32
"""One register: for short dependency chains, where many rows are kept in registers."""

WIDE_BYTES = 128
"""Several registers: their work overlaps, which hides the latency of `exp` and division."""

FIXED_LANES = 8
"""Doubles whatever the registers hold, which keeps the order of a sum the same on all of them."""


class Vector(types.Type):
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype}, {lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def _address(context: Any, builder: Any, signature: Any, args: Any, vector: Vector) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    pointer = context.get_value_type(vector).as_pointer()
    return builder.bitcast(builder.gep(data, [args[1]]), pointer)


def _loader(size: int) -> Any:
    @intrinsic
    def load(typer: Any, array: Any, start: Any) -> Any:
        """The vector at flat index `start` of a contiguous array. Bounds are not checked."""
        vector = Vector(array.dtype, size * 8 // array.dtype.bitwidth)

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.load(_address(context, builder, signature, args, vector), align=1)

        return vector(array, types.intp), generate

    return load


load = _loader(NARROW_BYTES)
load_wide = _loader(WIDE_BYTES)
load_fixed = _loader(8 * FIXED_LANES)


@intrinsic
def zeros(typer: Any, like: Any) -> Any:
    """The vector that `load` would give from an array of zeros of this type."""
    vector = Vector(like.dtype, NARROW_BYTES * 8 // like.dtype.bitwidth)
    return vector(like), lambda context, *_: context.get_value_type(vector)(None)


@intrinsic
def store(typer: Any, array: Any, start: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, signature, args, vector), align=1)

    return types.none(array, types.intp, vector), generate


@intrinsic
def is_zero(typer: Any, vector: Any) -> Any:
    """Whether every lane is 0."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = _compare(builder, vector.dtype, "==", args[0], args[0].type(0))
        bits = builder.bitcast(lanes, ir.IntType(vector.lanes))
        return builder.icmp_signed("==", bits, bits.type(-1))

    return types.boolean(vector), generate


@intrinsic
def if_equal(typer: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """`then` in the lanes where a == b, and `otherwise` in the others."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(_compare(builder, a.dtype, "==", *args[:2]), *args[2:])

    return a(a, a, a, a), generate


@intrinsic
def add_product(typer: Any, totals: Any, start: Any, counts: Any, weights: Any) -> Any:
    """`totals[start + lane] += counts[lane] * weights[lane]`, for whole counts below 2^31."""
    floats, wide = Vector(totals.dtype, counts.lanes), ir.VectorType(ir.IntType(32), counts.lanes)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        total = _address(context, builder, signature, args, floats)
        factors = context.make_array(weights)(context, builder, args[3]).data
        factors = builder.load(builder.bitcast(factors, total.type), align=1)
        product = builder.fmul(builder.sitofp(builder.zext(args[2], wide), factors.type), factors)
        builder.store(builder.fadd(builder.load(total, align=1), product), total, align=1)

    return types.none(totals, types.intp, counts, weights), generate


@intrinsic
def splat(typer: Any, number: Any) -> Any:
    """One double in each of `FIXED_LANES`."""
    vector = Vector(types.float64, FIXED_LANES)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _fill(builder, context.get_value_type(vector), args[0])

    return vector(types.float64), generate


@intrinsic
def total(typer: Any, vector: Any) -> Any:
    """The sum of the lanes of a float vector."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value, lanes = args[0], range(vector.lanes)
        for shift in range(1, vector.lanes.bit_length()):
            partners = (lane ^ vector.lanes >> shift for lane in lanes)
            value = builder.fadd(value, _shuffle(builder, value, value, partners))
        return builder.extract_element(value, ir.IntType(32)(0))

    return vector.dtype(vector), generate


def _shuffle(builder: Any, a: Any, b: Any, order: Iterable[int]) -> Any:
    mask = list(order)
    return builder.shuffle_vector(a, b, ir.VectorType(ir.IntType(32), len(mask))(mask))


def _lanewise(emit: Callable[..., Any]) -> Any:
    """A two-argument intrinsic from `emit(builder, dtype, a, b)`. A number fills every lane."""

    @intrinsic
    def operation(typer: Any, left: Any, right: Any) -> Any:
        vector = left if isinstance(left, Vector) else right

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            kind = context.get_value_type(vector)
            operands = [
                value if given == vector else _fill(builder, kind, value)
                for value, given in zip(args, signature.args, strict=True)
            ]
            return emit(builder, vector.dtype, *operands)

        return vector(*(vector if x == vector else vector.dtype for x in (left, right))), generate

    return operation


def _fill(builder: Any, kind: Any, number: Any) -> Any:
    first = builder.insert_element(kind(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), kind.count)(None))


def _overload(function: Any, for_floats: str, for_integers: str) -> None:
    operation = _lanewise(
        lambda builder, dtype, a, b: getattr(
            builder, for_floats if isinstance(dtype, types.Float) else for_integers
        )(a, b)
    )

    @overload(function)
    def _(a, b):  # type: ignore[no-untyped-def]  # numba wants the lambda's exact signature
        if isinstance(a, Vector) or isinstance(b, Vector):
            return lambda a, b: operation(a, b)
        return None


_overload(operator.add, "fadd", "add")
_overload(operator.sub, "fsub", "sub")
_overload(operator.mul, "fmul", "mul")
_overload(operator.truediv, "fdiv", "udiv")


def _compare(builder: Any, dtype: Any, relation: str, a: Any, b: Any) -> Any:
    if isinstance(dtype, types.Float):
        return builder.fcmp_ordered(relation, a, b)
    return (builder.icmp_signed if dtype.signed else builder.icmp_unsigned)(relation, a, b)


@_lanewise
def maximum(builder: Any, dtype: Any, a: Any, b: Any) -> Any:
    return builder.select(_compare(builder, dtype, ">", a, b), a, b)


@_lanewise
def minimum(builder: Any, dtype: Any, a: Any, b: Any) -> Any:
    return builder.select(_compare(builder, dtype, "<", a, b), a, b)


def lane_floor(dtype: Any) -> int:
    """The value below which `add_floored` never goes in lanes of this NumPy type.

    Processors add 8 and 16 bits with saturation, so there the type's least value is a floor for
    nothing. Wider lanes stop at 0.
    """
    return int(np.iinfo(dtype).min) if np.dtype(dtype).itemsize <= 2 else 0


@_lanewise
def add_floored(builder: Any, dtype: Any, a: Any, b: Any) -> Any:
    """max(a + b, `lane_floor`), for signed lanes."""
    kind = a.type
    if dtype.bitwidth <= 16:
        name, signature = f"llvm.sadd.sat.v{kind.count}i{dtype.bitwidth}", (kind, [kind] * 2)
        add = cgutils.get_or_insert_function(builder.module, ir.FunctionType(*signature), name)
        return builder.call(add, [a, b])
    total = (builder.fadd if isinstance(dtype, types.Float) else builder.add)(a, b)
    return builder.select(_compare(builder, dtype, ">", total, kind(0)), total, kind(0))


@_lanewise
def at_most(builder: Any, dtype: Any, a: Any, b: Any) -> Any:
    """1 in the lanes where a <= b, and 0 in the others."""
    return builder.select(_compare(builder, dtype, "<=", a, b), a.type(1), a.type(0))


@_lanewise
def decay(builder: Any, dtype: Any, x: Any, rate: Any) -> Any:
    """exp(-rate * x) for x >= 0; exactly 0 once that is lost in the rounding of 1.

    LLVM's own exp would call the C library lane by lane. Here exp(y) = 2^n exp(r) with
    |r| <= ln(2) / 2, and exp(r) is its Taylor series.
    """
    kind = x.type
    mantissa, degree = {32: (23, 6), 64: (52, 12)}[dtype.bitwidth]
    integers = ir.VectorType(ir.IntType(dtype.bitwidth), kind.count)
    name = f"llvm.fmuladd.v{kind.count}f{dtype.bitwidth}"
    fused = cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind, [kind] * 3), name)

    power = builder.fmul(x, builder.fmul(rate, kind(-1 / math.log(2))))
    # Adding 1.5 * 2^mantissa rounds to a whole number, which lands in the lowest bits.
    rounder = kind(1.5 * 2.0**mantissa)
    shifted = builder.fadd(power, rounder)
    rest = builder.fsub(power, builder.fsub(shifted, rounder))
    terms = [kind(math.log(2) ** k / math.factorial(k)) for k in range(degree + 1)]
    series = terms.pop()
    while terms:
        series = builder.call(fused, [series, rest, terms.pop()])
    exponent = builder.shl(builder.bitcast(shifted, integers), integers(mantissa))
    value = builder.bitcast(builder.add(builder.bitcast(series, integers), exponent), kind)
    return builder.select(builder.fcmp_ordered(">", power, kind(-mantissa - 8)), value, kind(0))


@intrinsic
def store_columns(typer: Any, table: Any, starts: Any, out: Any, offsets: Any) -> Any:
    """Transpose: `out[to + k * stride + lane] = table[starts[at + lane] + column + k]`.

    `offsets` is (column, at, to, stride), and all indices are flat. k runs over 16 bytes of each
    row, the width within which every processor shuffles cheaply.
    """
    size = 128 // table.dtype.bitwidth
    lanes = size * NARROW_BYTES // 16

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        source, rows, target = (
            context.make_array(signature.args[k])(context, builder, args[k]).data for k in range(3)
        )
        column, at, to, stride = cgutils.unpack_tuple(builder, args[3])
        source, rows = builder.gep(source, [column]), builder.gep(rows, [at])
        index, piece = to.type, context.get_value_type(Vector(table.dtype, size))

        def zipped(a: Any, b: Any, half: int) -> Any:
            order = (k - k % size + half + k % size // 2 + k % 2 * lanes for k in range(lanes))
            return _shuffle(builder, a, b, order)

        vectors = []
        for lane in range(lanes):
            start = builder.gep(source, [builder.load(builder.gep(rows, [index(lane)]))])
            vectors.append(builder.load(builder.bitcast(start, piece.as_pointer()), align=1))
        while len(vectors) > size:
            vectors = [
                _shuffle(builder, a, vectors[k + size], range(2 * a.type.count))
                for k, a in enumerate(vectors)
                if k // size % 2 == 0
            ]
        for _ in range(size.bit_length() - 1):
            pairs = zip(vectors, vectors[size // 2 :], strict=False)
            vectors = [zipped(a, b, half) for a, b in pairs for half in (0, size // 2)]
        for k, vector in enumerate(vectors):
            start = builder.gep(target, [builder.add(to, builder.mul(stride, index(k)))])
            builder.store(vector, builder.bitcast(start, vector.type.as_pointer()), align=1)

    return types.none(table, starts, out, offsets), generate
