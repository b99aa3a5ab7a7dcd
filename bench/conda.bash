# shellcheck shell=bash disable=SC2154,SC2317,SC2016  # Sourced by bench/run; in_turns calls by name.
# The conda source, against micromamba and pixi.

# newcomer SCRIPT: the seconds that it takes in an empty home with one kernel in it.
newcomer() {
  local network
  mapfile -t network < <(env | grep -iE '^(\w*_proxy|ssl_cert\w*|\w*_ca_bundle|condarc|mambarc)=')
  seconds env -i "${network[@]}" HOME="$target" LANG=C.UTF-8 CUDAENV_SOURCE=conda \
    PATH="$prefix/bin:$work/peers:${programs:-/usr/bin:/bin}" \
    /bin/bash -ec "cd; mkdir project; cd project; cp '$work/kernel.cu' .; $1"
}

have_peers() {
  mkdir -p "$work/peers"
  ln -sf "$(command -v micromamba)" "$cache/peers/bin/pixi" "$work/peers"
  echo '__global__ void twice(float* x) { x[threadIdx.x] *= 2; }' >"$work/kernel.cu"
}

pixi_project='pixi init --channel conda-forge; pixi add cuda-nvcc=12.4'
kernel_by_cudaenv() { newcomer 'cudaenv run --cuda 12.4 -- nvcc -c kernel.cu'; }
kernel_by_pixi() { newcomer "$pixi_project; pixi run nvcc -c kernel.cu"; }
kernel_by_micromamba() {
  newcomer 'micromamba create --yes --prefix ~/env --channel conda-forge --override-channels cuda-nvcc=12.4
    micromamba run --prefix ~/env nvcc -c kernel.cu'
}

compare_kernels() {
  local ours micromamba pixi
  read -r ours micromamba pixi < <(in_turns 5 kernel_by_cudaenv kernel_by_micromamba kernel_by_pixi)
  compared "$1" "$ours" "$(printf 'the faster of micromamba (%.2f s) and pixi (%.2f s)' "$micromamba" "$pixi")" \
    "$(calculate "[$micromamba, $pixi] | min")" s "$2"
}

measure_kernel() {
  local programs=/usr/bin:/bin ours
  have_peers
  compare_kernels "From nothing to a compiled kernel, CUDA 12.4 from conda" 0.45
  kernel_by_cudaenv >/dev/null
  ours=$(disk_mb)
  kernel_by_pixi >/dev/null
  compared "The disk that this takes" "$ours" pixi "$(disk_mb)" MB
  programs=$work/no-compiler
  mkdir "$programs"
  find /usr/bin -mindepth 1 -regextype egrep ! -regex '.*(gcc|g\+\+|/cc|/c\+\+|/cpp|clang).*' \
    -exec ln -st "$programs" {} +
  compare_kernels "The same with no compiler on PATH" 0.75
}

locked_install() { newcomer "cp '$work'/locked/{.cuda-version,cudaenv.lock} .; cudaenv install --locked --verbose"; }
locked_by_pixi() { newcomer "cp '$work'/locked/pixi.* .; pixi install --locked"; }

measure_locked() {
  local ours theirs
  have_peers
  newcomer "cudaenv local 12.4 --profile minimal; cudaenv lock; $pixi_project --no-install" >/dev/null
  cp -r "$target/project" "$work/locked"
  read -r ours theirs < <(in_turns 5 locked_install locked_by_pixi)
  compared "\`install --locked\` from conda, cold caches" "$ours" "\`pixi install --locked\`" "$theirs" s
  locked_install >/dev/null
  alone "Its solves, and index files downloaded" \
    "$(grep -cE 'micromamba (search|.*=12)' "$work/output" || :) and $(find "$target" -path '*/pkgs/cache/*' -type f ! -name '*.lock' | wc -l)"
}

in_project() {
  (cd "$target/project" && median_ms "$1" "$2" HOME="$target" CUDAENV_SOURCE=conda PATH="$prefix/bin:$work/peers:/usr/bin:/bin")
}
unpinned_run() { in_project 50 'cudaenv run -- true'; }
pixi_run() { in_project 10 'pixi run true'; }

measure_unpinned() {
  local ours theirs
  have_peers
  newcomer "git init; echo 'FROM nvidia/cuda:12.4.1-devel-ubuntu22.04' >Dockerfile; $pixi_project
    cudaenv run -- nvcc -c kernel.cu" >/dev/null
  read -r ours theirs < <(in_turns 5 unpinned_run pixi_run)
  compared "\`run -- true\`, small project with no pin" "$ours" "\`pixi run true\`" "$theirs" ms 0.05
}

# conda_seconds COMMAND...: with the index warm, and the packages cached or not.
conda_seconds() {
  [[ $packages == cached ]] ||
    find "$work/pkgs" -mindepth 1 -maxdepth 1 ! -name cache -exec rm -rf {} +
  seconds env CONDA_PKGS_DIRS="$work/pkgs" CONDA_OVERRIDE_CUDA= CUDAENV_ROOT="$target" "$@"
}
through_cudaenv() {
  conda_seconds "$prefix/bin/cudaenv" install 12.9 --source conda --profile minimal --with nvrtc,curand
}
through_micromamba() {
  conda_seconds micromamba create --yes --quiet --root-prefix "$target" --prefix "$target/env" \
    --channel conda-forge --override-channels cuda-version=12.9 cuda-cudart-dev cuda-nvcc-impl \
    cuda-driver-dev cuda-nvrtc-dev libcurand-dev
}

measure_conda() {
  local packages=cached ours theirs
  mkdir -p "$work/pkgs"
  through_micromamba >/dev/null
  for packages in cached "to download"; do
    read -r ours theirs < <(in_turns 5 through_cudaenv through_micromamba)
    compared "Installing nvcc, NVRTC and cuRAND from conda, packages $packages" "$ours" "\`micromamba create\`" "$theirs" s 1.2
  done
}
