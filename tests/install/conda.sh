#!/bin/bash
# Usage: tests/install/conda.sh WHEEL-FOLDER
# In conda-forge environments: the wheel on the oldest and the newest Python, then the sdist.
set -euo pipefail
dist=$(realpath "$1")
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

environment() { quietly micromamba create -y -p "$work/$1" -c conda-forge pip "${@:2}"; }
inside() { micromamba run -p "$work/$1" "${@:2}"; }
pip_install() { inside "$1" pip install --no-index --no-build-isolation --no-cache-dir "$2"; }

environment oldest python=3.10 numpy=1.21
environment newest python=3.14 numpy
for name in oldest newest; do
    quietly pip_install $name "$dist"/*.whl
    use inside $name python
done

echo "from source, with conda-forge's compilers and libraries"
environment source python numpy setuptools c-compiler cxx-compiler make autoconf automake libtool \
    pkg-config gsl openblas libsvm zlib
if pip_install source "$dist"/*.tar.gz >refusal 2>&1; then
    echo "FAIL: it was installed without libcsv" >&2
    exit 1
fi
expect "conda-forge lacks it" <refusal
expect "SSKIN_CONFIGURE=--without-libcsv" <refusal

SSKIN_CONFIGURE=--without-libcsv quietly pip_install source "$dist"/*.tar.gz
inside source python "$checkout/examples/predict.py" | expect "reversal at 0.297"
inside source python -c 'import sskin; print(sskin.parts())' | expect "'classifier': True"
