"""The manual's code runs, its links lead somewhere, and its reference is up to date."""

import re
import runpy
from pathlib import Path

import pytest
from manual import as_script, run_page

TOP = Path(__file__).resolve().parents[2]
PAGES = [TOP / "README.md", *sorted((TOP / "doc").glob("*.md"))]


@pytest.mark.needs("files", "classifier", "gnuplot", "matplotlib", "pandas")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if as_script(page)], ids=lambda page: page.name
)
def test_the_code_runs(page, build, tmp_path):
    run_page(page, TOP, build, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_readme_shows_the_examples_and_lists_every_page():
    readme = PAGES[0].read_text()
    for name in ("predict.c", "predict.py"):
        assert (TOP / "examples" / name).read_text() in readme
    assert [page.name for page in PAGES[1:] if f"(doc/{page.name})" not in readme] == []


def test_the_reference_is_up_to_date():
    for path, text in runpy.run_path(TOP / "doc/generate.py")["pages"]().items():
        assert path.read_text() == text, "run `make reference`"
