# Usage: awk -f unused_names.awk FILES
# Finds `using a::name;` and `namespace name = a;` whose name the rest of the file does not use. clang-tidy
# looks for those only in the file that it was started on, and not in the others of a unit.

function report(    name) {
    for (name in unused) {
        print unused[name] ": error: '" name "' is unused"
        status = 1
    }
    split("", unused)
}

FNR == 1 { report() }

/^#include "/ { split("", unused) } # GLSL that is included as C++ may use them

{
    code = $0
    gsub(/"([^"\\]|\\.)*"|\/\/.*/, "", code)
    for (name in unused) {
        if (code ~ "(^|[^[:alnum:]_:.])" name "([^[:alnum:]_]|$)") {
            delete unused[name]
        }
    }
}

# Namespaces are in lower case, so what a class takes from its base is passed over.
code ~ /^ *(using [a-z0-9_:]*::[[:alnum:]_]+;|namespace [[:alnum:]_]+ =)/ {
    sub(/(;| =).*/, "", code)
    sub(/.*[ :]/, "", code)
    unused[code] = FILENAME ":" FNR
}

END {
    report()
    exit status
}
