#!/usr/bin/env bash
# Usage: bundle.sh DESTINATION BINARY...
#
# Copies programs to DESTINATION/bin, and shared libraries to DESTINATION/lib together with all that any of
# them links, glibc excepted. The copies are stripped and find each other wherever the folder is moved.
# Name libraries that are opened with dlopen among the binaries.
set -euo pipefail

if (($# < 2)); then
    echo "Usage: $0 DESTINATION BINARY..." >&2
    exit 2
fi
destination=$1
shift
PATH=$(dirname "$(realpath "$0")")/../.env/build/bin:$PATH
glibc='/(ld-linux[^/]*|lib(c|m|mvec|dl|rt|pthread|resolv|util))\.so[.0-9]* '

linked=$(ldd -- "$@")
if grep 'not found' <<<"$linked" >&2; then
    exit 1
fi

mapfile -t libraries < <(sed -En "\\#$glibc#d; s/.* => (.*) \\(0x.*/\\1/p" <<<"$linked")

declare -A sources
for binary in "${libraries[@]}" "$@"; do
    name=${binary##*/}
    case $name in
    # Apart, so that a program from a newer compiler can keep its own.
    libstdc++.so* | libgcc_s.so*) sources[lib/runtime/$name]=$binary ;;
    *.so | *.so.*)
        soname=$(patchelf --print-soname "$binary" 2>/dev/null) || true
        sources[lib/${soname:-$name}]=$binary
        ;;
    *) sources[bin/$name]=$binary ;;
    esac
done

for path in "${!sources[@]}"; do
    install -D "${sources[$path]}" "$destination/$path"
    strip --strip-unneeded "$destination/$path"
    [[ $path != lib/runtime/* ]] || continue
    # RPATH rather than RUNPATH, as it also serves the libraries that a GPU driver opens.
    patchelf --force-rpath --set-rpath "\$ORIGIN/../lib:\$ORIGIN/../lib/runtime" "$destination/$path"
done
