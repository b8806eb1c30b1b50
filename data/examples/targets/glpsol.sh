#!/bin/sh
# glpsol.sh SCRIPT [OPTION...] -- FILE...: solve the FILEs with glpsol, and then run SCRIPT.
#
# glpsol reads one model, so the model files are joined with SCRIPT, less their data sections.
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

# Append the model on standard input to joined.mod, up to its "data;" or "end;", and write the data
# section to the file $1.  Print "solves" if it has a solve statement.
split_model() {
	awk -v data="$1" '
	function end_statement() {
		sub(/^}+/, "", words)
		if (words == "solve") print "solves"
		if (words == "data" || words == "end") section = words
		if (section) sub(/(data|end)[^}]*$/, "", pending)
		printf "%s%s", pending, (section ? "\n" : "") >>"joined.mod"
		if (section == "data") print "data;" rest >data
		words = pending = ""
	}
	# Take the next string, word or sign off the line.  A comment gives a blank.
	function next_token(    size, token) {
		if (in_comment) {
			size = index(rest, "*/")
			in_comment = !size
			size = size ? size + 1 : length(rest)
		} else {
			match(rest, /^(#.*|\/\*|"[^"]*"|\047[^\047]*\047|[A-Za-z0-9_]+|[ \t\r]+|.)/)
			size = RLENGTH
			token = substr(rest, 1, size)
			in_comment = token == "/*"
		}
		rest = substr(rest, size + 1)
		return token ~ /^(#|\/\*)/ || token == "" ? " " : token
	}
	section == "data" { print >data }
	section { next }
	# AMPL defines a set or a parameter with "=", and MathProg with ":=".
	/^[ \t]*(set|param)[ \t]+[A-Za-z0-9_]+[ \t]*(\{[^=]*\})?[ \t]*=/ { sub(/=/, ":=") }
	{
		for (rest = $0; rest != "" && !section;) {
			token = next_token()
			pending = pending token
			if (token == ";") end_statement()
			else if (token !~ /^[ \t\r]/) words = words token
		}
		if (!section) pending = pending "\n"
	}
	END {
		if (in_comment) pending = pending "/*"
		printf "%s", pending >>"joined.mod"
	}'
}

: >joined.mod
solves=
count=0
for file; do
	shift
	case $file in
	*.dat) set -- "$@" --data "$file" ;;
	*)
		count=$((count + 1))
		data=section-$count.dat
		rm -f "$data"
		solves=$solves$(split_model "$data" <"$file")
		[ ! -e "$data" ] || set -- "$@" --data "$data"
		;;
	esac
done

# A model may have only one solve statement.
if [ "$solves" ]; then sed '/^solve;$/d' "$script"; else cat "$script"; fi >>joined.mod

# shellcheck disable=SC2086 # The flags are separate words.
glpsol $flags --model joined.mod "$@" --write solution.txt

# Where there is no solution, glpsol still exits with 0, and gives 0 as the objective.
status=$(sed -n 's/^c Status: *//p' solution.txt)
case $status in
OPTIMAL | 'INTEGER OPTIMAL' | 'INTEGER NON-OPTIMAL') ;;
*)
	echo "glpsol found no solution (status $status); the model may be infeasible or unbounded" >&2
	exit 1
	;;
esac
