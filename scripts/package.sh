# shellcheck shell=bash
# Part of ./run: makes build/tessera-VERSION-linux-ARCH.tar.gz, which runs wherever it is unpacked.
: "${root:?}" "${release:?}"

package() {
    # These are opened at run time, so no program lists them. NVIDIA's Vulkan driver needs libEGL, and
    # the SDL2 that ImGui links aborts without SDL3.
    local opened=("$CONDA_PREFIX"/lib/{libvulkan.so.1,libEGL.so.1,libSDL3.so.0})
    case $* in
    "") opened+=("$CONDA_PREFIX/lib/libvulkan_lvp.so") ;;
    --no-lavapipe) ;;
    *)
        usage >&2
        exit 2
        ;;
    esac
    build

    local staging=$root/build/package name archive
    name=tessera-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$release/CMakeCache.txt")-linux-$(uname -m)
    archive=$root/build/$name.tar.gz
    rm -rf "$staging"
    cmake --install "$release" --prefix "$staging/$name" >/dev/null
    cp "$root/LICENSE" "$staging/$name"
    "$root/scripts/bundle.sh" "$staging/$name" "$release"/bin/tessera{,-view} "${opened[@]}"
    tar -C "$staging" --owner=0 --group=0 --numeric-owner -czf "$staging/archive" "$name"
    mv "$staging/archive" "$archive"
    echo "The package is in $archive"
}
