#!/bin/sh
# Prints the path of an interpreter of the Python version $1: one on PATH, or else one that uv finds or downloads.
# Every pinned package has a wheel for the version in .python-version, so pip compiles nothing for it.
set -eu
version=$1

for candidate in "python$version" python3; do
    "$candidate" -c 'import sys; assert "%d.%d" % sys.version_info[:2] == sys.argv[1]; print(sys.executable)' \
        "$version" 2>/dev/null && exit
done

echo "Python $version is not on PATH. Getting it with uv." >&2
temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT
# In the checkout, pyenv reads .python-version and refuses to run python3 if that version is not installed.
cd "$temporary_directory"
if ! command -v uv >/dev/null; then
    python3 -m venv uv && uv/bin/python -m pip install --quiet uv >&2
    PATH=$PWD/uv/bin:$PATH
fi
uv python find --system "$version" 2>/dev/null && exit
uv python install --system-certs --no-bin "$version" >&2 && uv python find --system "$version" && exit
echo "uv could not download Python $version. Install it, and run make again." >&2
exit 1
