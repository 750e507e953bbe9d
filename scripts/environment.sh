# shellcheck shell=bash
# Part of ./run: creates the conda-forge environments in .env, and configures CMake to use them.
: "${root:?}" "${release:?}"

micromamba_release=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0

export CONDA_PREFIX=$root/.env/build
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CCACHE_BASEDIR=$root # other checkouts then share the cache
system_path=$PATH
export PATH=$CONDA_PREFIX/bin:$PATH

fail() {
    echo "run: $*" >&2
    exit 1
}

# Runs a command while no other ./run in this checkout is setting up or building.
locked() (
    flock 9
    "$@" 9<&- </dev/null
) 9<"$root/run"

fetch_micromamba() (
    local destination=$1 url expected actual
    url=${TESSERA_MICROMAMBA_URL:-$micromamba_release}/micromamba-linux-$(uname -m | sed 's/x86_64/64/')
    trap 'rm -f "$destination.part"' EXIT

    echo "Fetching $url"
    curl -fsSL -o "$destination.part" "$url" || fail "cannot download $url"
    # The release's checksum file holds the digest alone, which sha256sum --check does not accept.
    expected=$(curl -fsSL "$url.sha256") || fail "cannot download $url.sha256"
    actual=$(sha256sum <"$destination.part")
    [[ ${actual:0:64} == "${expected:0:64}" ]] || fail "$url does not match its published checksum"
    chmod +x "$destination.part"
    mv "$destination.part" "$destination"
)

install_packages() {
    local tool packages
    # Naming the packages is the one way in which all three tools ignore the user's own channels.
    mapfile -t packages < <(sed -En '/^dependencies:/,$ s/^ *- *([^[:space:]]+).*/\1/p' "$2")
    if ! tool=$(type -P micromamba || type -P mamba || type -P conda); then
        local cache=$root/.env/cache
        local -x MAMBA_ROOT_PREFIX=$cache CONDA_PKGS_DIRS=$cache/pkgs XDG_CACHE_HOME=$cache
        tool=$root/.env/micromamba
        [[ -x $tool ]] || fetch_micromamba "$tool"
    fi
    env -u CONDA_PREFIX "$tool" create --yes --prefix "$1" --override-channels --channel conda-forge \
        "${packages[@]}"
}

# Usage: ensure_environment NAME FILE [STALE_FOLDERS]. The folders are deleted with an outdated environment.
ensure_environment() {
    local prefix=$root/.env/$1 file=$root/$2 stamp=$root/.env/$1.stamp wanted
    # Installed files have the prefix written into them, so a checkout that has moved starts again.
    wanted=$(echo "$prefix" && cat "$file")
    # An environment with no stamp is somebody's own work, and is used as it is.
    if [[ -d $prefix ]] && [[ ! -e $stamp || $(<"$stamp") == "$wanted" ]]; then
        return
    fi

    echo "Creating $prefix from $2"
    mkdir -p "$root/.env"
    : >"$stamp"
    rm -rf "$prefix" "${@:3}"
    install_packages "$prefix" "$file"
    escape_spaces_in_gcc_specs "$prefix"
    echo "$wanted" >"$stamp"
} >&2

# The compiler's specs file names the prefix unquoted.
escape_spaces_in_gcc_specs() {
    local specs text
    for specs in "$1"/lib/gcc/*/*/*specs; do
        if [[ -f $specs && $1 == *" "* ]]; then
            text=$(<"$specs")
            rm "$specs" # it may be a hard link into the package cache
            printf '%s\n\n' "${text//"$1"/"${1// /\\ }"}" >"$specs"
        fi
    done
}

# Configures the preset that $preset names, or else release.
configure() {
    locked ensure_environment build environment.yml "$release" "$root"/build/{asan,filament,tsan}
    if [[ ! $root/build/${preset:-release}/build.ninja -nt $root/CMakePresets.json ]]; then
        # mold's dependency files do not escape spaces, which would relink on every run.
        CXX=g++ CMAKE_CXX_COMPILER_LAUNCHER=ccache LDFLAGS=-fuse-ld=mold \
            locked cmake -S "$root" --preset "${preset:-release}" -DCMAKE_LINK_DEPENDS_USE_LINKER=OFF >&2
    fi
}

has_filament() {
    (PATH=$system_path && hash g++ matc cmgen 2>/dev/null) && compgen -G '/usr/include/filament-*' >/dev/null
}

# The peer links Debian's libraries, so the system's compiler and linker build it.
system_cmake() {
    locked env -u CONDA_PREFIX CXX=g++ PATH="$system_path" "$CONDA_PREFIX/bin/cmake" "$@" >&2
}

configure_filament() {
    system_cmake -S "$root/bench/filament" -B "$root/build/filament" --log-level=WARNING -G Ninja \
        -DCMAKE_MAKE_PROGRAM="$CONDA_PREFIX/bin/ninja" -DCMAKE_BUILD_TYPE=Release \
        -DTESSERA_ENVIRONMENT="$CONDA_PREFIX" \
        -DTESSERA_SAMPLE_ASSETS="$(realpath -m "${TESSERA_SAMPLE_ASSETS:-$root/../shared/assets}")"
}
