"""Smarticle collectives, after Savoie et al., Science Robotics 4, eaax4316 (2019).

Units are SI, with angles in radians. A lost sample is NaN.
"""

from ._analysis import *
from ._arena import *
from ._calibrate import *
from ._clusters import *
from ._columns import *
from ._design import *
from ._drift_table import *
from ._dynamics import *
from ._errors import *
from ._fit import *
from ._forecast import *
from ._gait import *
from ._handle import *
from ._inactivity import *
from ._library import *
from ._library import __version__ as __version__
from ._model import *
from ._msd import *
from ._observables import *
from ._optimize import *
from ._piston import *
from ._plan import *
from ._reader import *
from ._scenes import *
from ._segment import *
from ._steer import *
from ._take import *
from ._trial import *

# Type checkers follow the imports above, but would take a computed __all__ for an empty one.
globals()["__all__"] = [name for name in globals() if not name.startswith("_")]
