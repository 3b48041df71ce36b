"""The measures of recordings."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._columns import Columns
from ._convert import encode, several
from ._errors import Error, InputError, warn
from ._handle import Parameterized
from ._library import Handle, __version__, lib, texts
from ._reader import is_frame, pop_reading, read_handle
from ._take import Take, to_handle

__all__ = ["Analysis", "analyze", "measures"]

_POOLED = {"ensemble": lib.trials_ensemble, "summary": lib.trials_summary}

Names = str | int | Iterable[str | int] | None


class _Analyzer(Parameterized, kind="analyzer"):
    """Check and measure recordings, as `sskin-analyze` does.

    recordings: a Take, a path or a DataFrame; or a list of them, or a dict of them by name
    table: "trials" has a row of all the measures for each recording. The others are those of
        `sskin-analyze --table`, such as "drift", "msd" and "summary".
    measures: in place of a table, the names of just those to compute; see `measures`
    ring: the body that is the ring, or None. All other bodies are robots.
    inactive: the robots that are inactive throughout, in place of any flags
    ignore: the bodies to leave out of every recording

    With many recordings, a list gives a value for each: `ring_mass=[0.068, 0.030]`, or
    `inactive=["robot1", ["robot2", "robot3"]]`. A set of names holds for them all. A dict or
    a Series may give the values by the names of the recordings.
    The keywords of `read_take` say how to read files.
    """


def _body(what: str, name: Any) -> bytes:
    """trackpy numbers its bodies."""
    is_number = isinstance(name, int | np.integer) and not isinstance(name, bool)
    return encode(what, str(name) if is_number else name)


def _bodies(what: str, names: Names) -> tuple[list[bytes], int]:
    bodies = [] if names is None else [_body(what, name) for name in several(names)]
    return bodies, len(bodies)


def analyzer_handle(
    ring: str | int | None = "ring", inactive: Names = None, ignore: Names = None, **parameters: Any
) -> Handle:
    """A `sskin_analyzer` with these settings."""
    analyzer = _Analyzer(**parameters)._handle
    lib.analyzer_set_ring(analyzer, None if ring is None else _body("ring", ring))
    lib.analyzer_set_inactive(analyzer, *_bodies("inactive", inactive))
    lib.analyzer_set_ignored(analyzer, *_bodies("ignore", ignore))
    return analyzer


def trial_handle(take: Take | Handle, analyzer: Handle) -> Handle:
    """A `sskin_trial`: the take, checked and without its glitches."""
    trial: Handle = lib.trial_new(analyzer, take if isinstance(take, Handle) else to_handle(take))
    return trial


class Analysis(Columns):
    """The columns of `sskin-analyze`, by name: `analysis["v_par"]`.

    Each is an array, but the table "trials" of a single recording gives plain values.
    """

    def __init__(self, tables: list[Columns], files: list[str] | None, single_row: bool) -> None:
        self._columns = {name: np.concatenate([t[name] for t in tables]) for name in tables[0]}
        self._single_row = single_row
        self.units = tables[0].units
        self.version = __version__
        self.warnings = []

        if files is not None:
            rows = [len(next(iter(table.values()))) for table in tables]
            self._columns = {"file": np.repeat(files, rows)} | self._columns
            self.units = {"file": ""} | self.units

    def __repr__(self) -> str:
        if not self._single_row:
            return super().__repr__()
        return "\n".join(
            f"{name:>22} {value:{'.6g' * isinstance(value, float)}} {self.units[name]}".rstrip()
            for name, value in self.items()
        )


def _about(file: str, text: object) -> str:
    return f"{file}: {text}" if file else str(text)


def _is_one(recording: Any) -> bool:
    if isinstance(recording, Take | str | bytes | os.PathLike):
        return True
    return is_frame(recording) or not np.iterable(recording)


def _file_name(recording: Any, otherwise: str) -> str:
    is_path = isinstance(recording, str | bytes | os.PathLike)
    return os.fsdecode(recording) if is_path else otherwise


def _named(recordings: Any) -> list[tuple[str, Any]]:
    """Each recording with the name that it has in the column `file`."""
    if _is_one(recordings):
        return [(_file_name(recordings, ""), recordings)]
    if isinstance(recordings, Mapping):
        return [(str(name), recording) for name, recording in recordings.items()]
    return [(_file_name(item, f"take{index}"), item) for index, item in enumerate(recordings)]


def _in_order(name: str, given: Any, files: list[str]) -> list[Any]:
    """The values of a setting. Those of a dict, or of a Series labelled by text, go by name."""
    labelled = hasattr(given, "keys") and not all(isinstance(key, int) for key in given.keys())  # noqa: SIM118
    if not labelled and not isinstance(given, Mapping):
        return list(given)

    by_file = {_file_name(key, str(key)): value for key, value in given.items()}
    if missing := [file for file in files if file not in by_file]:
        raise InputError(f"{name} has no value for {missing[0]!r}; use that name, or a list")
    return [by_file[file] for file in files]


def _for_each(settings: dict[str, Any], named: list[tuple[str, Any]]) -> list[dict[str, Any]]:
    files, count = [file for file, _ in named], len(named)
    each = [dict(settings) for _ in range(count)]
    for name, value in settings.items():
        if isinstance(value, str | set | frozenset) or not np.iterable(value):
            continue
        values = _in_order(name, value, files)
        if len(values) != count:
            raise InputError(
                f"{name} has {len(values)} values for {count} recordings; give one for each, "
                "or a single value or a set of names for them all"
            )
        for own, item in zip(each, values, strict=True):
            own[name] = item
    return each


def _open(recording: Any, reading: dict[str, Any]) -> Any:
    if not isinstance(recording, Take):
        return read_handle(recording, **reading)
    if reading:
        raise InputError(f"{min(reading)} says how to read a file, but a Take was given")
    return to_handle(recording)


def _texts(what: str, names: Iterable[str]) -> list[bytes]:
    return [encode(what, name) for name in several(names)]


def _measure(
    file: str, take: Handle, analyzer: Handle, table: str, names: Any
) -> tuple[Handle, Handle]:
    """The trial of one recording, and what `table` needs of it: itself, its row, or that table."""
    try:
        trial = trial_handle(take, analyzer)
        if table == "ensemble":
            return trial, trial
        if names is not None:
            return trial, lib.trial_measure(trial, names)
        result = lib.trial_table(trial, encode("table", "trials" if table == "summary" else table))
    except Error as error:
        raise type(error)(_about(file, error)) from None
    return trial, result


def measures() -> Columns:
    """The list of measures: the name, unit and meaning of each, and what it `needs`.

    One that needs a lag takes it in seconds, as in "ring_msd(0.4)". One that needs an arena is for
    simulated trials.
    """
    return Columns(lib.measure_list())


def analyze(
    recordings: Any,
    *,
    table: str = "trials",
    measures: Iterable[str] | None = None,
    ring: str | int | None = "ring",
    inactive: Any = None,
    ignore: Names = None,
    **parameters: Any,
) -> Analysis:
    encode("table", table)
    names = None if measures is None else _texts("measures", measures)
    if names is not None and (table != "trials" or not names):
        raise InputError("give one or more measures, or else a table")

    named = _named(recordings)
    if not named:
        raise InputError("there are no recordings to analyze")

    ignore = None if ignore is None else several(ignore)
    reading = pop_reading(parameters)
    settings = parameters | {"ring": ring, "inactive": inactive}
    each = [settings] if _is_one(recordings) else _for_each(settings, named)

    # One recording may be measured in several ways, as long as the results are not pooled.
    ways = np.array([hash(repr(own | {"ring_mass": 0})) * (table == "trials") for own in each])
    are_trials = len(named) > 1 and table in {"trials", *_POOLED}
    files, fingerprints = _texts("file", [file for file, _ in named]), np.zeros(len(named))

    results, tables, notes = [], [], []
    for index, ((file, recording), own) in enumerate(zip(named, each, strict=True)):
        analyzer = analyzer_handle(ignore=ignore, **own)
        take = _open(recording, reading)
        trial, result = _measure(file, take, analyzer, table, names)
        if are_trials:
            row = Columns(lib.trial_measure(trial, [b"fingerprint"]), quiet=True)
            fingerprints[index] = row["fingerprint"][0]
            lib.check_copy(np.where(ways == ways[index], fingerprints, np.nan), files, index)
        notes += [_about(file, text) for text in texts(lib.take_warning, take)]

        if table in _POOLED:
            results.append(result)
        if table != "ensemble":
            tables.append(Columns(result, quiet=True))
            notes += [_about(file, text) for text in tables[-1].warnings]

    if table in _POOLED:
        pooled = Columns(_POOLED[table](results, len(results)), quiet=True)
        analysis = Analysis([pooled], None, single_row=False)
        notes += pooled.warnings
    else:
        single_row = _is_one(recordings) and table == "trials"
        analysis = Analysis(tables, [file for file, _ in named], single_row)

    analysis.warnings = notes
    warn(notes)
    return analysis


analyze.__doc__ = _Analyzer.__doc__
