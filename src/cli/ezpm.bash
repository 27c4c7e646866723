# shellcheck shell=bash
# Bash completion for ezpm. Commands, options, models and events all come from ezpm itself.

# Offers those lines of stdin that start with $1, in any case. $2 is the part of the word that bash
# will replace, which starts after the last colon or equals sign.
_ezpm_offer() {
	local typed=$1 replaced=$2 candidate
	while IFS= read -r candidate; do
		if [[ ${candidate,,} != "${typed,,}"* ]]; then
			continue
		elif ((${#replaced} > ${#typed})); then
			COMPREPLY+=("${replaced%"$typed"}$candidate")
		else
			COMPREPLY+=("${candidate:${#typed}-${#replaced}}")
		fi
	done
}

_ezpm() {
	local ezpm=${1/#\~/$HOME} replaced=$2 line=${COMP_LINE:0:COMP_POINT}
	local words word=${line##*[[:blank:]]} listing=() wanted='' with_value='' i
	# COMP_WORDS is of no use, since it cuts event names at their colons.
	read -ra words <<<"${line%"$word"}"
	if [[ $word == --*=* ]]; then
		words+=("${word%%=*}")
		word=${word#*=}
	fi
	local command=${words[1]-} previous=${words[-1]}
	COMPREPLY=()

	# In the help, one blank parts an option from its value.
	[[ $command != @(record|measure|simulate) ]] || with_value=$("$ezpm" "$command" --help |
		sed -nE 's/^ *((-.), )?(--[a-z-]+) [^ ].*/ \2 \3 /p')
	for ((i = 2; i < ${#words[@]}; i++)); do
		case ${words[i]} in
		--cpu) listing=(--cpu "${words[i + 1]-}") ;;
		--cpu=*) listing=("${words[i]}") ;;
		-- | [!-]*) [[ -z $with_value ]] || return ;; # the rest is the program's
		*) [[ $with_value != *" ${words[i]} "* ]] || i=$((i + 1)) ;;
		esac
	done

	case $command,$previous,$word in
	*,--cpu,*) wanted=$("$ezpm" list --cpus --names) ;;
	report,--by,*) wanted=$'region\nrank\nthread' ;;
	*,*,-*) wanted=$("$ezpm" ${command:+"$command"} --help |
		sed -n 's/^ *\(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p') ;;
	,* | help,help,*) wanted=$("$ezpm" --help | sed -n '/^Commands:/,/^$/s/^  \([^ ]*\).*/\1/p') ;;
	list,* | check,* | explain,* | *,-e,* | *,--events,* | *,--fail-above,* | *,--fail-below,*)
		word=${word##*[,\{]}
		[[ $command == explain ]] && listing+=(--all)
		[[ $word == *[!:]:* && $word != *::* && $line != *--cpu* ]] && listing+=(--tracepoints)
		if [[ $word == @* ]]; then
			wanted=$("$ezpm" list @ | sed -n 's/^  \(@[^ ]*\).*/\1/p')
		else
			wanted=$("$ezpm" list --names "${listing[@]}" -- "$word")
		fi
		;;
	*) return ;;
	esac 2>/dev/null
	compopt +o default 2>/dev/null
	[[ -z $wanted ]] || _ezpm_offer "$word" "$replaced" <<<"$wanted"
}

complete -o default -F _ezpm ezpm
