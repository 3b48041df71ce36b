"""NumPy's names of types. `help` would spell its own out, which takes a screen for each."""

from types import GenericAlias
from typing import TYPE_CHECKING

__all__ = ["ArrayLike", "NDArray"]

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
else:
    # A class of the module builtins is shown by its name alone.
    _members = {"__module__": "builtins", "__class_getitem__": classmethod(GenericAlias)}
    ArrayLike, NDArray = (type(name, (), _members) for name in __all__)
