"""Steering: the controller, and simulated plants to try it on."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ._arena import Arena
from ._columns import mean_and_error
from ._convert import Floats, floats, output, whole
from ._dynamics import Dynamics
from ._errors import InputError
from ._handle import Parameter, Parameterized, Value, handle_of
from ._library import Handle, lib
from ._model import Model
from ._observables import rows
from ._segment import Segmenter
from ._typing import ArrayLike, NDArray

__all__ = ["Controller", "Plant", "Runs", "learn_control", "observe_control"]


_BASELINES = {"oracle": 1, "random": 2}


def observe_control(
    ring_xy: ArrayLike | None, xy: ArrayLike, inactive: ArrayLike, with_flags: bool = False
) -> Floats:
    """The observables that a controller's model is learned from: the ring's last step, and S.

    The recording has a sample for each control period: ring_xy (n, 2) and xy (n, robots, 2) in m,
    and inactive (n, robots), 1 for the robots that hold still until the next sample. If ring_xy is
    None, the robots' centroid stands for it. `with_flags` adds the flags and 1, for a `Segmenter`.
    The first row is NaN, so np.concatenate joins the results for several recordings.
    """
    points = floats("xy", xy, (None, None, 2))
    shape = points.shape[:2]
    ring = None if ring_xy is None else floats("ring_xy", ring_xy, (len(points), 2))
    psi = output("xy", len(points), lib.observe_control_width(shape[1], bool(with_flags)))
    lib.observe_control(
        ring, points, floats("inactive", inactive, shape), *shape, bool(with_flags), psi
    )
    return psi


def learn_control(psi: ArrayLike, segmenter: Segmenter | None = None) -> Dynamics:
    """A controller's model, from `observe_control`: a single operator, or the segmenter's.

    If the effect of the control cannot be told from zero, this raises NotIdentifiableError, which
    says about how much data is needed.
    """
    series = rows("psi", psi)
    learner = None if segmenter is None else handle_of("segmenter", segmenter, Segmenter)
    return Dynamics(lib.learn_control(learner, series, *series.shape))


class Controller(Parameterized, kind="controller"):
    """The greedy decentralised controller, for a goal (x, y) or for waypoints (n, 2), in m.

    `step` remembers the last position and the waypoints reached, so give each collective its own
    controller. Threads that share one take turns. A copy starts the route afresh.
    """

    def __init__(self, route: ArrayLike, **parameters: Value) -> None:
        points = floats("route", route)
        points = floats("route", points, (2,) if points.ndim < 2 else (None, 2))
        self._route = points.tobytes()
        super().__init__(**parameters)

    def _build(self, parameters: dict[str, Value]) -> None:
        super()._build(parameters)
        lib.controller_set_route(self._handle, self.route, len(self.route))
        self._lock = threading.RLock()  # C runs without the GIL, and a step changes the handle

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, Value]]:
        return {"_route": self._route}, self.parameters

    def replace(self, **parameters: Any) -> "Controller":
        """A copy with some parameters changed, or with another route. It starts afresh."""
        route = parameters.pop("route", self.route)
        return Controller(route, **self.parameters | parameters)

    @property
    def route(self) -> Floats:
        """The waypoints (n, 2). The last is the goal."""
        return np.frombuffer(self._route).reshape(-1, 2)

    @property
    def reached(self) -> int:
        """The number of waypoints that the steps so far have reached, the goal among them."""
        with self._lock:
            return int(lib.controller_reached(self._handle))

    def step(
        self, dynamics: Dynamics, ring_xy: ArrayLike | None, xy: ArrayLike
    ) -> NDArray[np.bool_]:
        """Decide one control period, and return True for each robot that is to hold still.

        `dynamics` is from `learn_control`. ring_xy is the ring's centre, or None if that
        is not tracked, and xy is (robots, 2). A robot that is lost (NaN) stays active.
        """
        model = handle_of("dynamics", dynamics, Dynamics)
        ring = None if ring_xy is None else floats("ring_xy", ring_xy, (2,))
        points = floats("xy", xy, (None, 2))
        inactive = np.empty(len(points))
        with self._lock:
            lib.controller_step(self._handle, model, ring, points, len(points), inactive)
        return inactive.astype(np.bool_)

    def __repr__(self) -> str:
        keywords = self._keywords()
        route = self.route.tolist() if len(self.route) <= 8 else f"<{len(self.route)} waypoints>"
        return f"Controller({route}{', ' if keywords else ''}{keywords})"


@dataclass(frozen=True, eq=False, repr=False)
class Runs:
    """Trials of one policy, sampled at the start and after each control period.

    time: (n,), s.
    ring_xy, xy: the ring (trials, n, 2) and the robots (trials, n, robots, 2), m.
    inactive: (trials, n, robots), True for the robots that hold still until the next sample.
    progress: (trials,), the ring's displacement along the direction of the goal, m.
    """

    time: Floats
    ring_xy: Floats
    xy: Floats
    inactive: NDArray[np.bool_]
    progress: Floats

    @property
    def standard_error(self) -> float:
        """The standard error of the mean progress, m; NaN for a single trial."""
        return mean_and_error("progress", self.progress)[1]

    def __repr__(self) -> str:
        progress = f"{self.progress.mean():.4f} ± {self.standard_error:.4f} m"
        return f"<Runs: {len(self.progress)} of {self.time[-1]:g} s, progress {progress}>"


class _OwnRows:
    """`describe`, which on a plant gives only the parameters of its kind."""

    def __get__(self, plant: "Plant | None", kind: type) -> Callable[[], list[Parameter]]:
        def describe() -> list[Parameter]:
            """The table of parameters: name, unit, default, allowed values and meaning."""
            table: list[Parameter] = vars(Parameterized)["describe"].__func__(kind)
            return table if plant is None else table[: lib.plant_parameter_count(plant._handle)]

        return describe


class Plant(Parameterized, kind="plant"):
    """A simulated collective to steer: the nudge process of a `Model`, or an `Arena`.

    That of an arena has only the parameters `period` and `switch_chance`.
    """

    describe: Any = _OwnRows()

    def __init__(self, process: Model | Arena | None = None, **parameters: Value) -> None:
        if not isinstance(process, Model | Arena | None):
            raise InputError(f"process is a {type(process).__name__}; expected a Model or an Arena")
        self._process = Model() if process is None else process
        super().__init__(**parameters)

    def _build(self, parameters: dict[str, Value]) -> None:
        super()._build(parameters)
        use = lib.plant_use_arena if isinstance(self._process, Arena) else lib.plant_use_model
        use(self._handle, self._process._handle)

    @property
    def parameters(self) -> dict[str, Value]:
        """The value of each parameter of this kind of plant. Each is also an attribute."""
        names = list(self._table.rows)[: lib.plant_parameter_count(self._handle)]
        return {name: self._table.get(self._handle, name) for name in names}

    def __getattr__(self, name: str) -> Any:
        if name in self._table.rows and name not in self.parameters:
            raise AttributeError(f"the plant of an arena has no {name}; see its `process`")
        return super().__getattr__(name)

    def replace(self, **parameters: Any) -> "Plant":
        """A copy with some parameters changed, or with another process."""
        process = parameters.pop("process", self._process)
        changed = self.parameters.items() - Plant().parameters.items()
        return Plant(process, **dict(changed) | parameters)

    @property
    def process(self) -> Model | Arena:
        """The model or the arena."""
        return self._process

    def train(
        self,
        duration: float = 12000,
        seed: int = 0,
        threads: int | None = None,
        *,
        segmenter: Segmenter | None = None,
        max_inactive: int = 1,
    ) -> Dynamics:
        """Learn from `duration` (s) of random switching: a single operator, or the segmenter's.

        A pattern lasts only a few periods, so a segmenter needs short windows: window=2, stride=1.
        Training that is too short raises NotIdentifiableError, as in `learn_control`.
        """
        controller = Controller((0, 0), max_inactive=max_inactive)
        learner = None if segmenter is None else handle_of("segmenter", segmenter, Segmenter)
        model = lib.plant_train(self._handle, controller._handle, learner, duration, seed, threads)
        return Dynamics(model)

    def run(
        self,
        policy: Dynamics | Literal["oracle", "random"],
        route: Controller | ArrayLike,
        trials: int = 1,
        seed: int = 0,
        threads: int | None = None,
        first_trial: int = 0,
        *,
        duration: float | None = None,
    ) -> Runs:
        """Steer from the origin toward a goal, along waypoints, or as a `Controller` is set to.

        The policy is a learned model, "oracle" (stop the robot nearest the goal) or "random". A run
        lasts `duration` (s): by default the model's, or 120 s in an arena. A trial depends on the
        seed and its number alone.
        """
        if isinstance(policy, Dynamics):
            chosen: tuple[int, Handle | None] = 0, policy._handle
        elif isinstance(policy, str) and policy in _BASELINES:
            chosen = _BASELINES[policy], None
        else:
            raise InputError(f"policy is {policy!r}; allowed: a Dynamics, 'oracle' or 'random'")
        controller = route if isinstance(route, Controller) else Controller(route)
        if duration is None:
            duration = self._process.duration if isinstance(self._process, Model) else 120
        samples = lib.plant_sample_count(self._handle, duration)
        shape = whole("trials", trials, 1), samples, lib.plant_robot_count(self._handle)
        xy, inactive = output("trials", *shape, 2), output("trials", *shape)
        ring, progress = output("trials", *shape[:2], 2), output("trials", shape[0])
        settings = *chosen, duration, seed, first_trial, shape[0], threads
        lib.plant_run(self._handle, controller._handle, *settings, progress, ring, xy, inactive)
        time = self.period * np.arange(samples)
        return Runs(time, ring, xy, inactive.astype(np.bool_), progress)

    def __repr__(self) -> str:
        keywords = self._keywords()
        process = "" if self._process == Model() else repr(self._process)
        return f"Plant({', '.join(filter(None, (process, keywords)))})"
