#!/bin/sh
# Usage: deb.sh BINARY FOLDER MAINTAINER
# Builds a Debian package in FOLDER. Run it from the top of the checkout; it needs no root.
set -eu
umask 022

binary=$1 folder=$2 maintainer=$3
version=$("$binary" --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)
package=$folder/shapecheck_${version}_$architecture.deb

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tree=$scratch/debian/shapecheck

sh src/packaging/install.sh add "$tree/usr" "$binary"
strip --remove-section=.comment "$tree/usr/bin/shapecheck"
gzip -9n "$tree/usr/share/man/man1/shapecheck.1"
size=$(du -sk --apparent-size "$tree" | cut -f 1)
mkdir "$tree/DEBIAN"

# dpkg-shlibdeps works only beside a debian/control, though it needs nothing from it.
: >"$scratch/debian/control"
libraries=$(cd "$scratch" && dpkg-shlibdeps --warnings=0 -O debian/shapecheck/usr/bin/shapecheck)

cat >"$tree/DEBIAN/control" <<END
Package: shapecheck
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $size
Depends: ${libraries#shlibs:Depends=}, ca-certificates
Section: devel
Priority: optional
Description: measure the structured output of language models
 Runs YAML and Lua suites against model providers, to find which schema shape,
 mode and model give right answers, and whether that has got worse. It writes
 JUnit, HTML and Markdown reports.
END
(cd "$tree" && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)

# xz, since older versions of dpkg cannot read Ubuntu's default.
dpkg-deb --root-owner-group -Zxz --build "$tree" "$package" >/dev/null
echo "$package"
