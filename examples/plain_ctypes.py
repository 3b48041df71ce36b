"""Call the C library through ctypes alone, with no package and no NumPy.

Give the path of the shared library, unless it is installed where the system looks.
"""

import sys
from ctypes import CDLL, byref, c_char_p, c_double, c_size_t, c_void_p
from ctypes.util import find_library

path = sys.argv[1] if len(sys.argv) > 1 else find_library("sskin")
if path is None:
    sys.exit("libsskin is not installed; give the path of the shared library")
library = CDLL(path)
library.sskin_last_error.restype = c_char_p


def check(status: int) -> None:
    """Turn a status into an exception."""
    if status != 0:
        raise RuntimeError(library.sskin_last_error().decode())


model = c_void_p()
check(library.sskin_model_new(byref(model)))
try:
    # ctypes takes a bare number for an int, so a double or a size must be wrapped.
    check(library.sskin_model_set(model, b"contact_fraction", c_double(0.9)))

    ratios = (c_double * 3)(0.3, 1.0, 3.5)
    drifts = (c_double * 3)()
    check(library.sskin_model_predict(model, ratios, c_size_t(3), None, None, drifts, None, None))
finally:
    library.sskin_model_free(model)

for ratio, drift in zip(ratios, drifts, strict=True):
    print(f"ratio {ratio}: drift {1e3 * drift:.3f} mm/s")
