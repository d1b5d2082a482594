# Usage: zsh -f complete.zsh FOLDER LINE
# Types LINE and a tab into a real zsh that has FOLDER's completions, and prints what the line became.
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D"
zpty -w shell 'show() { print -r -- "$BUFFER" >line; exit }; zle -N show; bindkey "^T" show; print READY$?'
zpty -r shell seen '*READY0*'
zpty -w -n shell "$2"$'\t\C-t'
while zpty -r shell seen; do :; done
cat line
