"""The calls that make a kernel's sizes and tensors, and the loops over whole tensors."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, overload

from strop._arrays import is_torch, to_numpy, type_of
from strop._bodies import Body, Results
from strop._dtype import TypeLike, optional_type
from strop._expr import Expr, Operand, operand, operands, plain_number
from strop._kernel import Kernel
from strop._native import Type
from strop._native import language as native
from strop._place import as_name, error, optional_name, placed
from strop._recording import current
from strop._schedule import function_of
from strop._tensor import Local, Scalar, Tensor, tensor_handle

Shape: TypeAlias = Operand | Sequence[Operand]

# Far past the limit of a tensor's rank. It stops at a list that holds itself.
_DEEPEST_LIST = 64


def _tensor(handle: native.Tensor) -> Tensor:
    return Tensor(current(), handle)


def _loop_names(axes: Sequence[str] | None, body: Body) -> list[str]:
    if axes is None:
        return body.parameter_names
    return [as_name(each) for each in (axes if isinstance(axes, tuple | list) else [axes])]


def _is_array(values: object) -> bool:
    return hasattr(values, "__dlpack__")


def _nested_lists(values: object, depth: int = 0) -> object:
    if depth > _DEEPEST_LIST:
        raise error("these lists are nested too deeply")
    if _is_array(values):
        values = placed(to_numpy, values).tolist()
    if isinstance(values, tuple | list | range):
        return [_nested_lists(item, depth + 1) for item in values]
    number = plain_number(values)
    return int(number) if isinstance(number, bool) else number


def _baked(values: object) -> object:
    if not _is_array(values):
        return _nested_lists(values)
    array = placed(to_numpy, values)
    placed(type_of, array, "this array")  # Refuses one of complex numbers, say.
    return array


def _baked_type(values: object, dtype: TypeLike | None) -> Type | None:
    # NumPy has no bfloat16, so such values come widened.
    if dtype is None and is_torch(values):
        return placed(type_of, values, "this tensor")
    return optional_type(dtype)


def var(name: str) -> Expr:
    """A size, which each call takes from the shapes of its arguments. One name is one size."""
    return Expr(current().builder.var(as_name(name)))


def placeholder(shape: Shape, dtype: TypeLike | None = None, *, name: str | None = None) -> Tensor:
    """An input. If the kernel writes it, it is changed in place."""
    builder = current().builder
    return _tensor(builder.placeholder(operands(shape), optional_name(name), optional_type(dtype)))


def scalar(dtype: TypeLike | None = None, *, name: str | None = None) -> Scalar:
    """An input that is a number, and is passed by value."""
    return Scalar(current().builder.scalar(optional_name(name), optional_type(dtype)))


@overload
def compute(
    shape: Shape,
    f: Callable[..., Operand | None],
    dtype: TypeLike | None = None,
    *,
    name: str | None = None,
    axes: Sequence[str] | None = None,
) -> Tensor: ...
@overload
def compute(
    shape: Shape,
    f: Callable[..., Sequence[Operand]],
    dtype: TypeLike | None = None,
    *,
    name: str | None = None,
    axes: Sequence[str] | None = None,
) -> tuple[Tensor, ...]: ...
def compute(
    shape: Shape,
    f: Callable[..., Results],
    dtype: TypeLike | None = None,
    *,
    name: str | None = None,
    axes: Sequence[str] | None = None,
) -> Tensor | tuple[Tensor, ...]:
    """A tensor whose element is `f(*indices)`, of the type that `f` gives unless `dtype` says.

    `f` returns the value or calls `return_`. If it returns a tuple, there is a tensor for each.
    The loops are named by `axes`, or else after the parameters of `f`. In a body, the tensor is
    local to that body.
    """
    extents = operands(shape)
    body = Body(f, len(extents), "the body of this `compute`")
    handles = current().builder.compute(
        extents, body, optional_name(name), optional_type(dtype), _loop_names(axes, body)
    )
    return tuple(map(_tensor, handles)) if body.gave_a_sequence else _tensor(handles[0])


def update(
    tensor: Tensor, f: Callable[..., Operand | None], *, axes: Sequence[str] | None = None
) -> None:
    """Stores `f(*indices)` in each element, in row-major order. `f` sees what is already stored."""
    handle = tensor_handle(tensor, "what `update` stores in")
    body = Body(f, handle.rank(), "the body of this `update`")
    current().builder.update(handle, body, _loop_names(axes, body))


def mutate(domain: Shape, f: Callable[..., None], *, axes: Sequence[str] | None = None) -> None:
    """Runs `f(*indices)` over the domain in row-major order, for the stores that it makes."""
    extents = operands(domain)
    body = Body(f, len(extents), "the body of this `mutate`")
    current().builder.mutate(extents, body, _loop_names(axes, body))


def const_tensor(
    values: object, dtype: TypeLike | None = None, *, name: str | None = None
) -> Tensor:
    """A constant, of an array or nested lists that are baked into the kernel.

    Without `dtype`, an array keeps its type and lists take the builder's.
    """
    held = _baked_type(values, dtype)
    return _tensor(current().builder.const_tensor(_baked(values), optional_name(name), held))


def copy(values: object, dtype: TypeLike | None = None, *, name: str | None = None) -> Tensor:
    """As `const_tensor`, but it can be written, and can also start from a tensor of the kernel."""
    source = values._handle if isinstance(values, Tensor) else _baked(values)
    return _tensor(current().builder.copy(source, optional_name(name), _baked_type(values, dtype)))


def local(value: Operand, dtype: TypeLike | None = None, *, name: str | None = None) -> Local:
    """A variable, of the type of its first value unless `dtype` says."""
    first = Expr(value)
    return Local(compute((), lambda: first, dtype, name="local" if name is None else name))


def apply(kernel: Kernel, *inputs: Operand, name: str | Sequence[str] | None = None) -> Any:
    """The output of another kernel, whose stages join this one's, or a tuple of its several.

    There is an input for each parameter that is read, and one that is also written changes.
    """
    function = function_of(kernel)
    if kernel._bound:
        raise error(f"`{kernel.name}` has bound inputs: apply it unbound, to a `const_tensor`")
    given = [each._handle if isinstance(each, Tensor) else operand(each) for each in inputs]
    names = () if name is None else name if isinstance(name, tuple | list) else [name]
    handles = current().builder.apply(function, given, [as_name(n) for n in names])
    return _tensor(handles[0]) if len(handles) == 1 else tuple(map(_tensor, handles))
