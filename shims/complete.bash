# shellcheck shell=bash
# Completions for cudaenv. Where it offers nothing, bash offers files.
_cudaenv_complete() {
  mapfile -t COMPREPLY < <(command "${_cudaenv_program:-cudaenv}" complete -- \
    "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _cudaenv_complete cudaenv
