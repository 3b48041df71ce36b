# The peers that `make bench` measures against. fast_hdbscan 0.2 fails with scikit-learn 1.8 on.
channels: [conda-forge]
dependencies:
  [python=3.12, numpy, scipy, pandas, numba, polars, pyarrow, fast_hdbscan, "scikit-learn<1.8"]
