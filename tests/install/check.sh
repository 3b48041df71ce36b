#!/bin/bash
# Usage: tests/install/check.sh TARBALL WHEEL-FOLDER
# Installs libsskin in each way that the manual gives, outside the checkout, and runs the main job.
# The git routes take the checkout's HEAD. The wheel and the sdist are left in WHEEL-FOLDER.
set -euo pipefail
tarball=$(realpath "$1")
dist=$(realpath "$2")
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

check_figure() {
    expect mass_ratio,r_a,r_b,mean_par,sd_par,sd_perp <"$1.csv"
    head -c 4 "$1.png" | expect PNG
}

echo "from the tarball"
tar xf "$tarball"
(
    cd sskin-*/
    quietly ./configure --prefix="$work/prefix"
    quietly make -j "$(nproc)" install
)
rm -rf sskin-*/
prefix/bin/sskin-fig6c --plot figure.png >figure.csv
check_figure figure
for program in prefix/bin/*; do
    expect OPTIONS <"prefix/share/man/man1/${program##*/}.1"
done

echo "through pkg-config, from C and C++"
read -ra flags < <(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags --libs sskin)
for compiler in "gcc -std=c99 -x c" "g++ -std=c++11 -x c++"; do
    $compiler -Wall -Wextra -pedantic -Werror "$checkout/examples/predict.c" "${flags[@]}" -o predict
    LD_LIBRARY_PATH=prefix/lib ./predict | expect "drift 2.394 mm/s"
    for header in prefix/include/sskin/*.h; do
        $compiler -Wall -Wextra -pedantic -Werror -fsyntax-only -Iprefix/include "$header"
    done
done

echo "through CMake, after the prefix has moved"
mv prefix moved
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.19)
project(predict C)
foreach(unmet 99 1.0...1.0.9 1.0...<1.1)
  find_package(sskin \${unmet} QUIET)
  if(sskin_FOUND)
    message(FATAL_ERROR "\${sskin_VERSION} passes for \${unmet}")
  endif()
endforeach()
find_package(sskin 1.0...<2 REQUIRED)
find_package(sskin 1.0 REQUIRED)
add_executable(predict $checkout/examples/predict.c)
target_link_libraries(predict sskin::sskin)
END
quietly cmake -B cmake -DCMAKE_PREFIX_PATH="$work/moved"
quietly cmake --build cmake
cmake/predict | expect "drift 2.394 mm/s"
rm -rf moved

echo "from a git URL, by ./quickstart"
git clone -q "file://$checkout" clone
quietly clone/quickstart
check_figure clone/fig6c

# Debian's NumPy and setuptools serve, so that no package index is needed.
quietly /usr/bin/python3 -m venv --system-site-packages venv
check_pip() {
    echo "by pip, from $1"
    quietly venv/bin/pip install --no-index --no-build-isolation --no-cache-dir "$2"
    venv/bin/python "$checkout/examples/predict.py" | expect "reversal at 0.297"
    use venv/bin/python
    quietly venv/bin/pip uninstall -y sskin
}
PYTHON=$work/venv/bin/python quietly clone/m4/build-wheel "$dist"
rm -rf clone
venv/bin/python -m zipfile -l "$dist"/*.whl | expect licenses/libopenblas
check_pip "the wheel" "$dist"/sskin-*-py3-none-manylinux*.whl
check_pip "a git URL" "git+file://$checkout"
