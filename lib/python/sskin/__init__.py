"""Smarticle collectives, after Savoie et al., Science Robotics 4, eaax4316 (2019).

Units are SI, with angles in radians. A lost sample is NaN.
"""

from ._analysis import (
    Drift,
    TrackReport,
    area_fraction,
    drift,
    hull_area,
    kept_rows,
    moving_mean,
    temperature,
    time_step,
    track_report,
    unwrap,
)
from ._arena import Arena, ModelInputs, Simulation, SimulationState
from ._clusters import Clusters, adjusted_rand_index, count_transitions, hdbscan
from ._columns import Columns
from ._drift_table import DriftTable, read_drift_table
from ._dynamics import Dynamics, HeldOut
from ._errors import (
    DataWarning,
    Error,
    FileError,
    InputError,
    NoSolutionError,
    NotBuiltError,
    NotIdentifiableError,
    NumericError,
    OutOfMemoryError,
    UnknownNameError,
)
from ._fit import Fit, Solution, fit
from ._gait import Gait, Playback
from ._handle import Parameter
from ._inactivity import Patterns, gini, inactive_time, lorenz, patterns
from ._library import __version__ as __version__
from ._library import parts, progress, vector_path
from ._model import Model, Prediction
from ._msd import MSD, Exponent, ensemble_msd, msd
from ._observables import observe_delay, observe_paper, observe_polynomial, observe_steering
from ._piston import Nudge
from ._plan import fastest_backward, ring_masses, sensitivity, trials_needed
from ._reader import read_take
from ._segment import Segmentation, Segmenter, cross_validate, koopman_windows
from ._steer import Controller, Plant, Runs, observe_control
from ._take import Take

__all__ = [
    "MSD",
    "Arena",
    "Clusters",
    "Columns",
    "Controller",
    "DataWarning",
    "Drift",
    "DriftTable",
    "Dynamics",
    "Error",
    "Exponent",
    "FileError",
    "Fit",
    "Gait",
    "HeldOut",
    "InputError",
    "Model",
    "ModelInputs",
    "NoSolutionError",
    "NotBuiltError",
    "NotIdentifiableError",
    "Nudge",
    "NumericError",
    "OutOfMemoryError",
    "Parameter",
    "Patterns",
    "Plant",
    "Playback",
    "Prediction",
    "Runs",
    "Segmentation",
    "Segmenter",
    "Simulation",
    "SimulationState",
    "Solution",
    "Take",
    "TrackReport",
    "UnknownNameError",
    "adjusted_rand_index",
    "area_fraction",
    "count_transitions",
    "cross_validate",
    "drift",
    "ensemble_msd",
    "fastest_backward",
    "fit",
    "gini",
    "hdbscan",
    "hull_area",
    "inactive_time",
    "kept_rows",
    "koopman_windows",
    "lorenz",
    "moving_mean",
    "msd",
    "observe_control",
    "observe_delay",
    "observe_paper",
    "observe_polynomial",
    "observe_steering",
    "parts",
    "patterns",
    "progress",
    "read_drift_table",
    "read_take",
    "ring_masses",
    "sensitivity",
    "temperature",
    "time_step",
    "track_report",
    "trials_needed",
    "unwrap",
    "vector_path",
]
