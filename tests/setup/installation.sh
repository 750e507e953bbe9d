#!/usr/bin/env bash
# Uses Tessera as docs/getting-started.md says: from the archive with the system's own tools, and by FetchContent.
set -euo pipefail

root=$(realpath "$(dirname "$0")/../..")
model=$root/examples/gem.gltf
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    echo "installation: $*" >&2
    exit 1
}

# As on a machine that has never seen the checkout.
bare() {
    env -i PATH=/usr/bin:/bin "$@"
}

new_project() {
    mkdir "$1"
    cp "$root/examples/project/CMakeLists.txt" "$1"
    cp "$root/examples/render_model.cpp" "$1/main.cpp"
}

expect_headless() {
    ! bare ldd "$1" | grep -iE 'lib(X11|xcb|wayland|glfw|SDL|GL\.|GLX|imgui)' || fail "$1 links a window system"
}

expect_picture() {
    bare "$1" "$model" "$work/actual.png"
    cmp "$work/actual.png" "$work/expected.png" || fail "$1 drew another picture than the checkout's example"
    rm "$work/actual.png"
    expect_headless "$1"
}

test_archive() {
    local archive prefix="$work/un packed é" project=$work/found
    archive=$("$root/run" package | sed -n 's/^The package is in //p')
    mkdir "$prefix"
    tar -C "$prefix" --strip-components=1 -xf "$archive"
    ! grep -rF "$root" "$prefix/lib/cmake" || fail "the CMake package names the checkout"

    env -i "$prefix/bin/tessera" render "$model" -o "$work/command.png" --size 64x64
    "$root/run" tessera render "$model" -o "$work/own.png" --size 64x64
    cmp "$work/command.png" "$work/own.png"
    expect_headless "$prefix/bin/tessera"

    # The second program links windows, text and every module.
    new_project "$project"
    cat >>"$project/CMakeLists.txt" <<CMAKE
add_executable(window "$root/examples/sprite.cpp")
target_link_libraries(window PRIVATE "\$<LINK_LIBRARY:WHOLE_ARCHIVE,tessera::app>")
CMAKE
    bare cmake -S "$project" -B "$project/build" -DCMAKE_PREFIX_PATH="$prefix" --log-level=WARNING >/dev/null
    bare cmake --build "$project/build" --parallel 2 >/dev/null
    expect_picture "$project/build/thumbnail"
    bare "$project/build/window" --headless --frames 1 --screenshot "$work/window.png"
    ! bare ldd "$prefix"/bin/* "$project"/build/{thumbnail,window} | grep -E "not found|$(realpath "$root/.env")" ||
        fail "the archive lacks a library"
}

test_fetch_content() (
    local origin=$work/origin project=$work/fetched source=$work/fetched/build/_deps/tessera-src
    mkdir "$origin"
    (cd "$root" && git ls-files -z --cached --others --exclude-standard |
        tar --null --ignore-failed-read -T - -cf -) | tar -C "$origin" -xf -
    git -C "$origin" init -qb main
    git -C "$origin" add -A
    git -C "$origin" -c user.name=test -c user.email=test@localhost commit -qm test

    new_project "$project"
    configure() {
        PATH=$source/.env/build/bin:$root/.env/build/bin:$PATH CXX=g++ cmake -S "$project" -G Ninja \
            -DCMAKE_BUILD_TYPE=Release -DTESSERA_URL="file://$origin" --log-level=WARNING "$@" >/dev/null
    }
    export PATH=$root/.env/build/bin:$PATH
    configure -B "$project/build" -DCMAKE_PREFIX_PATH="$root/.env/build"
    # What was fetched is built where, and as, the checkout builds itself, so that ccache knows nearly every file.
    ln -s "$root/.env" "$source/.env"
    configure -B "$source/build/release" -DFETCHCONTENT_SOURCE_DIR_TESSERA="$source" \
        -DCMAKE_PREFIX_PATH="$source/.env/build" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
        -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
    CCACHE_BASEDIR=$source cmake --build "$source/build/release" >/dev/null
    expect_picture "$source/build/release/thumbnail"
)

"$root/run" build example_render_model
bare "$root/build/release/bin/example_render_model" "$model" "$work/expected.png"
test_archive
test_fetch_content
echo "Both ways of installing work."
