"""Smarticle collectives, after Savoie et al., Science Robotics 4, eaax4316 (2019).

Units are SI, with angles in radians. A lost sample is NaN.
"""

from . import (
    _analysis,
    _arena,
    _calibrate,
    _clusters,
    _columns,
    _design,
    _drift_table,
    _dynamics,
    _errors,
    _fit,
    _forecast,
    _gait,
    _handle,
    _inactivity,
    _library,
    _model,
    _msd,
    _observables,
    _optimize,
    _piston,
    _plan,
    _reader,
    _scenes,
    _segment,
    _steer,
    _take,
    _trial,
)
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

__all__: list[str] = []
__all__ += _analysis.__all__
__all__ += _arena.__all__
__all__ += _calibrate.__all__
__all__ += _clusters.__all__
__all__ += _columns.__all__
__all__ += _design.__all__
__all__ += _drift_table.__all__
__all__ += _dynamics.__all__
__all__ += _errors.__all__
__all__ += _fit.__all__
__all__ += _forecast.__all__
__all__ += _gait.__all__
__all__ += _handle.__all__
__all__ += _inactivity.__all__
__all__ += _library.__all__
__all__ += _model.__all__
__all__ += _msd.__all__
__all__ += _observables.__all__
__all__ += _optimize.__all__
__all__ += _piston.__all__
__all__ += _plan.__all__
__all__ += _reader.__all__
__all__ += _scenes.__all__
__all__ += _segment.__all__
__all__ += _steer.__all__
__all__ += _take.__all__
__all__ += _trial.__all__
