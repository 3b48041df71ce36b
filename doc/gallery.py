"""Run the commands of gallery.md, and keep a small copy of each picture: `make gallery`."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

DOC = Path(__file__).resolve().parent
PIXELS, COLOURS = 1000, 96

page = (DOC / "gallery.md").read_text()
path = f"{os.environ['SSKIN_BUILD']}/examples:{os.environ['PATH']}"

with tempfile.TemporaryDirectory() as folder:
    for commands in re.findall(r"^```sh\n(.*?)^```$", page, re.MULTILINE | re.DOTALL):
        subprocess.run(
            ["sh", "-exc", commands],
            cwd=folder,
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            check=True,
        )

    for link in re.findall(r"\]\(([\w/-]+\.png)\)", page):
        picture = Image.open(Path(folder, Path(link).name)).convert("RGB")
        picture.thumbnail((PIXELS, PIXELS))
        picture.quantize(COLOURS, Image.Quantize.FASTOCTREE).save(DOC / link, optimize=True)
