"""Write the reference pages from the headers, the docstrings and the parameter tables.

`make reference` runs this. A test fails if the pages are out of date.
"""

import dataclasses
import inspect
import re
from pathlib import Path
from typing import Any

import sskin
from sskin._handle import Parameterized

DOC = Path(__file__).parent
INCLUDE = DOC.parent / "include" / "sskin"
NOTICE = "<!-- Written by `make reference`; edit the source. -->\n"
DECLARATION = re.compile(r"^/\*(.*?)\*/\n(.*?)(?=\n\n|\n/\*|\n#ifdef|\Z)", re.MULTILINE | re.DOTALL)


def prose(comment: str) -> str:
    """A C comment as Markdown. Indented lines stay a code block."""
    return re.sub(r"\n \* ?", "\n", comment).strip()


def c_reference() -> list[str]:
    """Every commented declaration, header by header."""
    parts = ["# C reference\n\nThe rules that all calls share are in [The C API](c-api.md)."]
    headers: list[str] = re.findall(r"<sskin/(\w+\.h)>", (INCLUDE / "sskin.h").read_text())
    for header in sorted(headers, key=lambda name: name != "core.h"):
        (summary, _), *declarations = DECLARATION.findall((INCLUDE / header).read_text())
        parts += [f"## sskin/{header}", prose(summary)]
        for comment, code in declarations:
            if code.startswith("SSKIN_API"):
                code = re.sub(r"^SSKIN_API |^ {10}", "", code, flags=re.MULTILINE)
            parts += [f"```c\n{code}\n```"] if code.strip() else []
            parts.append(prose(comment))
    return parts


def signature(function: Any) -> str:
    """The arguments and their defaults, without annotations, which differ between versions."""
    arguments = inspect.signature(function).parameters.values()
    kept = [item.replace(annotation=item.empty) for item in arguments if item.name != "self"]
    return str(inspect.Signature(kept))


def docstring(text: str) -> str:
    """A docstring as Markdown: lines such as "lag: in s" become a list."""
    return re.sub(r"^(\w+(?:, \w+)*)(:| =) ", r"- `\1`\2 ", text.strip(), flags=re.MULTILINE)


def python_class(name: str, kind: Any) -> list[str]:
    """A class, with its fields and public members."""
    own = inspect.isfunction(kind.__init__) and not dataclasses.is_dataclass(kind)
    call = signature(kind.__init__) if own else ""
    parts = [f"## `{name}{call.removeprefix('(handle)')}`"]
    text, *table = inspect.cleandoc(kind.__doc__).split("\nParameters:\n")
    parts.append(docstring(text))
    if table:
        parts.append(f"Its parameters are in [Parameters](parameters.md#{name.lower()}).")
    if dataclasses.is_dataclass(kind):
        fields = [field.name for field in dataclasses.fields(kind) if field.name[0] != "_"]
        parts.append("Fields: " + ", ".join(f"`{field}`" for field in fields) + ".")
    members = []
    mixed_in = list(vars(sskin._scenes.WholeArena)) if kind is sskin.Arena else []
    for member in (member for member in list(vars(kind)) + mixed_in if member[0] != "_"):
        value = getattr(kind, member)
        if inspect.isroutine(value) or isinstance(value, property):
            call = signature(value) if callable(value) else ""
            members.append(f"- `{member}{call}`: " + " ".join(str(value.__doc__).split()))
    return parts + (["\n".join(members)] if members else [])


def python_reference() -> list[str]:
    """Everything that the package exports."""
    parts = ["# Python reference\n\nThe rules that all calls share are in [Python](python.md)."]
    for name in sorted(vars(sskin)["__all__"], key=str.lower):
        value = getattr(sskin, name)
        if inspect.isclass(value):
            parts += python_class(name, value)
        else:
            parts += [f"## `{name}{signature(value)}`", docstring(inspect.cleandoc(value.__doc__))]
    return parts


def parameter_tables() -> list[str]:
    """The table of each handle."""
    parts = [
        "# Parameters\n\nSet these with `sskin_<handle>_set` in C, as keywords in Python, or with\n"
        "`--set name=value` in the programs."
    ]
    for kind in sorted(Parameterized.__subclasses__(), key=lambda kind: kind.__name__):
        rows = ["| Name | Default | Unit | Allowed | Meaning |", "|---|---|---|---|---|"]
        for row in kind.describe():
            default = f"{row.default:.6g}" if isinstance(row.default, float) else row.default
            rows.append(
                f"| `{row.name}` | {default} | {row.unit} | {row.allowed} | {row.meaning} |"
            )
        parts += [f"## {kind.__name__.lstrip('_')}", "\n".join(rows)]
    return parts + measure_table()


def measure_table() -> list[str]:
    """The list of measures."""
    listed = sskin.measures()
    rows = ["| Name | Unit | Meaning | Needs |", "|---|---|---|---|"]
    rows += ["| `{}` | {} | {} | {} |".format(*row) for row in zip(*listed.values(), strict=True)]
    return ["## Measures", "[Measures of recordings](analysis.md) defines them.", "\n".join(rows)]


def pages() -> dict[Path, str]:
    """The text of each page, by its path."""
    writers = {
        "c-reference.md": c_reference,
        "python-reference.md": python_reference,
        "parameters.md": parameter_tables,
    }
    return {DOC / name: NOTICE + "\n\n".join(write()) + "\n" for name, write in writers.items()}


if __name__ == "__main__":
    for path, page in pages().items():
        path.write_text(page, encoding="utf-8")
