# Bash completion for Baton's tools: options from each tool's own --help, and otherwise file names.
_baton() {
  COMPREPLY=()
  [[ $2 == -* ]] || return 0
  local options
  options=$("$1" --help 2>/dev/null | grep -oE '(^|[ ,])--?[[:alnum:]#][[:alnum:]#+_-]*=?' | tr -d ' ,' | sort -u)
  mapfile -t COMPREPLY < <(compgen -W "$options" -- "$2")
  [[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace 2>/dev/null || true
}
complete -o default -F _baton baton-{cc,cpp,cc1,as,ld,nm,c++filt,objdump,size,ar,ranlib}
