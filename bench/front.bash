# shellcheck shell=bash disable=SC2154,SC2317  # Sourced by bench/run; in_turns calls by name.
# What a build pays for `run`'s front and its path map.

direct_version() { median_ms 200 "$root/versions/cuda/12.9.1/bin/nvcc --version"; }
front_version() { median_ms 200 "$view/bin/nvcc --version"; }
verbatim_make() { median_ms 1 "cudaenv --quiet run --verbatim -- make -sB"; }
mapped_make() { median_ms 1 "cudaenv --quiet run -- make -sB"; }

measure_front() {
  local ours theirs view index
  have_installs 5
  mkdir "$project/small"
  cd "$project/small" || return
  view=$(as_user cudaenv --quiet run -- printenv CUDA_HOME)
  read -r ours theirs < <(in_turns 15 front_version direct_version)
  compared "\`nvcc --version\` through the front" "$ours" direct "$theirs" ms 1.3
  for index in {1..200}; do
    printf '#include <stdio.h>\n#include <stdlib.h>\nint f%s(int n) { return printf("%%d", abs(n)); }\n' "$index" >"$index.c"
  done
  # shellcheck disable=SC2016  # These are make's variables.
  printf 'CFLAGS = -O2 -I/usr/local/cuda/include\nall: $(patsubst %%.c,%%.o,$(wildcard *.c))\n' >Makefile
  read -r ours theirs < <(in_turns 9 mapped_make verbatim_make)
  compared "\`make\` of 200 small C files, with the front and the path map" "$ours" "\`--verbatim\`" "$theirs" ms 1.05
  cd "$deep" || return
  rm -r "$project/small"
}
