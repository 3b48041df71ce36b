"""The take: times, and the poses of named bodies."""

from collections.abc import Mapping
from ctypes import POINTER, c_char_p, c_double, c_size_t, c_void_p
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._convert import Doubles, FilePath, Floats, encode, file_path, floats
from ._errors import InputError, UnknownNameError
from ._handle import Handle
from ._library import checked, decode, interruptible, listed, plain

__all__ = ["Take"]

_new = checked("take_new", Doubles, c_size_t, c_void_p)
_free = plain("take_free", None, c_void_p)
_add_body = checked("take_add_body", c_void_p, c_char_p, Doubles, Doubles, Doubles, Doubles)
_write = interruptible("take_write", c_void_p, c_char_p)
_add_warning = checked("take_add_warning", c_void_p, c_char_p)
_warning = plain("take_warning", c_char_p, c_void_p, c_size_t)
_frame_count = plain("take_frame_count", c_size_t, c_void_p)
_body_name = plain("take_body_name", c_char_p, c_void_p, c_size_t)
_time = plain("take_time", POINTER(c_double), c_void_p)
_xy, _heading, _inactive, _joints = (
    plain(f"take_{field}", POINTER(c_double), c_void_p, c_size_t)
    for field in ("xy", "heading", "inactive", "joints")
)


class _ByName(dict[str, Floats]):
    def __missing__(self, name: str) -> Floats:
        alike = [known for known in self if known.lower() == str(name).lower()]
        if len(alike) == 1:
            return self[alike[0]]
        present = ", ".join(map(repr, self)) or "none"
        raise UnknownNameError(f"there is no body named {name!r} here; there are: {present}")


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Take:
    """A recording or a simulated run of n frames. A lost sample is NaN.

    time: (n,), rising, in s.
    bodies: for each name (n, 3): x and y in m, heading in rad. Given (n, 2), headings are NaN.
    inactive: for each body that has the flag (n,): 1 where inactive, 0 where active.
    joints: for each body that has them (n, 2): the joint angles in rad.
    warnings: what to know before trusting it, such as that its file was cut short.
    """

    time: Floats
    bodies: dict[str, Floats]
    inactive: dict[str, Floats]
    joints: dict[str, Floats]
    warnings: tuple[str, ...] = ()

    def __init__(
        self,
        time: ArrayLike,
        bodies: Mapping[str, ArrayLike],
        inactive: Mapping[str, ArrayLike] | None = None,
        joints: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        handle = _build(time, bodies, inactive or {}, joints or {})
        vars(self).update(vars(from_handle(handle)))

    def write(self, path: FilePath) -> None:
        """Save as a wide CSV file, which `read_take` reads back. On failure `path` is untouched."""
        _write(to_handle(self), file_path(path))

    def __repr__(self) -> str:
        span = f"{len(self.time)} frames, {self.time[0]:g} to {self.time[-1]:g} s"
        return f"<Take of {span}: {', '.join(self.bodies) or 'no bodies'}>"


def _build(
    time: ArrayLike,
    bodies: Mapping[str, ArrayLike],
    inactive: Mapping[str, ArrayLike],
    joints: Mapping[str, ArrayLike],
) -> Handle:
    for what, given in (("bodies", bodies), ("inactive", inactive), ("joints", joints)):
        if not isinstance(given, Mapping):
            raise InputError(f"{what} is a {type(given).__name__}; it must map names to arrays")
        if strangers := [name for name in given if name not in bodies]:
            raise UnknownNameError(f"{what} names {strangers}; the bodies are {list(bodies)}")
    times = floats("time", time, (None,))
    frames = len(times)
    handle = empty_handle()
    _new(times, frames, handle.out)
    for name, values in bodies.items():
        pose = floats(f"body {name!r}", values, (frames, None))
        if pose.shape[1] not in (2, 3):
            raise InputError(f"body {name!r} has {pose.shape[1]} columns; expected x, y[, heading]")
        _add_body(
            handle,
            encode("a body's name", name),
            pose[:, :2].copy(),
            pose[:, 2].copy() if pose.shape[1] == 3 else None,
            floats(f"inactive[{name!r}]", inactive[name], (frames,)) if name in inactive else None,
            floats(f"joints[{name!r}]", joints[name], (frames, 2)) if name in joints else None,
        )
    return handle


def empty_handle() -> Handle:
    """A handle for C to make a take in: pass its `.out`, then call `from_handle`."""
    return Handle(_free)


def to_handle(take: Take) -> Handle:
    """A copy of `take` in C."""
    if not isinstance(take, Take):
        raise InputError(f"expected a Take, not a {type(take).__name__}")

    handle = _build(take.time, take.bodies, take.inactive, take.joints)
    for text in take.warnings:
        _add_warning(handle, encode("a warning", text))
    return handle


def from_handle(handle: Handle) -> Take:
    """A copy of a take that C holds."""
    frames = _frame_count(handle)

    def view(pointer: Any, *width: int) -> Floats:
        return np.ctypeslib.as_array(pointer, (frames, *width))

    bodies, inactive, joints = _ByName(), _ByName(), _ByName()
    for index, name in enumerate(map(decode, listed(lambda body: _body_name(handle, body)))):
        bodies[name] = np.column_stack([view(_xy(handle, index), 2), view(_heading(handle, index))])
        if flags := _inactive(handle, index):
            inactive[name] = view(flags).copy()
        if angles := _joints(handle, index):
            joints[name] = view(angles, 2).copy()
    warnings = tuple(map(decode, listed(lambda index: _warning(handle, index))))
    take = object.__new__(Take)
    vars(take).update(
        time=view(_time(handle)).copy(),
        bodies=bodies,
        inactive=inactive,
        joints=joints,
        warnings=warnings,
    )
    return take
