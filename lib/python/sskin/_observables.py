"""Ready-made observables. Each gives a row for every sample, and NaN where it is lost."""

from ._convert import Floats, floats, output, whole
from ._library import lib
from ._typing import ArrayLike

__all__ = ["observe_delay", "observe_paper", "observe_polynomial", "observe_steering"]


def rows(name: str, values: ArrayLike) -> Floats:
    """`values` as (n, width). A plain list of numbers is one column."""
    array = floats(name, values)
    return array[:, None] if array.ndim == 1 else floats(name, array, (None, None))


def observe_polynomial(series: ArrayLike, degree: int = 1) -> Floats:
    """All monomials of the columns up to `degree`: (x, y) gives x, y, xx, xy, yy, 1 for 2."""
    x, degree = rows("series", series), whole("degree", degree, 1)
    psi = output("degree", len(x), lib.observe_polynomial_width(x.shape[1], degree))
    lib.observe_polynomial(x, *x.shape, degree, psi)
    return psi


def observe_delay(series: ArrayLike, depth: int) -> Floats:
    """Each sample, then the depth - 1 before it, newest first. The first depth - 1 rows are NaN."""
    x, depth = rows("series", series), whole("depth", depth, 1)
    psi = output("depth", len(x), x.shape[1] * depth)
    lib.observe_delay(x, *x.shape, depth, psi)
    return psi


def observe_paper(xy: ArrayLike, heading: ArrayLike, inactive: ArrayLike | None = None) -> Floats:
    """The paper's observables, from xy (n, robots, 2) in m, and heading and inactive (n, robots).

    They are x, y, cos and sin of the heading for each robot; the flags (1 = active) and their sum;
    AND and OR of each pair, then of each triple, of flags; and 1. Without `inactive`, all that
    comes from flags is left out.
    """
    points = floats("xy", xy, (None, None, 2))
    shape = points.shape[:2]
    flags = None if inactive is None else floats("inactive", inactive, shape)
    psi = output("xy", len(points), lib.observe_paper_width(shape[1], flags is not None))
    lib.observe_paper(points, floats("heading", heading, shape), flags, *shape, psi)
    return psi


def observe_steering(ring_xy: ArrayLike, xy: ArrayLike, inactive: ArrayLike) -> Floats:
    """S (n, 2), the sum of the unit vectors from the ring's centre to the inactive robots.

    ring_xy is (n, 2), xy is (n, robots, 2), and inactive is (n, robots), 1 where inactive.
    """
    points = floats("xy", xy, (None, None, 2))
    shape = points.shape[:2]
    ring, s = floats("ring_xy", ring_xy, (len(points), 2)), output("xy", len(points), 2)
    lib.observe_steering(ring, points, floats("inactive", inactive, shape), *shape, s)
    return s
