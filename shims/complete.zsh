#compdef cudaenv
_cudaenv() {
  local -a offers
  offers=(${(f)"$(command "${_cudaenv_program:-cudaenv}" complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#offers )); then compadd -a offers; else _files; fi
}
if [[ ${funcstack[1]-} == _cudaenv ]]; then
  # zsh has loaded this file from fpath.
  _cudaenv "$@"
elif (( $+functions[compdef] )); then
  compdef _cudaenv cudaenv
fi
