#!/bin/sh
# Usage: manual.sh BINARY
# Prints the man page: manual.in, with the version and each command's own --help filled in.
set -eu

binary=$1
here=$(dirname "$0")
version=$("$binary" --version)
overview=$("$binary" --help)
commands=$(printf '%s\n' "$overview" | sed -n '/^Commands:$/,/^$/s/^  \([a-z-]*\) .*/\1/p')

sed -e "s/@VERSION@/$version/" -e '/^@COMMANDS@$/,$d' "$here/manual.in"
for command in $commands; do
    help=$("$binary" "$command" --help)
    echo ".SS $command"
    printf '%s\n' "$help" | awk -f "$here/manual.awk"
done
sed '1,/^@COMMANDS@$/d' "$here/manual.in"
