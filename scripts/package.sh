# shellcheck shell=bash
# Part of ./run: makes build/tessera-VERSION-linux-ARCH.tar.gz, which runs wherever it is unpacked.
: "${root:?}" "${release:?}"

# Packages of which headers, static libraries or fonts end up in the archive.
built_in=(cli11 draco entt font-ttf-dejavu-sans-mono font-ttf-ubuntu glm libvulkan-headers nlohmann_json
    vulkan-memory-allocator)

# Usage: field RECORD KEY, for one of conda's records of an installed package.
field() {
    sed -En "s/^ {2,4}\"$2\": \"(.*)\",?\$/\1/p" "$1"
}

# Those that Tessera's own include, and ImGui's for tessera::app.
copy_headers() {
    mkdir -p "$1"
    (cd "$CONDA_PREFIX/include" && cp -RL --parents entt glm imconfig.h imgui{,_stdlib}.h vk_video vulkan/*.h "$1")
}

# Usage: copy_licences FOLDER. Every library in FOLDER/lib must come from a package that has a licence.
copy_licences() {
    local meta=$CONDA_PREFIX/conda-meta library name record records=() source
    for name in "${built_in[@]}"; do
        records+=("$meta/$name"-[0-9]*.json)
    done
    for library in "$1"/lib/*.so* "$1"/lib/runtime/*; do
        record=$(grep -lF "\"lib/${library##*/}\"" "$meta"/*.json) || fail "no package holds ${library##*/}"
        records+=("${record%%$'\n'*}")
    done
    mkdir "$1/licenses"
    printf '%s\n' "${records[@]}" | sort -u | while IFS= read -r record; do
        name=$(field "$record" name)
        echo "$name $(field "$record" version): $(field "$record" license)" >>"$1/licenses/README"
        case $name in
        libsqlite) continue ;; # in the public domain
        libfreetype6) record=$(echo "$meta"/freetype-[0-9]*.json) ;;
        libgcc | libstdcxx) record=$(echo "$meta"/binutils-[0-9]*.json) ;; # has the GPL, which they lack
        esac
        source=$(field "$record" extracted_package_dir)/info/licenses
        [[ -d $source ]] || fail "the package cache has lost the licence of $name; delete .env to fetch it again"
        case $name in
        libgcc | libstdcxx)
            install -Dm644 -t "$1/licenses/$name" "$source/COPYING3" "$CONDA_PREFIX"/share/licenses/libstdc++/*
            ;;
        *) cp -RL "$source" "$1/licenses/$name" ;;
        esac
    done
}

package() {
    # These are opened at run time, so no program lists them. NVIDIA's Vulkan driver needs libEGL, and
    # the SDL2 that ImGui links aborts without SDL3.
    local opened=("$CONDA_PREFIX"/lib/{libEGL.so.1,libSDL3.so.0,libtbbmalloc.so.2}) suffix=
    case $* in
    "") opened+=("$CONDA_PREFIX/lib/libvulkan_lvp.so") ;;
    --no-lavapipe) suffix=-no-lavapipe ;;
    *)
        usage >&2
        exit 2
        ;;
    esac
    build tessera_installed

    local staging=$root/build/package name folder archive program programs=() shared static
    name=tessera-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$release/CMakeCache.txt")-linux-$(uname -m)
    folder=$staging/$name
    archive=$root/build/$name$suffix.tar.gz
    rm -rf "$staging"
    cmake --install "$release" --prefix "$folder" >/dev/null
    for program in "$folder"/bin/*; do
        programs+=("$release/bin/${program##*/}")
    done
    mapfile -t shared < <(grep -v '\.a$' "$release/dependencies.txt")
    mapfile -t static < <(grep '\.a$' "$release/dependencies.txt")
    "$root/scripts/bundle.sh" "$folder" "${programs[@]}" "${shared[@]}" "${opened[@]}"
    cp "${static[@]}" "$folder/lib"
    strip --strip-debug "$folder"/lib/*.a
    copy_headers "$folder/include/tessera-dependencies"
    copy_licences "$folder"
    cp "$root/LICENSE" "$folder"
    tar -C "$staging" --owner=0 --group=0 --numeric-owner -cf - "$name" | gzip -3 >"$staging/archive"
    mv "$staging/archive" "$archive"
    echo "The package is in $archive"
}
