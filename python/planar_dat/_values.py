"""The caller's single values, as the library takes them. Arrays are in _arrays."""

import operator
import reprlib
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ._library import InputError, ffi, names


def refusal(name: str, value: Any, expected: str) -> InputError:
    shown = f"an array of the shape {list(np.shape(value))}" if getattr(value, "ndim", 0) else reprlib.repr(value)
    return InputError(f"{name} is {shown}, expected {expected}")


def expect(name: str, value: Any, kind: Any, expected: str) -> None:
    if not isinstance(value, kind):
        raise refusal(name, value, expected)


def real(name: str, value: Any) -> float:
    try:
        if not isinstance(value, str | bytes) and not np.iscomplexobj(value) and np.ndim(value) == 0:
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise refusal(name, value, "a number")


def integer(name: str, value: Any, ctype: Any = "int32_t") -> int:
    """One that this type of C can hold."""
    try:
        whole = operator.index(value)
    except TypeError:
        raise refusal(name, value, "an integer") from None
    if int(ffi.cast(ctype, whole)) != whole:
        raise refusal(name, value, "an integer that is not negative" if -(2**31) <= whole < 0 else "a smaller integer")
    return whole


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
        raise refusal(name, value, "True or False")
    return bool(value)


def words(name: str, value: Any) -> list[Any]:
    """A list of names. One name is not: it would be taken letter by letter."""
    if isinstance(value, str | bytes) or not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0:
        raise refusal(name, value, "a list of names")
    return list(value)


def choose(key: str, name: Any, name_of: Callable[[int], Any]) -> int:
    if not isinstance(name, str) or name not in names(name_of):
        raise refusal(key, name, f"one of {', '.join(names(name_of))}")
    return names(name_of).index(name)


def assign(struct: Any, **numbers: Any) -> None:
    """Sets those fields of the struct that it points to."""
    fields = dict(ffi.typeof(struct).item.fields)
    for key, value in numbers.items():
        ctype = fields[key].type
        if ctype.cname in ("float", "double"):
            setattr(struct, key, real(key, value))
        else:
            setattr(struct, key, flag(key, value) if ctype.cname == "_Bool" else integer(key, value, ctype))
