# Describes all that the selection depends on, with builtins alone.
_cudaenv_look() {
  emulate -L zsh
  setopt no_multibyte
  local _cudaenv_file _cudaenv_text
  typeset -g _cudaenv_now="$PWD|@SELECTORS@"
  for _cudaenv_file in $_cudaenv_watch; do
    if [[ -f $_cudaenv_file && -r $_cudaenv_file ]]; then
      _cudaenv_text=
      read -r -u 0 -k 65536 _cudaenv_text <$_cudaenv_file || :
      _cudaenv_now+="|$_cudaenv_file|$_cudaenv_text"
    elif [[ -d $_cudaenv_file ]]; then
      for _cudaenv_text in $_cudaenv_file/*(N); do
        _cudaenv_now+="|$_cudaenv_text"
      done
    fi
  done
}

_cudaenv_apply() {
  emulate -L zsh
  local _cudaenv_code
  _cudaenv_code=$(_OLD_VIRTUAL_PATH=${_OLD_VIRTUAL_PATH-} "$_cudaenv_program" --shell-code zsh "$@") || return
  eval "$_cudaenv_code"
}

_cudaenv_hook() {
  emulate -L zsh
  _cudaenv_look
  if [[ $_cudaenv_now != "${_cudaenv_seen-}" ]]; then
    _cudaenv_apply hook "${_cudaenv_said-}" || _cudaenv_settle
  fi
}

# The code that cudaenv prints calls this once the shell is up to date.
_cudaenv_settle() {
  _cudaenv_look
  typeset -g _cudaenv_seen=$_cudaenv_now
}

# Tools that snapshot a shell may drop its variables, and functions whose names begin with _.
function cudaenv {
  local _cudaenv_word=
  if [[ -z ${_cudaenv_program-} ]] || ! typeset -f _cudaenv_hook >/dev/null; then
    eval "$(@PROGRAM@ init zsh)"
  fi
  for _cudaenv_word in "$@"; do
    [[ $_cudaenv_word == -* ]] || break
  done
  case $_cudaenv_word in
    use | shell | local | global) _cudaenv_apply "$@" ;;
    *) "$_cudaenv_program" "$@" && _cudaenv_hook ;;
  esac
}

() {
  emulate -L zsh
  typeset -ga precmd_functions chpwd_functions
  precmd_functions=(_cudaenv_hook ${precmd_functions:#_cudaenv_hook})
  chpwd_functions=(_cudaenv_hook ${chpwd_functions:#_cudaenv_hook})
}
