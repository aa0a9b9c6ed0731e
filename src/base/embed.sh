#!/bin/sh
# Prints C source that holds the named files, for base/embedded.h.
set -eu

echo '#include "base/embedded.h"'
index=0
for path in "$@"; do
    echo "static const char file_${index}[] = \"\""
    od -An -v -to1 "$path" | sed -e 's/ *$//' -e 's/  */\\/g' -e 's/.*/"&"/'
    echo ';'
    index=$((index + 1))
done

echo 'const EmbeddedFile embedded_files[] = {'
index=0
for path in "$@"; do
    echo "{\"$path\", {file_$index, sizeof file_$index - 1}},"
    index=$((index + 1))
done
echo '};'
echo "const size_t embedded_file_count = $#;"
