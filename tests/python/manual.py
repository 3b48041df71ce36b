"""Running the code blocks of a page of the manual.

As a program, it runs the page named on an installed libsskin, in the current folder.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

WALKTHROUGHS = ("README.md", "tutorial.md")  # their shell blocks run too
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def as_script(page, link="$(pkg-config --cflags --libs sskin)"):
    """One Python program that runs the page's blocks in order, or None if it has none."""
    lines = ["import subprocess as _process"]
    for language, code in BLOCK.findall(page.read_text()):
        if language == "python":
            lines.append(code)
        elif language == "c" and "int main" in code:
            command = f"cc -std=c99 -Wall -Wextra -Werror -x c - {link} -lm && ./a.out"
            lines.append(
                f"_process.run({command!r}, input={code.encode()!r}, shell=True, check=True)"
            )
        elif language == "sh" and page.name in WALKTHROUGHS:
            lines.append(f"_process.run(['sh', '-ec', {code!r}], check=True)")
    return "\n".join(lines) if len(lines) > 1 else None


def run_page(page, top, build, folder):
    """Run a page with the headers and test data of `top`, on the library in `build`.

    Returns what it prints.
    """
    library = build / "lib/.libs"
    link = f"-I'{top}/include' -L'{library}' -Wl,-rpath,'{library}' -lsskin"
    (folder / "tests").symlink_to(top / "tests")
    (folder / "page.py").write_text(as_script(page, link))
    settings = {"PATH": f"{build / 'examples'}:{os.environ['PATH']}", "MPLBACKEND": "Agg"}
    return subprocess.run(
        [sys.executable, "-u", "page.py"],  # unbuffered, to print in turn with the page's programs
        cwd=folder,
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        timeout=600,
        check=True,
    ).stdout


if __name__ == "__main__":
    exec(as_script(Path(sys.argv[1])), {})
