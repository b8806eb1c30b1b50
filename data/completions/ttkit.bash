# shellcheck shell=bash
# Completion for ttkit's programs.  The options come from --help-all, and test ids from ttrun --list.

_ttkit() {
	local typed=${COMP_LINE:0:COMP_POINT} word before candidate candidates
	word=${typed##* }
	typed=${typed%"$word"}
	read -ra before <<<"$typed"
	COMPREPLY=()
	case ${before[-1]}:$word in
	--id:*) candidates=$(ttrun --list 2>/dev/null) ;;
	--engine:*) candidates=$'local\nslurm' ;;
	--target:*) candidates=$(ttrun --printsolvers 2>/dev/null) ;;
	*:-*) candidates=$("$1" --help-all 2>/dev/null | grep -oE -- '--[a-z][a-z_-]+' | sort -u) ;;
	*) return ;;
	esac
	# Bash replaces only what follows the word's last colon.  Ids never go through compgen, which
	# would expand them.
	while IFS= read -r candidate; do
		[[ $candidate == "$word"* ]] || continue
		candidate=${candidate#"${word%"${word##*:}"}"}
		COMPREPLY+=("$(printf %q "$candidate")")
	done <<<"$candidates"
}

complete -o default -F _ttkit ttfilter ttdiff ttrun ttapprove ttcheck
