# Sourced by the other scripts. `set_up [EXTRA]` installs what is missing, and puts it on the PATH.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)

set_up() {
    export PATH="$PATH:$root/.swipl/bin"
    # The caller's folder, input and output belong to the command.
    (
        python=$(find_python) || stop "${PYTHON:-Python} is missing or older than 3.14; install Python 3.14 or later"
        cd "$root"
        has swipl || install_swipl
        is_built "${1:-}" || build "${1:-}"
    ) </dev/null >&2
    PATH="$root/.venv/bin:$PATH"
}

has() { command -v "$1" >/dev/null; }
say() { echo "set-up: $*"; }
stop() { say "$*"; exit 1; }
can_apt() { has apt-get && { [ "$EUID" = 0 ] || has sudo; }; }

# The file of the interpreter behind a command, be that a link, a shim or a virtual environment. Fails before 3.14.
interpreter() {
    "$1" -I -c '
import os, sys
sys.exit(sys.version_info < (3, 14) or print(os.path.realpath(sys._base_executable)))' 2>/dev/null
}

# $PYTHON if it is set. Otherwise the version in .python-version, which has every extra, or else any later one.
find_python() {
    if [ -n "${PYTHON:-}" ]; then
        interpreter "$PYTHON"
    else
        # Inside the checkout, pyenv offers only the version in .python-version.
        (cd "$root" && interpreter "python$(cat .python-version)") || (cd / && { interpreter python3 || interpreter python3.15; })
    fi
}

apt_install() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$EUID" = 0 ] || as_root=(sudo "${as_root[@]}")
    say "installing $* with apt"
    "${as_root[@]}" apt-get -qq update
    "${as_root[@]}" apt-get -qq install --no-install-recommends "$@"
}

install_swipl() {
    if has brew; then
        say "installing SWI-Prolog with brew"
        brew install swi-prolog
    elif can_apt; then
        apt_install swi-prolog-nox
    elif has micromamba; then
        say "installing SWI-Prolog from conda-forge, in .swipl"
        micromamba create --yes --quiet --prefix "$root/.swipl" --channel conda-forge swi-prolog
    fi
    has swipl || stop "SWI-Prolog is missing; get it from https://www.swi-prolog.org/Download.html, and put swipl on the PATH"
}

# The folder is part of it, because an editable install points there.
checksum() { { echo "$root" "$python"; cat pyproject.toml CMakeLists.txt cext/*; } | cksum; }

is_built() { [ -x .venv/bin/rrl ] && [ "$(cat ".venv/built$1" 2>/dev/null)" = "$(checksum)" ]; }

can_compile() {
    has "${CXX:-c++}" && "$python" -c '
import ensurepip, os, sysconfig
os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null
}

build() {
    local sum requirements
    sum=$(checksum)
    if ! can_compile && can_apt; then apt_install g++ python3-dev python3-venv; fi
    can_compile || stop "a C++ compiler and Python with its headers and venv are needed"
    if [ "$(interpreter .venv/bin/python)" != "$python" ] || ! .venv/bin/python -c 'import pip' 2>/dev/null; then
        say "making a virtual environment, in .venv, with $python"
        "$python" -m venv --clear .venv
    fi
    say "installing Python packages and compiling cext/ (a few minutes, the first time)"
    rm -f .venv/built*
    # With the build tools in the environment, a rebuild compiles only what has changed.
    requirements=$(.venv/bin/python -c '
import tomllib
print(*tomllib.load(open("pyproject.toml", "rb"))["build-system"]["requires"])')
    pip_install $requirements cmake ninja
    pip_install --no-build-isolation --config-settings "build-dir=.venv/build-$(echo "$root" | cksum | cut -d' ' -f1)" \
        --editable ".${1:+[$1]}"
    .venv/bin/python -m compileall -q rrl # for those whose Python does not write bytecode itself
    echo "$sum" | tee .venv/built >".venv/built$1"
}

pip_install() { .venv/bin/python -m pip install --quiet --disable-pip-version-check "$@"; }
