"""Build libsskin with Autotools and put it inside the package.

The environment variable SSKIN_CONFIGURE holds further arguments for configure.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

try:
    from setuptools.command.bdist_wheel import bdist_wheel
except ImportError:  # before setuptools 70.1
    from wheel.bdist_wheel import bdist_wheel

SOURCE = Path(__file__).resolve().parent
FOLDERS = ("examples", "include", "lib", "m4")
FILES = ("configure.ac", "Makefile.am", "sskin.pc.in")
BUILT = shutil.ignore_patterns("*.o", "*.lo", "*.la", "*.so", ".libs", ".deps", ".dirstamp")
NO_TOOLS = """building sskin needs make, autoconf, automake, libtool and pkg-config. To get them:
  Debian, Ubuntu  sudo apt-get install build-essential autoconf automake libtool pkg-config
  conda           conda install -c conda-forge make autoconf automake libtool pkg-config
  Homebrew        brew install autoconf automake libtool pkg-config"""


def granted_processors() -> int:
    """A batch system may grant fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def conda_flags() -> list[str]:
    """Let any compiler find the libraries of the conda environment that we install into."""
    if not Path(sys.base_prefix, "conda-meta").is_dir():
        return []
    headers, libraries = Path(sys.base_prefix, "include"), Path(sys.base_prefix, "lib")
    return [
        f"CPPFLAGS={os.environ.get('CPPFLAGS', '')} -isystem {headers}",
        f"LDFLAGS={os.environ.get('LDFLAGS', '')} -L{libraries} -Wl,-rpath,{libraries}",
    ]


def run(folder: str, *command: str) -> None:
    """Run a step of the build, or stop."""
    if subprocess.run(command, cwd=folder).returncode:
        raise SystemExit(f"{command[0]} failed; its message is above")


class BuildLibrary(build_ext):  # type: ignore[misc]
    """Builds in a copy, so that the source tree may hold a build of its own."""

    def get_ext_filename(self, name: str) -> str:
        """No interpreter tag, since ctypes loads it, by this name on every system."""
        return os.path.join(*name.split(".")) + ".so"

    def build_extension(self, extension: Extension) -> None:
        """Configure and make. Without libcsv, fail rather than lose file reading."""
        tools = all(map(shutil.which, ("make", "autoreconf", "automake", "pkg-config")))
        if not tools or not any(map(shutil.which, ("libtoolize", "glibtoolize"))):
            raise SystemExit(NO_TOOLS)
        options = ["--with-libcsv", "PYTHON=no", "AVR_CC=no", *conda_flags()]
        options += shlex.split(os.environ.get("SSKIN_CONFIGURE", ""))

        with tempfile.TemporaryDirectory() as copy:
            for folder in FOLDERS:
                shutil.copytree(SOURCE / folder, Path(copy, folder), ignore=BUILT)
            for file in FILES:
                shutil.copy(SOURCE / file, copy)

            run(copy, "autoreconf", "--install", "--force")
            run(copy, "./configure", *options)
            run(copy, "make", f"-j{granted_processors()}", "lib/libsskin.la")

            # libtool's record names the file, whose suffix depends on the system.
            record = Path(copy, "lib/libsskin.la").read_text()
            library = re.findall(r"^dlname='(.+)'", record, re.MULTILINE)[0]
            target = Path(self.get_ext_fullpath(extension.name))
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(Path(copy, "lib/.libs", library), target)


class Wheel(bdist_wheel):  # type: ignore[misc]
    """One wheel serves every Python, since the library does not link to it."""

    def get_tag(self) -> tuple[str, str, str]:
        """py3-none, and the platform."""
        return "py3", "none", super().get_tag()[2]


setup(
    version=re.findall(r"AC_INIT\(\[\w+\], \[(.+?)\]", (SOURCE / "configure.ac").read_text())[0],
    ext_modules=[Extension("sskin.libsskin", [])],
    cmdclass={"build_ext": BuildLibrary, "bdist_wheel": Wheel},
)
