# shellcheck shell=bash
# Part of ./run: the tests that need no GPU under the sanitizers, and the fuzzer.
: "${root:?}"

asan=$root/build/asan

# The tests leave their fixtures for the fuzzer. Sample files take long and are nothing to start it from.
test_with_asan() {
    rm -rf "$asan/fixtures"
    TESSERA_SAMPLE_ASSETS='' TESSERA_FIXTURES=$asan/fixtures preset=asan build cpu_tests
}

sanitize() {
    fuzz --runs 3000 --seed 1
    TESSERA_SAMPLE_ASSETS='' preset=tsan build cpu_tests
}

fuzz() {
    local runs=100000 seed=$RANDOM
    while [[ ${1:-} == --* ]]; do
        case $1 in
        --runs) runs=${2:-} ;;
        --seed) seed=${2:-} ;;
        *) fail "fuzz takes --runs and --seed, not $1" ;;
        esac
        [[ ${2:-} =~ ^[0-9]+$ ]] || fail "$1 needs a number"
        shift 2
    done
    test_with_asan
    preset=asan build tessera_fuzz
    "$asan/bin/tessera_fuzz" "$asan/fixtures" "$asan/case" "$runs" "$seed" "$@" ||
        fail "fuzzing with --seed $seed failed; the files of the last case are in $asan/case"
}
