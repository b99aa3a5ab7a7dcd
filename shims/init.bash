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
    fi
  done
}

_cudaenv_apply() {
  local _cudaenv_code
  _cudaenv_code=$("$_cudaenv_program" --shell-code bash "$@") || return
  eval "$_cudaenv_code"
}

_cudaenv_hook() {
  local _cudaenv_status=$?
  _cudaenv_look
  if [[ $_cudaenv_now != "${_cudaenv_seen-}" ]]; then
    _cudaenv_apply hook "${_cudaenv_said-}" || _cudaenv_settle
  fi
  return "$_cudaenv_status"
}

# The code that cudaenv prints calls this once the shell is up to date.
_cudaenv_settle() {
  _cudaenv_look
  _cudaenv_seen=$_cudaenv_now
}

function cudaenv {
  local _cudaenv_word=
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
  local inner="builtin $1" earlier
  if declare -F "$1" >/dev/null; then
    earlier=$(declare -f "$1")
    [[ $earlier != *_cudaenv_hook* ]] || return 0
    inner=_cudaenv_earlier_$1
    declare -F "$inner" >/dev/null && return 0
    eval "$inner${earlier#"$1"}"
  fi
  eval "function $1 { $inner \"\$@\" && _cudaenv_hook; }"
}
_cudaenv_wrap cd
_cudaenv_wrap pushd
_cudaenv_wrap popd
unset -f _cudaenv_wrap

if [[ ${PROMPT_COMMAND[*]-} != *_cudaenv_hook* ]]; then
  # The && keeps a failed command's status from ending a shell that runs under set -e.
  # shellcheck disable=SC2128,SC2178  # Of an array this changes the first element, as it should.
  PROMPT_COMMAND="_cudaenv_hook && :${PROMPT_COMMAND:+$'\n'$PROMPT_COMMAND}"
fi
