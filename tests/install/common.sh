# shellcheck shell=bash
# What the checks of installing share. They work in a folder of their own, outside the checkout.
checkout=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
unset PYTHONPATH SSKIN_LIBRARY

quietly() { "$@" >"$work/log" 2>&1 || { tail -n 40 "$work/log"; exit 1; }; }
expect() { grep -F -- "$1" >/dev/null || { echo "FAIL: no '$1' in the output" >&2; exit 1; }; }
use() { "$@" "$checkout/tests/install/use.py"; }
