"""Draws the panels of panels.txt with matplotlib, as the programs do with gnuplot."""

import textwrap
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from ._optional import optional

_SCALES = {"mm)": 1e3, "mm/s)": 1e3, "g)": 1e3, "mm²)": 1e6, "degrees)": 180 / np.pi}
_GREY, _OTHERS = 6, 12  # places among the colours
_BAND = {"alpha": 0.2, "lw": 0}

# For each kind of mark: the axis of each column, the method of the axes, and its style.
_KINDS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "line": ("xy", "plot", {"lw": 1.2}),
    "dashes": ("xy", "plot", {"lw": 1, "ls": "--"}),
    "steps": ("xy", "step", {"lw": 1.2, "where": "post"}),
    "segments": ("xyxy", "plot", {"lw": 1.2}),
    "dots": ("xy", "plot", {"ls": "", "marker": "o", "ms": 4}),
    "rings": ("xy", "plot", {"ls": "", "marker": "o", "ms": 5, "fillstyle": "none"}),
    "crosses": ("xy", "plot", {"ls": "", "marker": "x", "ms": 5}),
    "diamonds": ("xy", "plot", {"ls": "", "marker": "D", "ms": 4}),
    "errors": ("xyy", "errorbar", {"fmt": "o", "ms": 4}),
    "sideways": ("xyx", "errorbar", {"fmt": "o", "ms": 4}),
    "band": ("xyy", "fill_between", _BAND),
    "spread": ("xyy", "fill_between", _BAND),
    "span": ("xx", "axvspan", _BAND),
}


class _Entry:
    """A line of panels.txt: its words, their options, and its text with the blanks filled in."""

    def __init__(self, line: str, data: dict[str, Any]) -> None:
        head, _, text = line.partition(": ")
        self.words = head.split()
        self.options = dict(word.partition("=")[::2] for word in self.words[1:])
        self.text = _plain(text.format_map(defaultdict(str, data)))
        self.table = data.get(self.words[1]) if self.words[0] in _KINDS else None
        self.scale = _SCALES.get(self.text.rpartition("(")[2], 1)

    def number(self, name: str, otherwise: Any = None) -> Any:
        return float(self.options[name]) if name in self.options else otherwise

    def column(self, word: str) -> Any:
        top, _, bottom = word.partition("/")
        values = float(top) if top[0].isdigit() else dict(self.table).get(top, np.nan)
        return np.atleast_1d(values / self.table[bottom] if bottom else values)

    def series(self) -> dict[str, list[Any]]:
        """The columns of a mark, for each series that has something to draw."""
        words = self.words[2 : 2 + len(_KINDS[self.words[0]][0])]
        columns = np.broadcast_arrays(*map(self.column, words))
        names = self.table[self.options["by"]] if "by" in self.options else ""
        names = np.broadcast_to(names, columns[0].shape)

        kept = (
            self.table[self.options["if"]] == self.options["is"] if "if" in self.options else True
        )
        drawn = kept & (columns[0] == columns[0]) & (columns[1] == columns[1])
        order = dict.fromkeys(names[drawn])
        return {name: [each[kept & (names == name)] for each in columns] for name in order}


def _plain(text: str) -> str:
    """Text that matplotlib reads neither as mathematics nor as hidden from the legend."""
    return " " * text.startswith("_") + text.replace("$", r"\$")


def _draw_mark(ax: Any, kind: str, columns: list[Any], **style: Any) -> Any:
    x, y, *more = columns
    method = getattr(ax, _KINDS[kind][1])
    if kind == "span":
        return [method(*ends, **style) for ends in zip(x, y, strict=True)][-1]
    if kind == "sideways":
        return method(x, y, xerr=more[0], **style)

    if kind == "spread":
        columns = [x, y - more[0], y + more[0]]
    if kind == "segments":
        columns = [[x, more[0]], [y, more[1]]]
    made = method(*columns, **style)
    return made[0] if isinstance(made, list) else made


def _set_axis(ax: Any, entry: _Entry) -> None:
    name, ticker = entry.words[0], optional("matplotlib.ticker")
    axis = getattr(ax, f"{name}axis")
    axis.set_label_text(entry.text)
    if "level" in entry.options:
        (ax.axhline if name == "y" else ax.axvline)(entry.number("level"), color="0.6", lw=0.5)
    if "from" in entry.options:
        ax.set(**{f"{name}lim": (entry.number("from"), entry.number("to"))})
    if "step" in entry.options:
        axis.set_major_locator(ticker.MultipleLocator(entry.number("step")))
    if "names" in entry.options:
        ax.yaxis.set_inverted(True)

    low, high = axis.get_data_interval()
    if "log" in entry.options and 5 * low < high < 1000 * low:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")


class Figure:
    """Panels with their data, in SI units. `style` goes to each mark."""

    def __init__(self, **style: Any) -> None:
        text = Path(__file__).with_name("panels.txt").read_text(encoding="utf-8")
        head, *self.described = text.split("\n\n")
        self.colours = [f"#{code}" for code in head.partition("colours: ")[2].split()]
        self.style = style
        self.panels: list[list[_Entry]] = []
        self.series: list[str] = []
        self.listed = {""}

    def add(self, name: str, /, **data: Any) -> "Figure":
        """Add the panels of a name, with their tables and the texts for their blanks."""
        for block in self.described:
            head, x, y, *marks = (_Entry(line, data) for line in block.splitlines())
            if head.words[1] == name:
                self.panels.append([head, x, y, *(m for m in marks if m.table is not None)])
        return self

    def draw(self, ax: Any) -> Any:
        """Draw a panel on each of the given axes, or all on new ones. Returns the first axes."""
        panels = [p for p in self.panels if any(mark.series() for mark in p[3:])] or self.panels[:1]
        if ax is None:
            stack = "stacked" in panels[0][0].options
            heights = [panel[0].number("height", 1) for panel in panels] if stack else [1]
            count = len(panels) // len(heights)
            size = (6.4, 1.2 + 3.2 * sum(heights)) if count == 1 else (5.8 + 1.4 * count, 4)
            figure = optional("matplotlib.pyplot").figure(figsize=size, layout="constrained")
            grid = {"height_ratios": heights}
            ax = figure.subplots(len(heights), count, sharex=stack, gridspec_kw=grid)
            for upper in panels[:-1] if stack else ():
                upper[1].text = ""

        # A second result on the same axes takes the colours that are left.
        axes = np.ravel(ax)
        used = [line.get_color() for line in axes[0].lines]
        self.colours[:_OTHERS] = sorted(self.colours[:_OTHERS], key=lambda code: code in used)
        for own, panel in zip(axes, panels, strict=False):
            self._draw_panel(own, *panel)
        return axes[0]

    def _draw_panel(self, ax: Any, head: _Entry, x: _Entry, y: _Entry, *marks: _Entry) -> None:
        ax.set(**{f"{axis.words[0]}scale": "log" for axis in (x, y) if "log" in axis.options})
        ax.spines[["top", "right"]].set_visible(False)
        keys: dict[str, Any] = dict(zip(*ax.get_legend_handles_labels()[::-1], strict=True))
        for mark in marks:
            limits = ax.dataLim.get_points().copy()
            self._draw_series(ax, mark, {"x": x.scale, "y": y.scale}, keys)
            if "loose" in mark.options:
                ax.dataLim.set_points(limits)

        _set_axis(ax, x)
        _set_axis(ax, y)
        if "equal" in head.options:
            ax.set_aspect("equal", adjustable="datalim")
        if "diagonal" in head.options:
            ax.axline((0, 0), slope=1, color="0.6", lw=0.5)

        # The legend stands above the axes, where it can hide no data. A letter takes 5 points.
        letters = int(ax.bbox.width * 72 / ax.figure.dpi / 5)
        title = textwrap.fill(head.text, max(letters, 20))
        keys = {
            label: key
            for label, key in keys.items()
            if label not in self.listed and label[0] != "_"
        }
        self.listed |= keys.keys()
        if keys:
            place = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "borderaxespad": 0}
            look = {"frameon": False, "fontsize": 8, "title_fontsize": 8, "columnspacing": 1}
            across = max(letters // (max(map(len, keys)) + 4), 1)
            ax.legend(keys.values(), keys, title=title, ncol=across, **place, **look)
        elif title:
            ax.set_title(title, fontsize=8)

    def _draw_series(self, ax: Any, mark: _Entry, scales: Any, keys: dict[str, Any]) -> None:
        kind, series = mark.words[0], mark.series()
        roles, _, style = _KINDS[kind]
        style = style | {k: style[k] * mark.number("size", 1) for k in ("lw", "ms") if k in style}

        for rank, (name, columns) in enumerate(series.items()):
            if "by" in mark.options and name not in self.series:
                self.series.append(name)
            place = (
                self.series.index(name) if "by" in mark.options else mark.number("colour", 1) - 1
            )
            label = "Others" if place >= _OTHERS else _plain(name) if name else mark.text
            columns = [
                np.char.replace(each, "$", r"\$") if each.dtype.kind == "U" else scales[role] * each
                for role, each in zip(roles, columns, strict=True)
            ]

            before = ax.get_children()
            own = {"color": self.colours[int(min(place, _OTHERS))], "label": label} | style
            key = _draw_mark(ax, kind, columns, **own | self.style)
            keys.setdefault(key.get_label(), key)

            steps = rank - (len(series) - 1) / 2 if "by" in mark.options else 1
            if points := 3 * steps * mark.number("shift", 0):
                moved = optional("matplotlib.transforms").offset_copy
                for artist in set(ax.get_children()) - set(before):
                    artist.set_transform(moved(ax.transData, ax.figure, points, units="points"))

        if mark.text and any(series):
            empty = [np.array([np.nan])] * len(roles)
            keys[mark.text] = _draw_mark(ax, kind, empty, color=self.colours[_GREY], **style)
