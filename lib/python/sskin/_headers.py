"""What the C headers declare, as ctypes needs it."""

import ctypes
import re
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

# They are inside an installed package, and at the top of a source tree.
_FOLDERS = (Path(__file__).parent / name for name in ("include", "../../../include/sskin"))
_HEADERS = "".join(
    path.read_text("utf-8") for path in next(filter(Path.is_dir, _FOLDERS)).glob("*.h")
)
_CODE = re.sub(r"/\*.*?\*/", "", _HEADERS, flags=re.DOTALL)

# Each is found by its name without the prefix.
CONSTANTS = {name: int(value) for name, value in re.findall(r"SSKIN_(\w+) = (\d+)", _CODE)} | {
    name: float(value) for name, value in re.findall(r"#define SSKIN_(\w+) (\d+\.\d+)", _CODE)
}
FUNCTIONS = {
    name: (result, parameters.split(",") if parameters != "void" else [])
    for result, name, parameters in re.findall(
        r"SSKIN_API ([\w *]+)sskin_(\w+)\((.*?)\);", _CODE, re.DOTALL
    )
}
_STRUCTS = {name: body for body, name in re.findall(r"struct {([^}]*)} sskin_(\w+);", _CODE)}

_NUMBERS: dict[str, Any] = {
    "double": ctypes.c_double,
    "int": ctypes.c_int,
    "size_t": ctypes.c_size_t,
    "uint64_t": ctypes.c_uint64,
    "unsigned": ctypes.c_uint,
} | dict.fromkeys(re.findall(r"enum {[^}]*} sskin_(\w+);", _CODE), ctypes.c_int)

# Borrowing an array's buffer takes a quarter of the time of asking for its `ctypes`.
borrow: Any = (ctypes.c_char * 0).from_buffer


def type_of(declaration: str) -> tuple[str, int]:
    """The type and the depth of its pointers: "const sskin_take *take" gives ("take", 1)."""
    base = re.findall(r"\w+", re.sub(r"\bconst\b|sskin_", "", declaration))[0]
    return base, declaration.count("*") + declaration.count("[")


@cache
def ctype(base: str, depth: int = 0) -> Any:
    """The type of a result or a field. A handle or a callback is a bare address."""
    if (base, depth) == ("char", 1):
        return ctypes.c_char_p
    if depth > 1 or (depth == 1 and (base in _NUMBERS or base in _STRUCTS)):
        return ctypes.POINTER(ctype(base, depth - 1))
    if depth == 1 or base.endswith("_fn"):
        return ctypes.c_void_p
    if base not in _STRUCTS:
        return None if base == "void" else _NUMBERS[base]

    fields = [
        (name, ctype(*type_of(line)))
        for line in _STRUCTS[base].split(";")
        for name in re.findall(r"(\w+)(?:,|$)", line)
    ]
    return type(base, (ctypes.Structure,), {"_fields_": fields})


class _Numbers:
    """A pointer to numbers takes a C-contiguous array of them, one of ctypes, or None for NULL."""

    def __init__(self, number: Any) -> None:
        own = np.dtype(number)
        self.dtypes = own, np.dtype(own.str.replace("u", "i"))  # users are given signed counts
        self.number = number

    def from_param(self, array: Any) -> Any:
        if array is None:
            return None
        if type(array) is self.number:
            return ctypes.byref(array)

        if array.dtype in self.dtypes:
            try:
                return borrow(array)
            except TypeError:
                if array.flags.c_contiguous:  # then it is only read-only
                    return ctypes.c_void_p(array.ctypes.data)
        raise TypeError(f"expected a contiguous array of {self.dtypes[0]}")


class _Pointers:
    """An array of texts or of handles may be given as a list. NULL is put after its last item."""

    def __init__(self, item: Any) -> None:
        self.item = item
        self.pointer = ctypes.POINTER(item)

    def from_param(self, items: Any) -> Any:
        if isinstance(items, list):
            return (self.item * (len(items) + 1))(*items)
        return self.pointer.from_param(items)


def argument_type(base: str, depth: int) -> Any:
    """What converts an argument of this type."""
    if depth == 1 and base in _NUMBERS:
        return _Numbers(ctype(base))
    if depth == 1 and base in _STRUCTS:
        return ctypes.c_void_p
    if depth > 1:
        return _Pointers(ctype(base, 1) if depth == 2 else ctypes.c_void_p)
    return ctype(base, depth)
