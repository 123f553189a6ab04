"""The scope in which a kernel is built."""

from collections.abc import Sequence
from typing import Self, Unpack

from strop._dtype import TypeLike, as_type, float32
from strop._kernel import Kernel
from strop._native import language as native
from strop._options import Options
from strop._place import as_name, error, placed
from strop._recording import Recording
from strop._tensor import Scalar, Tensor, tensor_handle


class Builder:
    """Records a kernel. Inside its `with`, the language's calls on this thread add to it.

        with strop.Builder() as k:
            A = strop.placeholder([strop.var("n")])
            B = strop.compute(A.shape, lambda i: A[i] + 1)
        add_one = k.function("add_one", [A, B])

    A call or a block that raises adds nothing to the kernel.
    """

    def __init__(self, dtype: TypeLike = float32) -> None:
        """`dtype` is that of the placeholders, scalars and lists of numbers that name no other."""
        self._recording = Recording(native.Builder(as_type(dtype)))

    def __enter__(self) -> Self:
        self._recording.begin()
        return self

    def __exit__(self, *_: object) -> None:
        self._recording.end()

    def function(
        self, name: str, arguments: Sequence[Tensor | Scalar], **options: Unpack[Options]
    ) -> Kernel:
        """The kernel so far, with these parameters, and the options of `strop.define`.

        It does what the parameters' values need, and nothing else. Building may go on.
        """
        for stray in self._recording.stray_blocks.values():
            raise stray
        if not isinstance(arguments, tuple | list):
            raise error("the arguments must be a list of the kernel's inputs and outputs")
        handles = [
            each._tensor if isinstance(each, Scalar) else tensor_handle(each, "an argument")
            for each in arguments
        ]
        return placed(Kernel, self._recording.builder.function(as_name(name), handles), **options)
