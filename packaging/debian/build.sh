#!/bin/sh
# Usage: build.sh BUILD VERSION MAINTAINER OUTPUT
# Run from the top of the checkout. Makes a Debian package of a finished build, without root.
set -eu
build=$1 version=$2 maintainer=$3 output=$4
umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/handlesan
usr=$root/usr

packaging/install.sh install "$build" "$usr"
strip --strip-debug "$usr/bin/handlesan" "$usr"/lib/handlesan/*.so
gzip -9n "$usr/share/man/man1/handlesan.1"
# Debian's zsh looks here.
mv "$usr/share/zsh/site-functions" "$usr/share/zsh/vendor-completions"
{
    cat LICENSE
    echo
    cat packaging/libiberty-notice.txt
    echo "Those licences are in /usr/share/common-licenses."
} >"$usr/share/doc/handlesan/copyright"

mkdir "$root/DEBIAN"
echo 'Source: handlesan' >"$work/debian/control"
linked=$(cd "$work" && dpkg-shlibdeps -O "$usr/bin/handlesan" "$usr"/lib/handlesan/*.so)
# libunwind is loaded with dlopen, which dpkg-shlibdeps cannot see.
depends="${linked#shlibs:Depends=}, libunwind8"

escaped() {
    printf '%s\n' "$1" | sed 's/[\\&/]/\\&/g'
}
sed -e "s/@VERSION@/$version/" -e "s/@ARCHITECTURE@/$(dpkg --print-architecture)/" \
    -e "s/@MAINTAINER@/$(escaped "$maintainer")/" -e "s/@DEPENDS@/$(escaped "$depends")/" \
    -e "s/@SIZE@/$(du -sk --apparent-size "$usr" | cut -f1)/" \
    packaging/debian/control.in >"$root/DEBIAN/control"
(cd "$root" && find usr -type f -exec md5sum {} + | sort -k2 >DEBIAN/md5sums)

dpkg-deb --root-owner-group --build "$root" "$output.part" >/dev/null
mv "$output.part" "$output"
echo "$output"
