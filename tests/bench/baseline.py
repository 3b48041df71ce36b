"""Release 1.0 as a peer. `make bench` builds it from git, in the folder SSKIN_RELEASE."""

import json
import os
import subprocess
import sys
from pathlib import Path


def _printed(code, settings):
    command = [sys.executable, "-c", code]
    return json.loads(subprocess.check_output(command, env=os.environ | settings))


def on_release(code):
    """Run Python source that prints JSON, with `import sskin` giving 1.0, and return its value."""
    top = Path(os.environ["SSKIN_RELEASE"])
    library = top / "build/lib/.libs/libsskin.so"
    return _printed(code, {"PYTHONPATH": str(top / "lib/python"), "SSKIN_LIBRARY": str(library)})


def on_this_build(code):
    """The same, on the library under test."""
    return _printed(code, {})


def program(name, release=False):
    """The path of a program of this build, or of 1.0."""
    if release:
        return Path(os.environ["SSKIN_RELEASE"]) / "build/examples" / name
    return Path(os.environ["SSKIN_BUILD"]) / "examples" / name
