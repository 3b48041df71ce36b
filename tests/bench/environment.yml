# The peers that `make bench` measures against.
channels: [conda-forge]
dependencies: [python=3.12, numpy, scipy, pandas, numba, polars, pyarrow, fast_hdbscan]
