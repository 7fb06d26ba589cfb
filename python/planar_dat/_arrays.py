"""The caller's arrays, as the library takes them."""

from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._dlpack import Borrowed, is_on_gpu
from ._library import InputError, ffi


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> tuple[Any, int]: ...


Array: TypeAlias = ArrayLike | SupportsDLPack
Floats: TypeAlias = NDArray[np.float32]
Integers: TypeAlias = NDArray[np.int32]
# From a leg's positions and the displacements that are proposed to its ends, each [V, 3].
Method: TypeAlias = Callable[[Floats, Floats], Array]

Shape: TypeAlias = tuple[int | None, ...]  # None is any length.


def on_host(name: str, array: Any) -> NDArray[Any]:
    try:
        if is_on_gpu(array):
            return Borrowed(name, array).download()
        is_foreign = hasattr(array, "__dlpack__") and not isinstance(array, np.ndarray)
        host: NDArray[Any] = np.from_dlpack(array) if is_foreign else np.asarray(array)
    except InputError:
        raise
    except (ValueError, TypeError, BufferError, RuntimeError) as error:  # The last two are DLPack's.
        raise InputError(f"{name} is not an array: {error}") from None
    if host.dtype.kind not in "iuf":
        raise InputError(f"{name} is {'None' if array is None else f'an array of {host.dtype}'}, expected numbers")
    return host


def check_shape(name: str, shape: tuple[int, ...], expected: Shape) -> None:
    if len(shape) != len(expected) or any(
        length not in (None, own) for own, length in zip(shape, expected, strict=True)
    ):
        words = ", ".join("N" if length is None else str(length) for length in expected)
        raise InputError(f"{name} has the shape {list(shape)}, expected [{words}]")


def floats(name: str, array: Any, *shape: int | None) -> Floats:
    host = on_host(name, array)
    check_shape(name, host.shape, shape)
    with np.errstate(over="ignore"):  # What is not finite is refused later, with its place.
        return np.require(host, np.float32, ["C", "A", "E"])


def integers(name: str, array: Any, least: int, limit: int, *shape: int | None) -> Integers:
    """Each from `least` to under `limit`. None, or an empty list, has no rows."""
    host = on_host(name, [] if array is None else array)
    if host.size == 0 and shape[0] is None:
        return np.zeros([length or 0 for length in shape], np.int32)
    check_shape(name, host.shape, shape)
    if host.dtype.kind == "f":
        raise InputError(f"{name} is an array of {host.dtype}, expected integers")
    for place in np.argwhere((host < least) | (host >= limit))[:1]:
        raise InputError(f"{name}{place.tolist()} is {host[tuple(place)]}, expected {least} to {limit - 1}")
    return np.require(host, np.int32, ["C", "A", "E"])


def pointer(array: NDArray[Any]) -> Any:
    """Keep it, or the array, for as long as C does."""
    return ffi.from_buffer("float[]" if array.dtype == np.float32 else "int32_t[]", array)


def view(address: Any, *shape: int) -> NDArray[Any]:
    """Of the library's memory, so copy whatever is to be kept."""
    item = ffi.typeof(address).item
    dtype = {"float": np.float32, "double": np.float64, "int32_t": np.int32}[item.cname]
    size = int(np.prod(shape)) * ffi.sizeof(item)
    return np.frombuffer(ffi.buffer(address, size), dtype).reshape(shape) if size else np.zeros(shape, dtype)


def ask(method: Method, positions: Any, displacements: Any, count: int) -> Floats:
    """The ends that a caller's method gives. It gets copies, which it may change or keep."""
    ends = method(view(positions, count, 3).copy(), view(displacements, count, 3).copy())
    return floats("what the method returned", ends, count, 3)
