#!/bin/sh
# glpsol.sh SCRIPT [OPTION...] -- FILE...: solve the FILEs with glpsol, and then run SCRIPT.
#
# glpsol reads one model, so the model files are joined, and SCRIPT is put before any data section.
set -eu
script=$1
shift

# Of the options that AMPL's solvers share, these change only what is printed, or ask for what glpsol
# does anyway.  Its own start with two dashes.
flags=
while [ "$1" != -- ]; do
	case $1 in
	objno=1 | round=1 | version | outlev | outlev=* | [01?]) ;;
	--*) flags="$flags $1" ;;
	*)
		echo "glpsol has nothing like the option '$1'" >&2
		exit 77
		;;
	esac
	shift
done
shift

: >joined.mod
for file; do
	shift
	case $file in
	*.dat) set -- "$@" --data "$file" ;;
	*) { cat "$file" && echo; } >>joined.mod ;;
	esac
done

# AMPL defines a set or a parameter with "=", and MathProg with ":=".
awk '
	NR == FNR && FILENAME != "joined.mod" { script = script $0 "\n"; next }
	!placed && /^[ \t]*(set|param)[ \t]+[A-Za-z0-9_]+[ \t]*(\{[^=]*\})?[ \t]*=/ { sub(/=/, ":=") }
	!placed && /^[ \t]*(data|end)[ \t]*;/ { printf "%s", script; placed = 1 }
	{ print }
	END { if (!placed) printf "%s", script }
' "$script" joined.mod >model.mod

# shellcheck disable=SC2086 # The flags are separate words.
exec glpsol $flags --model model.mod "$@" --write solution.txt
