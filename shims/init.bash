# shellcheck shell=bash disable=SC2154  # cudaenv sets _cudaenv_program and _cudaenv_watch.

# Describes all that the selection depends on, with builtins alone.
_cudaenv_look() {
  local _cudaenv_file _cudaenv_text
  _cudaenv_now="$PWD|@SELECTORS@"
  for _cudaenv_file in ${_cudaenv_watch[@]+"${_cudaenv_watch[@]}"}; do
    if [[ -f $_cudaenv_file ]]; then
      _cudaenv_text=
      IFS= read -r -N 65536 _cudaenv_text 2>/dev/null <"$_cudaenv_file" || :
      _cudaenv_now+="|$_cudaenv_file|$_cudaenv_text"
    elif [[ -d $_cudaenv_file ]]; then
      _cudaenv_text=$_cudaenv_file
      shopt -q failglob || printf -v _cudaenv_text %s "$_cudaenv_file"/*
      _cudaenv_now+="|$_cudaenv_text"
    fi
  done
}

_cudaenv_apply() {
  local _cudaenv_code
  _cudaenv_code=$(_OLD_VIRTUAL_PATH=${_OLD_VIRTUAL_PATH-} "$_cudaenv_program" --shell-code bash "$@") || return
  eval "$_cudaenv_code"
}

_cudaenv_hook() {
  _cudaenv_look
  if [[ $_cudaenv_now != "${_cudaenv_seen-}" ]]; then
    _cudaenv_apply hook "${_cudaenv_said-}" || _cudaenv_settle
  fi
}

# The code that cudaenv prints calls this once the shell is up to date.
_cudaenv_settle() {
  _cudaenv_look
  _cudaenv_seen=$_cudaenv_now
}

# Tools that snapshot a shell may drop its variables, and functions whose names begin with _.
function cudaenv {
  local _cudaenv_word=
  if [[ -z ${_cudaenv_program-} ]] || ! declare -F _cudaenv_hook >/dev/null; then
    eval "$(@PROGRAM@ init bash)"
  fi
  for _cudaenv_word in "$@"; do
    [[ $_cudaenv_word == -* ]] || break
  done
  case $_cudaenv_word in
    use | shell | local | global) _cudaenv_apply "$@" ;;
    *) "$_cudaenv_program" "$@" && _cudaenv_hook ;;
  esac
}

# Wrapped so that `cd project && make` is right. Another tool's wrapper is kept and called.
_cudaenv_wrap() {
  local inner=_cudaenv_earlier_$1 earlier program
  if declare -F "$1" >/dev/null; then
    earlier=$(declare -f "$1")
    [[ $earlier != *_cudaenv_hook* ]] || return 0
    declare -F "$inner" >/dev/null && return 0
    eval "$inner${earlier#"$1"}"
  fi
  printf -v program %q "$_cudaenv_program"
  eval "function $1 {
    if declare -F $inner >/dev/null; then $inner \"\$@\"; else builtin $1 \"\$@\"; fi || return
    if [[ -n \${_cudaenv_program-} ]] && declare -F _cudaenv_hook >/dev/null; then
      _cudaenv_hook
    elif [[ -x $program ]]; then
      eval \"\$($program init bash)\"
    fi
  }"
}
_cudaenv_wrap cd
_cudaenv_wrap pushd
_cudaenv_wrap popd
unset -f _cudaenv_wrap

if [[ ${PROMPT_COMMAND[*]-} != *_cudaenv_hook* ]]; then
  # If it is exported, a child shell gets it without the functions. The && keeps a failed command's
  # status from ending a shell that runs under set -e.
  # shellcheck disable=SC2016,SC2128,SC2178  # Of an array this changes the first element, as it should.
  PROMPT_COMMAND='_cudaenv_last=$?; _cudaenv_prompt() { ! declare -F _cudaenv_hook >/dev/null || _cudaenv_hook; return "$_cudaenv_last"; }; _cudaenv_prompt && :'${PROMPT_COMMAND:+$'\n'$PROMPT_COMMAND}
fi
