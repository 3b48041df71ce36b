"""Running the code blocks of a page of the manual."""

import os
import re
import subprocess
import sys

WALKTHROUGHS = ("README.md", "tutorial.md")  # their shell blocks run too
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def as_script(page, top, build):
    """One Python program that runs the page's blocks in order, with the headers of `top`."""
    lines = ["import subprocess as _process"]
    library = build / "lib/.libs"
    compiler = f"cc -std=c99 -Wall -Wextra -Werror -I'{top}/include' -x c - -L'{library}' -lsskin"
    for language, code in BLOCK.findall(page.read_text()):
        if language == "python":
            lines.append(code)
        elif language == "c" and "int main" in code:
            command = f"{compiler} -lm -Wl,-rpath,'{library}' && ./a.out"
            lines.append(
                f"_process.run({command!r}, input={code.encode()!r}, shell=True, check=True)"
            )
        elif language == "sh" and page.name in WALKTHROUGHS:
            lines.append(f"_process.run(['sh', '-ec', {code!r}], check=True)")
    return "\n".join(lines) if len(lines) > 1 else None


def run_page(page, top, build, folder):
    (folder / "tests").symlink_to(top / "tests")
    (folder / "page.py").write_text(as_script(page, top, build))
    settings = {"PATH": f"{build / 'examples'}:{os.environ['PATH']}", "MPLBACKEND": "Agg"}
    subprocess.run(
        [sys.executable, "page.py"],
        cwd=folder,
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        timeout=600,
        check=True,
    )
