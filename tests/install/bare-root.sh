#!/bin/bash
# Usage: sudo tests/install/bare-root.sh WHEEL-FOLDER
# In a new Debian root: the wheel with no GSL, then the README and the tutorial from git's HEAD.
set -euo pipefail
dist=$(realpath "$1")
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

inside() { chroot root env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin LANG=C.UTF-8 bash -ec "$1"; }

quietly debootstrap --variant=minbase --include=python3-venv,python3-numpy bookworm root
git clone -q "file://$checkout" root/sskin
cp "$dist"/*.whl root
if inside 'dpkg -l' | grep -E "libgsl|libopenblas|libcsv|libsvm"; then
    echo "FAIL: the root is not bare" >&2
    exit 1
fi
quietly inside 'python3 -m venv --system-site-packages /venv; /venv/bin/pip install --no-index /*.whl'
inside '/venv/bin/python /sskin/tests/install/use.py'

echo "the README and the tutorial"
quietly inside 'cd /sskin; ./quickstart; make -C build install; ldconfig'
for page in README.md doc/tutorial.md; do
    quietly inside "cd \$(mktemp -d); /venv/bin/python /sskin/tests/python/manual.py /sskin/$page"
done
echo "All passed"
