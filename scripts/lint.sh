# shellcheck shell=bash
# Part of ./run: clang-format, clang-tidy and ShellCheck, with every finding an error.
: "${root:?}" "${release:?}"

# Prints the project's files, new ones included.
project_files() {
    local file
    git -C "$root" ls-files -z --cached --others --exclude-standard | while IFS= read -rd '' file; do
        [[ ! -f $root/$file ]] || echo "$root/$file"
    done
}

# Usage: tidy BUILD_FOLDER [OPTIONS] <FILES. Checks those of the files that the folder compiles.
tidy() {
    # Compiler warnings are left to GCC: clang reads the same flags differently.
    awk -f "$root/scripts/units.awk" - "$1/compile_commands.json" |
        xargs -rd '\n' -n 1 -P "$CMAKE_BUILD_PARALLEL_LEVEL" \
            "$root/.env/lint/bin/clang-tidy" --quiet --extra-arg={-w,--no-default-config} -p "$@"
}

lint() {
    local format=(--dry-run --Werror) tools=$root/.env/lint/bin files status=0
    if [[ ${1:-} == --fix ]]; then
        format=(-i)
        shift
    fi
    if (($#)); then
        files=$(realpath -e -- "$@")
    else
        files=$(project_files)
    fi

    locked ensure_environment lint environment-lint.yml
    configure
    if ninja -C "$release" -t query tessera_generated &>/dev/null; then
        build tessera_generated
    fi

    sed -En '/\.(cpp|hpp|h|glsl|comp|vert|frag)$/p' <<<"$files" |
        xargs -rd '\n' "$tools/clang-format" "${format[@]}" || status=1
    sed -En '/(\.sh|\/run)$/p' <<<"$files" |
        PATH=$tools:$PATH xargs -rd '\n' shellcheck --external-sources --source-path="$root" || status=1
    sed -n '/\.cpp$/p' <<<"$files" | xargs -rd '\n' awk -f "$root/scripts/unused_names.awk" || status=1
    # The environment's GCC has these two paths built in.
    tidy "$release" --extra-arg="-isystem$CONDA_PREFIX/include" \
        --extra-arg="--sysroot=$(g++ -print-sysroot)" <<<"$files" || status=1
    if [[ $files == *"$root/bench/filament/"* ]] && has_filament; then
        configure_filament
        tidy "$root/build/filament" <<<"$files" || status=1
    fi

    ((status == 0)) || fail "lint found the faults above; ./run lint --fix mends the format"
    echo "Lint found nothing."
}
