#!/bin/bash
# dist-bin.sh NAME: write NAME.tar.gz, with programs that run from any folder and need no library
# but glibc.  "make dist-bin" calls it from the build folder.  They need at least the glibc that they
# were built against, so build on the oldest system that they are to serve.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
name=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tree=$scratch/$name

# lacks MACRO FORMAT: name the format if the build has no reader for it.
lacks() { grep -q "^#define HAVE_$1 " "$scratch/build-config.h" || echo "  $2"; }
binaries() { find "$tree/bin" "$tree/libexec" -type f -print0; }

# These three libraries bring dozens of others with them, which cannot all be linked statically.
(cd "$scratch" && "$source/configure" --quiet --prefix="/$name" --disable-dependency-tracking \
	--without-cfitsio --without-hdf5 --without-libarchive CFLAGS=-O2)
make -s -C "$scratch" -j"$(nproc)" install-strip DESTDIR="$scratch" >/dev/null

others=$(binaries | xargs -0 objdump -p | awk '$1 == "NEEDED" { print $2 }' | sort -u |
	grep -Ev '^(lib(c|m|dl|rt|pthread)\.so|ld-linux)' || true)
if [[ $others ]]; then
	echo "dist-bin: these libraries could not be linked statically: ${others//$'\n'/ }" >&2
	exit 1
fi
glibc=$(binaries | xargs -0 objdump -T | grep -o 'GLIBC_2[.0-9]*' | sort -V | tail -n 1)

cp "$source"/{README,NEWS} "$tree"
{
	echo "Put bin/ on your PATH.  The folder may be moved, and needs only glibc ${glibc#*_} or later."
	echo "These programs cannot read the following; build ttkit from source for them."
	lacks CFITSIO FITS
	lacks HDF5 "HDF5 and NetCDF-4"
	lacks ARCHIVE "tar files of logs"
	lacks LZMA "files compressed with xz"
	lacks ZSTD "files compressed with zstd"
	lacks BZIP2 "files compressed with bzip2"
	lacks LZ4 "VTK arrays compressed with LZ4"
} | tee "$tree/README.binary"
tar -C "$scratch" --owner=0 --group=0 -czf "$name.tar.gz" "$name"
echo "dist-bin: wrote $name.tar.gz"
