# shellcheck shell=bash disable=SC2154,SC2317  # Sourced by bench/run; in_turns calls by name.
# What `run` adds to Python's start in a large venv.

direct_python() { median_ms 20 ".venv/bin/python -c pass"; }
run_python() { median_ms 20 "cudaenv --quiet run -- .venv/bin/python -c pass"; }

# 200 packages of 250 files and two libraries each. One in ten loads CUDA's runtime and NVRTC from
# the wheels.
make_large_venv() {
  local site index lib=$root/versions/cuda/12.9.1/lib64
  /usr/bin/python3 -m venv --without-pip .venv
  site=$(echo .venv/lib/*/site-packages)
  mkdir -p "$site"/nvidia/{cuda_runtime,cuda_nvrtc}/lib plain gpu
  echo 'int cudaFree(void) { return 0; }' |
    /usr/bin/gcc -shared -fPIC -xc - -Wl,-soname,libcudart.so.12 -o "$site/nvidia/cuda_runtime/lib/libcudart.so.12"
  cp "$lib/libnvrtc.so.12" "$site/nvidia/cuda_nvrtc/lib"
  head -c 12400000 /dev/urandom >constants
  printf '.section .rodata\n.incbin "constants"\n.section .note.GNU-stack,""\n' >constants.s
  /usr/bin/gcc -shared constants.s -o plain/_one.so
  echo 'int cudaFree(), nvrtcVersion(); int f(void) { return cudaFree() + nvrtcVersion(); }' |
    /usr/bin/gcc -shared -fPIC constants.s -xc - -xnone "$site"/nvidia/*/lib/* -o gpu/_one.so
  cp plain/_one.so plain/_two.so
  cp gpu/_one.so gpu/_two.so
  touch {plain,gpu}/{1..250}.py
  for index in {1..200}; do
    cp -al "$([[ $index == *0 ]] && echo gpu || echo plain)" "$site/package$index"
    mkdir "$site/package$index-1.0.dist-info"
  done
  rm -r plain gpu constants constants.s
}

measure_python() {
  local ours theirs added verdict="50 ms more"
  have_installs 5
  mkdir "$project/python"
  cd "$project/python" || return
  make_large_venv
  read -r ours theirs < <(in_turns 9 run_python direct_python)
  added=$(calculate "$ours - $theirs")
  [[ $(calculate "$added <= 50") == true ]] || verdict+=", missed"
  # shellcheck disable=SC2016  # The backticks are Markdown's.
  printf '| `run -- python -c pass`, 200 packages and 5 GB | %.2f ms | direct: %.2f ms | %.0f ms more | %s |\n' \
    "$ours" "$theirs" "$added" "$verdict"
  mkdir "$(echo .venv/lib/*/site-packages)/later-1.0.dist-info"
  alone "The first such run after a \`pip install\`" \
    "$(printf '%.0f ms' "$(median_ms 1 "cudaenv --quiet run -- .venv/bin/python -c pass")")"
  cd "$deep" || return
  rm -r "$project/python"
}
