# Bash completion for every ges tool. The options come from the tool's own --help.

_ges_tool() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} help value=
    # Bash splits --name=value into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    help=$("${COMP_WORDS[0]}" --help 2>/dev/null)
    if [[ $before =~ ^--[a-z-]+$ && $help =~ \ $before\ ([^[:space:]]+) ]]; then
        value=${BASH_REMATCH[1]}
    fi

    # With no reply, bash completes the names of files.
    COMPREPLY=()
    if [[ $value == *'|'* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "${value//|/ }" -- "$word")
    elif [[ $value == DIR ]]; then
        mapfile -t COMPREPLY < <(compgen -d -- "$word")
    elif [[ -z $value && $word == -* ]]; then
        help=$(sed -nE 's/^  (-., |    )(--[a-z-]+).*/\2/p' <<<"$help")
        mapfile -t COMPREPLY < <(compgen -W "$help" -- "$word")
    fi
}

complete -o default -o filenames -F _ges_tool \
    ges-parse ges-lower ges-asm ges-link ges-dump ges-run ges-conform
