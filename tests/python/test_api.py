"""What the ABI baseline cannot see: numbers and names."""

import ctypes
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import sskin
from sskin._handle import Parameterized
from sskin._headers import FUNCTIONS
from sskin._library import lib

TOP = Path(__file__).resolve().parents[2]
HEADERS = "".join(path.read_text() for path in sorted((TOP / "include/sskin").glob("*.h")))


def public_names():
    """Lines as in tests/data/stable_names.txt."""
    names = [f"{name} {value}" for name, value in re.findall(r"(SSKIN_\w+) = (\d+)", HEADERS)]
    for kind in Parameterized.__subclasses__():
        for row in kind.describe():
            choices = f" {row.allowed}" if isinstance(row.default, str) else ""
            names.append(f"{kind.__name__.lstrip('_').lower()} {row.name}{choices}")
    names += [f"part {name}" for name in sskin.parts()]
    names += [f"gait {name}" for name in sskin.Gait.names()]
    return names + [f"python {name}" for name in sskin.__all__]


def test_no_number_or_name_has_changed(data):
    """Add a line to the file for each new one. No line is ever changed or removed."""
    assert sorted(public_names()) == sorted((data / "stable_names.txt").read_text().splitlines())


def test_the_library_exports_what_the_reference_documents(build):
    command = ["nm", "-D", "--defined-only", build / "lib/.libs/libsskin.so"]
    exported = re.findall(r" [TDBR] (\w+)", subprocess.check_output(command, text=True))
    reference = (TOP / "doc/c-reference.md").read_text()
    documented = re.findall(r"^(?!typedef)\w[\w *]*\b(sskin_\w+)\(", reference, re.MULTILINE)
    assert sorted(exported) == sorted(set(documented) & set(re.findall(r"(sskin_\w+)\(", HEADERS)))


def test_the_package_has_the_librarys_version():
    assert f"version: {sskin.__version__}\n" in (TOP / "CITATION.cff").read_text()


def test_python_binds_every_exported_function_as_its_header_declares():
    declared = set(re.findall(r"SSKIN_API[^(;#]*sskin_(\w+)\(", HEADERS))
    assert set(FUNCTIONS) == declared
    assert all(callable(getattr(lib, name)) for name in declared)

    assert lib.time_step(np.arange(5) / 4, 5) == (0.25, 1)
    assert lib.model_get(lib.model_new(), b"duration") == 120
    assert lib.model_parameter(0)[0].default_value == sskin.Model().robot_mass
    for wrong in (np.ones(4, np.float32), np.ones(8)[::2]):
        with pytest.raises(ctypes.ArgumentError, match="contiguous array of float64"):
            lib.gini(wrong, 4)
