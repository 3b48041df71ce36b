"""Plots fit their page, and the programs and Python draw a result alike."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

import sskin

pytestmark = pytest.mark.needs("gnuplot", "matplotlib")

SWEEP = "--ring-mass=30g,70g", "--sweep=robots=3,4", "--trials=2", "--duration=1"
PLOTS = [
    ("sskin-fig6c", "--solver=closed", "--perpendicular"),
    ("sskin-fit", "--spreads"),
    ("sskin-gait", "square"),
    ("sskin-analyze", "--trials=1"),
    ("sskin-analyze", "--trials=2", "--table=msd", "--about-mean"),
    ("sskin-design", "--sweep=robots=3,4", "--sweep=friction=0.3,0.4", *SWEEP[2:], "--ring-mass=1"),
]


@pytest.mark.parametrize("size", ["8.6x6cm", "17.8x8cm"])
@pytest.mark.parametrize("command", PLOTS, ids=" ".join)
def test_nothing_runs_off_the_page(run, tmp_path, command, size):
    from matplotlib.image import imread

    notes = run(*command, "--plot=plot.png", f"--plot-size={size}").stderr
    assert all(line.startswith("sskin-") for line in notes.splitlines())

    ink = imread(tmp_path / "plot.png")[..., :3].min(axis=2) < 0.9
    assert ink.mean() > 0.01
    assert not ink[[0, -1]].any()
    assert not ink[:, [0, -1]].any()


@pytest.mark.parametrize(
    ("command", "result"),
    [
        (PLOTS[1], lambda: sskin.fit(sskin.paper_measurements(), spreads=True)),
        (
            ("sskin-design", *SWEEP),
            lambda: sskin.design(ring_mass=[0.03, 0.07], robots=[3, 4], trials=2, duration=1),
        ),
    ],
    ids=["fit", "design"],
)
def test_a_program_and_python_use_the_same_words_and_colours(run, tmp_path, command, result):
    import matplotlib.pyplot as plt

    run(*command, "--plot=plot.svg", "--plot-size=20x20in")
    svg = (tmp_path / "plot.svg").read_text()
    texts = {
        "".join(text.itertext()).strip() for text in ElementTree.XML(svg).findall(".//{*}text")
    }
    codes = re.findall(r"rgb\( *(\d+), *(\d+), *(\d+)\)", svg)
    colours = {"#" + bytes(map(int, code)).hex().upper() for code in codes}

    axes = result().plot().figure.axes
    labels = {text.get_text() for ax in axes for text in ax.get_legend().texts}
    labels |= {label for ax in axes for label in (ax.get_xlabel(), ax.get_ylabel()) if label}
    labels = {label.replace("\n", " ") for label in labels}
    assert labels == {text for text in texts if re.search("[a-z]", text) and "agrees" not in text}
    assert {line.get_color() for ax in axes for line in ax.lines} - colours == {"0.6"}
    plt.close("all")


def test_the_axes_follow_the_arena_and_not_a_model_that_it_rejects():
    from matplotlib.figure import Figure

    found = sskin.design(ring_mass=[0.03, 0.07], trials=4, duration=1)
    found.model["mean_par"][:] = 1
    low, high = found.plot(Figure().subplots()).get_ylim()
    assert low < 1e3 * np.min(found["mean_par"]) < 1e3 * np.max(found["mean_par"]) < high < 100


def test_series_past_the_colours_are_listed_as_others(run, tmp_path):
    masses = [f"--ring-mass={grams}g" for grams in range(10, 25)]
    run("sskin-analyze", *masses, "--trials=1", "--table=drift", "--plot=plot.svg")
    texts = ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}text")
    words = " ".join("".join(text.itertext()) for text in texts)
    assert (words.count("Ring of"), words.count("Others")) == (12, 1)
