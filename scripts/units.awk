# Usage: awk -f units.awk FILE_LIST compile_commands.json
# Prints each compiled file that is listed, and each of CMake's units that includes a listed file.

function includes_listed(unit,    line, parts, found) {
    while ((getline line <unit) > 0) {
        found += split(line, parts, "\"") == 3 && parts[2] in listed
    }
    return found
}

NR == FNR { listed[$0]; next }

/^ *"file":/ {
    split($0, fields, "\"")
    file = fields[4]
    if (file in listed || (file ~ /\/Unity\/unity_[^\/]*$/ && includes_listed(file))) {
        print file
    }
}
