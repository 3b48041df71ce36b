"""Which module of lib may use which, and through what."""

import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

LIB = Path(__file__).resolve().parents[2] / "lib"

# Every module may use these, through any of their headers.
BASE = ["core", "table", "numeric"]
MAY_USE = {
    "core": [],
    "table": ["core"],
    "numeric": ["core"],
    "model": BASE,
    "analysis": BASE,
    "segment": BASE,
    "gait": BASE,
    "take": BASE,
    "fit": [*BASE, "model"],
    "io": [*BASE, "take", "fit"],  # it reads tables of drifts too
    "trial": [*BASE, "take", "analysis", "model"],  # the model's sampled paths are takes
    "arena": [*BASE, "gait", "take"],
    "measure": [*BASE, "take", "trial", "analysis", "segment", "fit", "arena"],
    "study": [*BASE, "gait", "take", "trial", "analysis", "measure", "arena", "model", "fit"],
    "steer": [*BASE, "segment", "model", "arena"],
}


def module_of(path):
    return path.relative_to(LIB).parts[0]


@cache
def code(path):
    return re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)


@cache
def calls():
    """For each C file, the other files whose functions it names."""
    files = sorted(LIB.rglob("*.c"))
    definition = re.compile(r"^(?!static)\w[\w *]*\b(sskin_\w+)\([^;{]*\{", re.MULTILINE)
    own = {path: set(definition.findall(code(path))) for path in files}
    named = {path: set(re.findall(r"\bsskin_\w+", code(path))) - own[path] for path in files}
    return {path: {other for other in files if own[other] & named[path]} for path in files}


def test_every_module_is_listed():
    assert {module_of(path) for path in calls()} == set(MAY_USE)


@pytest.mark.parametrize("module", MAY_USE)
def test_a_module_calls_only_those_below_it(module):
    called = {other for path in calls() if module_of(path) == module for other in calls()[path]}
    assert called
    assert {module_of(path) for path in called} <= {module, *MAY_USE[module]}


@pytest.mark.parametrize("module", MAY_USE)
def test_a_module_reaches_another_through_its_one_header(module):
    inside = [
        (path.name, f"{other}/{header}")
        for path in (LIB / module).rglob("*.[ch]")
        for other, header in re.findall(r'#include "(\w+)/(.+)"', code(path))
        if other != module
        and not (other in MAY_USE[module] and (other in BASE or header == f"{other}.h"))
    ]
    assert inside == []


@pytest.mark.parametrize("module", MAY_USE)
def test_no_files_form_a_circle(module):
    graph = {path: used for path, used in calls().items() if module_of(path) == module}
    for path in (LIB / module).rglob("*.h"):
        graph[path] = {LIB / name for name in re.findall(r'#include "(.+)"', code(path))}
    assert list(TopologicalSorter(graph).static_order())  # a circle raises CycleError
