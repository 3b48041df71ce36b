"""Draws the panels of panels.txt with matplotlib, as the programs do with gnuplot."""

import textwrap
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ._optional import optional

_SCALES = {"mm)": 1e3, "mm/s)": 1e3, "g)": 1e3, "mm²)": 1e6, "degrees)": 180 / np.pi}
_BLACK, _OTHERS = 11, 12  # places among the colours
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
        self.table: Any = data.get(self.words[1]) if self.words[0] in _KINDS else None
        self.scale = _SCALES.get(self.text.rpartition("(")[2], 1)

    def number(self, name: str, otherwise: Any = None) -> Any:
        return float(self.options[name]) if name in self.options else otherwise

    def column(self, word: str) -> Any:
        top, _, bottom = word.partition("/")
        values = float(top) if top[0].isdigit() else dict(self.table).get(top, np.nan)
        return np.array(values / self.table[bottom] if bottom else values, ndmin=1)

    @cached_property
    def series(self) -> dict[str, list[Any]]:
        """The columns of a mark, for each series that has something to draw."""
        words = self.words[2 : 2 + len(_KINDS[self.words[0]][0])]
        columns = np.broadcast_arrays(*map(self.column, words))
        by, tested = self.options.get("by", ""), self.options.get("if")
        names = np.broadcast_to(dict(self.table).get(by, ""), columns[0].shape)
        kept = (names == names) & (self.table[tested] == self.options["is"] if tested else True)
        if names.dtype == float and names.size:
            names = np.char.mod(f"{by} %.3g {self.table.units[by]}", names)

        rows = defaultdict(list)
        for row, name in zip(np.flatnonzero(kept), names[kept].tolist(), strict=True):
            rows[name].append(row)
        drawn = (columns[0] == columns[0]) & (columns[1] == columns[1])  # not NaN
        return {name: [c[own] for c in columns] for name, own in rows.items() if drawn[own].any()}


def _plain(text: str) -> str:
    """Text that matplotlib reads neither as mathematics nor as hidden from the legend."""
    return " " * text.startswith("_") + text.replace("$", r"\$")


def _draw_mark(ax: Any, kind: str, columns: list[Any], **style: Any) -> Any:
    x, y, *more = columns
    method = getattr(ax, _KINDS[kind][1])
    if kind == "span":
        return [method(*ends, **style) for ends in zip(x, y, strict=True)][-1]
    if kind in ("errors", "sideways"):
        return method(x, y, **{f"{_KINDS[kind][0][2]}err": np.nan_to_num(*more)}, **style)

    if kind == "spread":
        columns = [x, y - more[0], y + more[0]]
    if kind == "segments":
        columns = [[x, more[0]], [y, more[1]]]
    made = method(*columns, **style)
    return made[0] if isinstance(made, list) else made


def _letters(ax: Any, axis: str, points: float) -> int:
    """How many letters of this width fit along an axis."""
    return max(int(ax.bbox.size["xy".index(axis)] * 72 / ax.figure.dpi / points), 15)


def _set_axis(ax: Any, entry: _Entry) -> None:
    name, ticker = entry.words[0], optional("matplotlib.ticker")
    axis = getattr(ax, f"{name}axis")
    axis.set_label_text(textwrap.fill(entry.text, _letters(ax, name, 6)))
    ax.margins(**{name: entry.number("pad", 0.05)})
    if "level" in entry.options:
        (ax.axhline if name == "y" else ax.axvline)(entry.number("level"), color="0.6", lw=0.5)
    if "from" in entry.options:
        ax.set(**{f"{name}lim": (entry.number("from"), entry.number("to"))})
    if "step" in entry.options:
        axis.set_major_locator(ticker.MultipleLocator(entry.number("step")))
    if "names" in entry.options:
        ax.yaxis.set_inverted(True)

    low, high = axis.get_data_interval()
    if "log" in entry.options and high < 1000 * low:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if high > 3 * low else "all"))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")


class Figure:
    """Panels with their data, in SI units."""

    def __init__(self) -> None:
        text = Path(__file__).with_name("panels.txt").read_text(encoding="utf-8")
        head, *self.described = text.split("\n\n")
        self.colours = [f"#{code}" for code in head.partition("colours: ")[2].split()]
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
        panels = [p for p in self.panels if any(mark.series for mark in p[3:])] or self.panels[:1]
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
        used = [str(line.get_color()) for line in axes[0].lines]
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

        # The legend stands above the axes, where it can hide no data.
        letters = _letters(ax, "x", 3.8)
        title = textwrap.fill(head.text, letters)
        keys = {label: key for label, key in keys.items() if label not in self.listed}
        self.listed |= keys.keys()
        if keys:
            place = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "borderaxespad": 0}
            look = {"frameon": False, "fontsize": 7, "title_fontsize": 7, "labelspacing": 0.2}
            look |= {"columnspacing": 1, "handlelength": 1.5, "handletextpad": 0.4}
            across = max(letters // (max(map(len, keys)) + 4), 1)
            ax.legend(keys.values(), keys, title=title, ncol=across, **place, **look)
        elif title:
            ax.set_title(title, fontsize=7)

    def _draw_series(self, ax: Any, mark: _Entry, scales: Any, keys: dict[str, Any]) -> None:
        kind, series, by = mark.words[0], mark.series, "by" in mark.options
        roles, _, style = _KINDS[kind]
        style = style | {k: style[k] * mark.number("size", 1) for k in ("lw", "ms") if k in style}

        for rank, (name, columns) in enumerate(series.items()):
            self.series += [name] * (by and name not in self.series)
            place = self.series.index(name) if by else int(mark.number("colour", 1)) - 1
            label = "Others" if place >= _OTHERS else _plain(name) if name else mark.text
            columns = [
                np.char.replace(each, "$", r"\$") if each.dtype.kind == "U" else scales[role] * each
                for role, each in zip(roles, columns, strict=True)
            ]

            before = ax.get_children()
            colour = self.colours[min(place, _OTHERS)]
            keys.setdefault(
                label, _draw_mark(ax, kind, columns, color=colour, label=label, **style)
            )

            steps = rank - (len(series) - 1) / 2 if by else 1
            if points := 3 * steps * mark.number("shift", 0):
                moved = optional("matplotlib.transforms").offset_copy
                x, y = (0, -points) if kind == "sideways" else (points, 0)
                for artist in set(ax.get_children()) - set(before):
                    artist.set_transform(moved(ax.transData, ax.figure, x, y, "points"))

        if mark.text and any(series):
            empty = [np.array([np.nan] * (kind == "span"))] * len(roles)
            keys[mark.text] = _draw_mark(ax, kind, empty, color=self.colours[_BLACK], **style)
