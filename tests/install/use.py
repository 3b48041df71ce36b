"""Use an installed package: the main job, a file, the arena, and BLAS beside NumPy's own."""

import gzip
import sys
import tempfile
from pathlib import Path

import numpy as np

import sskin

assert "site-packages" in sskin.__file__
assert all(sskin.parts().values()), sskin.parts()
assert abs(sskin.Model().critical_mass_ratio() - 0.7719718165) < 1e-9

take = sskin.Arena(inactive=1).run(20)
with tempfile.TemporaryDirectory() as folder:
    plain, packed = Path(folder, "take.csv"), Path(folder, "take.csv.gz")
    take.write(plain)
    packed.write_bytes(gzip.compress(plain.read_bytes()))
    assert sskin.analyze(packed)["v_par"] == sskin.analyze(take)["v_par"] != 0

psi = np.random.default_rng(0).normal(size=(2000, 100))
expected = np.linalg.lstsq(psi[:-1], psi[1:], rcond=None)[0].T
np.testing.assert_allclose(sskin.Dynamics.fit(psi).operators[0], expected, atol=1e-10)

print(f"sskin {sskin.__version__} works on Python {sys.version.split()[0]}, NumPy {np.__version__}")
