"""What an arena can do as a whole: scenes, files, measures and animation."""

import io
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _take
from ._columns import Columns
from ._convert import FilePath, encode, file_path, floats, real, thread_count, whole
from ._errors import InputError, warn
from ._executor import using
from ._headers import ctype
from ._library import Handle, decode, lib, listed
from ._optional import optional
from ._take import Take
from ._trial import analyzer_handle
from ._typing import ArrayLike

if TYPE_CHECKING:
    from ._arena import Arena

__all__: list[str] = []  # _arena gives out ModelInputs, where pickles look for it


Markers = Mapping[str, ArrayLike] | None

# Those of sskin-arena --gif.
_FRAME_SECONDS, _USUAL_FRAMES, _MAX_FRAMES, _PIXELS = 0.08, 300, 10_000, 420


@dataclass(frozen=True)
class ModelInputs:
    """What a take shows of the kinetic model's inputs. A mean over nothing is NaN.

    contact_fraction: the share of their time that inactive robots touch the ring.
    half_angle: the mean half-angle that one spans from the ring's centre, in rad.
    nudge_rate: slides of the ring, in 1/s.
    nudge_size: their mean length, in m.
    """

    contact_fraction: float
    half_angle: float
    nudge_rate: float
    nudge_size: float


def _recording(take: Take, settings: dict[str, Any]) -> tuple[Handle, Handle | None]:
    return _take.to_handle(take), analyzer_handle(**settings) if settings else None


def _given(markers: Markers) -> tuple[Any, int]:
    if not isinstance(markers, Mapping | None):
        raise InputError("markers must map a robot's name to its heading, or to (x, y, heading)")

    rows = []
    for robot, offset in (markers or {}).items():
        numbers = floats(f"the marker of {robot}", offset)
        if numbers.ndim == 0:
            numbers = np.array([0, 0, numbers])
        numbers = floats(f"the marker of {robot}", numbers, (3,))
        rows.append(ctype("marker")(encode("a robot's name", robot), *numbers))
    return (ctype("marker") * len(rows))(*rows), len(rows)


def _paint(pictures: list[Columns], labels: list[str]) -> Any:
    """A Pillow image of sskin_arena_draw's polygons, side by side and to one scale."""
    corners = [np.column_stack([picture["x"], -picture["y"]]) for picture in pictures]
    sizes = np.array([np.ptp(each[:4], axis=0) for each in corners])  # of the floors
    size = np.array([sizes[:, 0].sum(), sizes[:, 1].max()])
    scale = _PIXELS * np.sqrt(len(pictures) / size.prod())
    image = optional("PIL.Image").new("P", tuple(np.ceil(scale * size).astype(int)), (255,) * 3)
    pen = optional("PIL.ImageDraw").Draw(image)

    lefts = scale * (np.cumsum(sizes[:, 0]) - sizes[:, 0])
    for picture, points, left, label in zip(pictures, corners, lefts, labels, strict=True):
        starts = np.flatnonzero(np.diff(picture["shape"], prepend=-1))
        shapes = np.split(scale * (points - points[:4].min(axis=0)) + (left, 0), starts[1:])
        for shape, colour in zip(shapes, picture["colour"][starts], strict=True):
            pen.polygon(shape.ravel().tolist(), fill=tuple(int(colour).to_bytes(3, "big")))
        pen.text((left + 8, 6), label, fill=(0, 0, 0))
    return image


class WholeArena:
    """The methods of `Arena` that sskin/scenes.h gives."""

    _handle: Handle

    @staticmethod
    def scenes() -> dict[str, float]:
        """The names of the papers' experiments, each with the length of its trials in s."""
        return {decode(scene[0].name): scene[0].duration for scene in listed(lib.scene_at)}

    @classmethod
    def scene(cls: Any, name: str, base: "Arena | None" = None, **changes: Any) -> "Arena":
        """One of the papers' experiments, with the robots of `base`, and then any other changes."""
        if not isinstance(base, cls | None):
            raise InputError(f"base must be an Arena, not a {type(base).__name__}")

        # The maze's walls stand further apart when they are thicker.
        early = {key: changes[key] for key in changes.keys() & {"wall_thickness"}}
        start = (base or cls()).replace(**early)
        arena: Arena = start._changed(lib.arena_set_scene, encode("name", name)).replace(**changes)
        return arena

    @classmethod
    def load(cls: Any, path: FilePath) -> "Arena":
        """Read an arena file."""
        arena: Arena = cls._from_handle(lib.arena_load(file_path(path)))
        return arena

    def save(self, path: FilePath) -> None:
        """Write every parameter, gait and list to a text file, which the programs take too."""
        lib.arena_save(self._handle, file_path(path))

    def unused(self: Any) -> dict[str, str]:
        """The parameters that have no effect in this arena, each with what it would need."""
        needs = {name: lib.arena_needs(self._handle, name.encode()) for name in self.parameters}
        return {name: decode(text) for name, text in needs.items() if text is not None}

    def takes(
        self: Any,
        duration: float,
        trials: int,
        seed: int = 0,
        threads: int | None = None,
        first_trial: int = 0,
    ) -> Iterator[Take]:
        """The takes of `run_trials` one by one, with only a batch of them in memory."""
        size = lib.arena_batch_size(self._handle, real("duration", duration), thread_count(threads))
        first = whole("first_trial", first_trial)
        end = first + whole("trials", trials)
        for start in range(first, end, size):
            yield from self.run_trials(duration, min(size, end - start), seed, threads, start)

    def measure_trials(
        self,
        duration: float,
        trials: int,
        seed: int = 0,
        threads: int | None = None,
        first_trial: int = 0,
        executor: Executor | None = None,
    ) -> Columns:
        """The columns of sskin-arena, with a row for each trial. No takes are kept.

        executor: a concurrent.futures.Executor to run the trials, in place of the threads
        """
        count = whole("trials", trials)
        with using(executor):
            rows = lib.arena_measure_trials(
                self._handle, duration, seed, first_trial, count, threads
            )
        return Columns(rows)

    def measure(self, take: Take, markers: Markers = None, **settings: Any) -> ModelInputs:
        """The kinetic model's inputs in a take of this arena, simulated or real.

        markers: for any robot, by name, its recorded heading less its body's in rad, or the
            marker's (x, y, heading) on the body. The others are estimated from the take.
        settings: those of `analyze`, such as `inactive="robot4"`, by which the take is checked.
        """
        inputs = lib.arena_model_inputs(self._handle, *_recording(take, settings), *_given(markers))
        return ModelInputs(*(float(column[0]) for column in Columns(inputs).values()))

    def markers(self, take: Take, **settings: Any) -> Columns:
        """Each `robot`'s marker, as a take shows it: `x` and `y` on the body, and `heading`.

        They are 0 if the robot fits into the ring as recorded, and NaN if they cannot be told.
        """
        return Columns(lib.arena_markers(self._handle, *_recording(take, settings)))

    def align(self, take: Take, markers: Markers = None, **settings: Any) -> Take:
        """The take with the robots' own centres and headings. The arguments are as in `measure`."""
        handle = lib.arena_align(self._handle, *_recording(take, settings), *_given(markers))
        aligned = _take.from_handle(handle)
        warn(aligned.warnings)
        return aligned

    def _picture(self, take: Handle, time: float) -> Columns:
        return Columns(lib.arena_draw(self._handle, take, time))

    def animate(
        self, take: Take | Sequence[Take], path: FilePath, step: float | None = None
    ) -> None:
        """Write a GIF of a take, or of several side by side, each from its own first frame.

        It has a frame for each `step` seconds of the shortest. 0.08 is real time, and by default
        there are at most about 300. Markers are aligned first. It needs Pillow.
        """
        target = Path(decode(file_path(path)))
        if target.suffix.lower() != ".gif":
            raise InputError(f"cannot animate to '{target}': the name must end in .gif")

        takes: list[Any] = list(take) if isinstance(take, Sequence) and len(take) > 0 else [take]
        handles = [lib.arena_prepare_drawing(self._handle, _take.to_handle(each)) for each in takes]

        starts = np.array([each.time[0] for each in takes])
        span = min(np.ptp(each.time) for each in takes)
        step = max(_FRAME_SECONDS, span / _USUAL_FRAMES) if step is None else real("step", step)
        if not span / _MAX_FRAMES < step < np.inf:
            raise InputError(f"step is {step}; allowed: above {span / _MAX_FRAMES:g} s")

        images = []
        for frame in range(int(span / step + 1e-9) + 1):
            times = starts + frame * step
            pictures = list(map(self._picture, handles, times))
            images.append(_paint(pictures, [f"{time:.2f} s" for time in times]))

        film = io.BytesIO()
        options = {"append_images": images[1:], "duration": 1e3 * _FRAME_SECONDS, "loop": 0}
        images[0].save(film, "GIF", save_all=True, **options)
        target.write_bytes(film.getvalue())
