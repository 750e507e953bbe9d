# Usage: awk -v scratch=FOLDER -f units.awk FILE_LIST compile_commands.json
# Prints a line of clang-tidy's arguments for each unit that holds a listed file. Listed files make one unit
# if they have the same target, folder and flags; units that CMake has made stay as they are. A unit is
# checked as its first file, with a list of the others included before it.

function value(line) {
    sub(/^ *"[a-z]+": "/, "", line)
    sub(/",?$/, "", line)
    return line
}

function others(unit) {
    return scratch "/" unit ".inc"
}

function includes_listed(unit,    line, parts, found) {
    while ((getline line <unit) > 0) {
        found += split(line, parts, "\"") == 3 && parts[2] in listed
    }
    return found
}

NR == FNR { listed[$0]; next }

/^ *"command":/ {
    key = $0
    sub(/\/[^\/]*\.o(\\")? -c .*/, "", key) # leaves the flags and the object's folder
}

/^ *"file":/ {
    file = value($0)
    if (file ~ /\/Unity\/unity_[^\/]*$/) {
        if (includes_listed(file)) {
            print "\"" file "\""
        }
    } else if (file in listed && key in unit_of) {
        print "#include \"" file "\"" >others(unit_of[key])
    } else if (file in listed) {
        unit_of[key] = ++count
        firsts[count] = file
        printf "" >others(count)
    }
}

END {
    for (unit = 1; unit <= count; ++unit) {
        close(others(unit))
        print "\"" firsts[unit] "\" \"--extra-arg=--include=" others(unit) "\""
    }
}
