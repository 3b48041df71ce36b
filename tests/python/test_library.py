import pydoc

import numpy as np
import pytest

import sskin
from sskin._convert import floats


def test_the_build_describes_itself():
    assert list(sskin.parts()) == ["files", "arena", "classifier"]
    assert sskin.vector_path() in ("portable", "avx2", "avx512")


def test_masks_inside_lists_are_lost_samples():
    row = np.ma.array([1, 2], mask=[False, True])
    np.testing.assert_array_equal(floats("xy", [row, [3, 4]]), [[1, np.nan], [3, 4]])
    np.testing.assert_array_equal(floats("xy", [(row, row)]), [[[1, np.nan]] * 2])
    np.testing.assert_array_equal(floats("x", [5, np.ma.masked]), [5, np.nan])


@pytest.mark.needs("pandas")
def test_pandas_na_is_a_lost_sample():
    import pandas as pd

    frame = pd.DataFrame({"x": [1, pd.NA], "y": [3, 4]}, dtype="Float64")
    np.testing.assert_array_equal(floats("xy", frame), [[1, 3], [np.nan, 4]])
    np.testing.assert_array_equal(floats("x", [pd.NA, 2]), [np.nan, 2])


def test_read_only_and_strided_arrays_reach_c_whole():
    values = np.arange(1.0, 11.0)
    values.flags.writeable = False
    assert sskin.gini(values[:5]) == pytest.approx(4 / 15)
    assert sskin.gini(values[1::2]) == pytest.approx(4 / 15)


def test_help_shows_types_by_their_names():
    texts = {name: pydoc.render_doc(getattr(sskin, name)) for name in sskin.__all__}
    assert "angles: ArrayLike" in texts["Gait"]
    assert [name for name, text in texts.items() if "numpy._typing" in text] == []
