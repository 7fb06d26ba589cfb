"""The library itself: its calls, its failures as exceptions, and its calls back. Each call releases the GIL."""

import itertools
import os
import re
import threading
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from _planar_dat import declarations

Result = TypeVar("Result")

ffi = declarations.ffi
lib = ffi.dlopen(str(Path(declarations.__file__).with_name("libdat_binding.so")))


class Error(Exception):
    """A failure, in the library's words."""


class InputError(Error, ValueError):
    """A bad value, mesh, scene or start."""


class OutOfMemoryError(Error, MemoryError):
    """Out of host or device memory, or past a size limit."""


class DeviceError(Error):
    """There is no GPU, or a CUDA call failed."""


class ContactError(Error):
    """Two primitives touch or cross."""


class NumericError(Error, ArithmeticError):
    """A move is not finite."""


class ConvergenceError(Error):
    """A step could not be solved to the tolerance."""


class SceneWarning(UserWarning):
    """A part of a scene was left out, such as a triangle with no area."""


class StepWarning(UserWarning):
    """The motion is not what was asked for: "vbd" did not converge or capped a speed, or a body lags its script."""


ERRORS: dict[int, type[Error]] = {
    lib.DAT_ERR_ARGUMENT: InputError,
    lib.DAT_ERR_MEMORY: OutOfMemoryError,
    lib.DAT_ERR_DEVICE: DeviceError,
    lib.DAT_ERR_CONTACT: ContactError,
    lib.DAT_ERR_NUMERIC: NumericError,
    lib.DAT_ERR_UNCONVERGED: ConvergenceError,
}


def text(pointer: Any) -> str:
    return os.fsdecode(ffi.string(pointer))


def check(status: int, cause: Callable[[], Any] = lib.dat_last_error) -> None:
    if status != lib.DAT_OK:
        raise ERRORS.get(status, Error)(text(cause()))


def check_binding(status: int) -> None:
    """For the calls of python/native, which keep their own messages."""
    check(status, lib.dat_binding_take_error)


def without_flags(advice: str) -> str:
    """Where dat-run names its flags, a `World` takes the scene's keys."""
    return re.sub(r"--(?:set )?(solver|method)[= ](\w+)", r'\1="\2"', advice).replace("--set to", "the scene's keys to")


def pass_on_warnings(category: type[Warning], stacklevel: int) -> None:
    for line in text(lib.dat_binding_take_warnings()).splitlines():
        warnings.warn(without_flags(line), category, stacklevel=stacklevel + 1)


def names(name_of: Callable[[int], Any]) -> tuple[str, ...]:
    """The choices of an enum, from the call that names each."""
    return tuple(map(text, itertools.takewhile(bool, map(name_of, itertools.count()))))


def new_def(name: str) -> Any:
    """A struct with the library's defaults."""
    struct = ffi.new(f"{name} *")
    getattr(lib, f"{name}_init")(struct, ffi.sizeof(name))
    return struct


def fields_of(struct: Any) -> dict[str, Any]:
    """A struct's numbers and choices, by their names."""
    values: dict[str, Any] = {}
    for key, field in ffi.typeof(struct).fields:
        value = getattr(struct, key)
        if field.type.kind == "array":
            values[key] = np.array(list(value))
        elif field.type.kind == "enum":
            values[key] = text(getattr(lib, f"{field.type.cname}_name")(value))
        elif field.type.kind == "primitive" and key != "size":
            values[key] = value
    return values


def allocated(pointer: Any) -> Any:
    if not pointer:
        raise OutOfMemoryError("out of memory")
    return pointer


class Trap:
    """Carries an exception out through C. A callback that raises returns 1, which makes its caller fail."""

    def __init__(self) -> None:
        self._caught: list[BaseException] = []

    def callback(self, ctype: str, function: Callable[..., int]) -> Any:
        # Unlike a try block, `onerror` also gets an interrupt that comes as the function is entered.
        caught = self._caught
        return ffi.callback(
            ctype, function, 1, lambda _, error, traceback: caught.append(error.with_traceback(traceback))
        )

    def release(self) -> None:
        if self._caught:
            raise self._caught.pop()


class Handle:
    """One of the library's objects, which one thread at a time may use. It is freed with its owner, or by `close`."""

    def __init__(self, pointer: Any, destroy: Callable[[Any], None]) -> None:
        self._pointer = ffi.gc(allocated(pointer), destroy)
        self._lock = threading.RLock()
        self._is_busy = False

    # Not a context manager: an interrupt within one that is written in Python could leave the object busy for good.
    def call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Calls `function` with the object, and then `arguments`."""
        with self._lock:
            if self._is_busy:
                raise Error("it is in the middle of a call, so neither its own method nor a signal handler can use it")
            if self._pointer is None:
                raise InputError("it has been closed")
            try:
                self._is_busy = True
                return function(self._pointer, *arguments)
            finally:
                self._is_busy = False

    def _release(self, pointer: Any) -> None:
        self._pointer = None
        ffi.release(pointer)

    def close(self) -> None:
        with self._lock:
            if self._pointer is not None:
                self.call(self._release)


__version__: str = text(lib.dat_version())
METHODS: tuple[str, ...] = names(lib.dat_method_name)
