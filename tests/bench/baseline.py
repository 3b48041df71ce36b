"""Release 1.1 as the arena's peer. `make bench` builds it from git, in the folder SSKIN_RELEASE."""

import json
import os
import subprocess
import sys
from pathlib import Path


def _printed(code, settings):
    command = [sys.executable, "-c", code]
    return json.loads(subprocess.check_output(command, env=os.environ | settings))


def on_release(code):
    """Run Python source that prints JSON, with `import sskin` giving 1.1, and return its value."""
    top = Path(os.environ["SSKIN_RELEASE"])
    library = top / "build/lib/.libs/libsskin.so"
    return _printed(code, {"PYTHONPATH": str(top / "lib/python"), "SSKIN_LIBRARY": str(library)})


def on_this_build(code):
    """The same, on the library under test."""
    return _printed(code, {})
