# shellcheck shell=bash disable=SC2154,SC2317,SC2016  # Sourced by bench/run; in_turns calls by name.
# What a shell waits for: shims, prompts, switches and start-up.

project=$home/project
deep=$project/a/b/c/d/e
root=$home/.cudaenv

# A machine with a driver and a GPU, so that the check has something to judge.
describe_machine() {
  local gpu=$work/system/sys/bus/pci/devices/0000:01:00.0
  mkdir -p "$gpu" "$work/system/sys/module/nvidia"
  echo 580.65.06 >"$work/system/sys/module/nvidia/version"
  echo 0x10de >"$gpu/vendor"
  echo 0x030200 >"$gpu/class"
  echo 0x20b0 >"$gpu/device"
}

# Copies of the real toolkit, under other versions' names, until there are that many.
have_installs() {
  local index=0
  if [[ ! -d $root ]]; then
    describe_machine
    as_user cudaenv --quiet install 12.9
    echo 'int main(void) { return 0; }' | /usr/bin/gcc -O2 -xc - -o "$root/versions/cuda/12.9.1/bin/tiny"
    mkdir -p "$deep"
    echo 12.9 >"$project/.cuda-version"
  fi
  find "$root/versions/cuda" -mindepth 1 -maxdepth 1 ! -name 12.9.1 -exec rm -rf {} +
  for ((index = 0; index < $1 - 1; ++index)); do
    cp -al "$root/versions/cuda/12.9.1" "$root/versions/cuda/12.$((index % 9)).$((index / 9))"
  done
  as_user cudaenv --quiet rehash
  cd "$deep" || return
}

call=tiny
direct_call() { median_ms 200 "$root/versions/cuda/12.9.1/bin/$call"; }
shim_call() { median_ms 200 "$root/shims/$call"; }
uncached_call() { before_each="rm -rf $root/cache/shims" shim_call; }
# The least that any shim can cost: a second exec, and the loader's search of LD_LIBRARY_PATH.
forwarded_call() {
  median_ms 200 "$tools/bench-forwarder $root/versions/cuda/12.9.1/bin/$call" \
    "$(as_user cudaenv env --format dotenv | grep ^LD_LIBRARY_PATH=)"
}

measure_shim() {
  local direct shim uncached forwarded call
  local -A title=([tiny]="An empty C program" ["nvcc --version"]="\`nvcc --version\`")
  have_installs 5
  for call in "nvcc --version" tiny; do
    read -r direct shim forwarded < <(in_turns 15 direct_call shim_call forwarded_call)
    compared "${title[$call]} through a shim" "$shim" "a bare forwarder" "$forwarded" ms 1.4
    selected='' compared "(the same, against a direct call)" "$shim" direct "$direct" ms
  done
  read -r uncached forwarded < <(in_turns 5 uncached_call forwarded_call)
  selected='' compared "(the same, with nothing cached)" "$uncached" "a bare forwarder" "$forwarded" ms
}

# prompt_ms SHELL LOADING HOOK COUNT: what one more prompt costs.
prompt_ms() {
  local count times=()
  for count in 1 $(($4 + 1)); do
    if [[ $1 == fish ]]; then
      echo "$2 | source; for turn in (seq $count); emit fish_prompt; end"
    else
      echo "eval \"\$($2)\"; for turn in {1..$count}; do $3; done"
    fi >"$work/prompts"
    times+=("$(median_ms 5 "$1 $work/prompts" MISE_OFFLINE=1)")
  done
  calculate "(${times[1]} - ${times[0]}) / $4"
}

measure_prompt() {
  local shell ours direnv
  have_installs 5
  echo 'export CUDA=12.9' >"$project/.envrc"
  as_user direnv allow "$project"
  # Without it, fish reads every manual page in the background while it is measured.
  mkdir -p "$home/.local/share/fish/generated_completions"
  for shell in bash zsh fish; do
    ours=$(prompt_ms $shell "cudaenv init $shell" _cudaenv_hook 2000)
    direnv=$(prompt_ms $shell "direnv hook $shell" _direnv_hook 100)
    compared "An unchanged prompt in $shell" "$ours" direnv "$direnv" ms 0.1
  done
}

use_call() { median_ms 50 "cudaenv --shell-code bash use 12.9"; }
enter_call() { median_ms 50 "cudaenv --shell-code bash hook"; }
lmod_call() {
  median_ms 10 "/usr/share/lmod/lmod/libexec/lmod bash load cuda/12.9.1" MODULEPATH="$home/modules"
}

measure_switch() {
  local use enter lmod
  have_installs 5
  as_user cudaenv --quiet modulefiles "$home/modules"
  read -r use enter lmod < <(in_turns 5 use_call enter_call lmod_call)
  compared "\`use\`, check included" "$use" "Lmod's \`module load\`" "$lmod" ms 0.33
  compared "Entering a project, check included" "$enter" "Lmod's \`module load\`" "$lmod" ms 0.33
}

bare_start() { median_ms 50 "bash -c :"; }
our_start() { median_ms 50 "bash -c 'eval \"\$(cudaenv init bash)\"'"; }
rbenv_start() { median_ms 10 "bash -c 'eval \"\$(/usr/bin/rbenv init - bash)\"'"; }

measure_startup() {
  local bare ours rbenv
  have_installs 5
  read -r bare ours rbenv < <(in_turns 5 bare_start our_start rbenv_start)
  compared "What \`init\` adds to bash's start" "$(calculate "$ours - $bare")" \
    "\`rbenv init\`" "$(calculate "$rbenv - $bare")" ms 0.25
}

# The libraries are empty folders, since nothing that is timed here loads one.
measure_crowded() {
  # shellcheck disable=SC2034  # `compared` adds it to each row.
  local library section selected=", eight libraries and gcc"
  have_installs 5
  CUDAENV_ROOT=$root "$prefix/bin/cudaenv" --quiet install gcc 12 --source conda
  for library in cudnn/9.10.2 nccl/2.27.7 tensorrt/10.9.0 cutensor/2.2.0 cusparselt/0.7.1 cudss/0.7.1 \
    nvshmem/3.1.7 nvcomp/5.0.0; do
    mkdir -p "$root/versions/$library-cuda12"/{include,lib,.cudaenv}
    ln -s lib "$root/versions/$library-cuda12/lib64"
    jq '.archives |= .[:1] | .components = []' "$root/versions/cuda/12.9.1/.cudaenv/receipt.json" \
      >"$root/versions/$library-cuda12/.cudaenv/receipt.json"
    echo "${library/\// }" >>"$project/.cuda-version"
  done
  printf 'gcc 12\nwithout cublas\n' >>"$project/.cuda-version"
  for section in shim prompt switch startup pinned; do "measure_$section"; done
  find "$root/versions" -mindepth 1 -maxdepth 1 ! -name cuda -exec rm -rf {} +
  echo 12.9 >"$project/.cuda-version"
}

# The calls that name a file, between the lines that match two patterns.
calls_between() {
  awk -v from="$1" -v to="$2" '$0 ~ to && on {exit} on && /"\// && !/\/(proc|dev)\// {++count}
    $0 ~ from {on = 1} END {print count + 0}' "$work/trace"
}

list_call() { median_ms 20 "cudaenv list"; }

measure_growth() {
  local count times shim
  for count in 5 50; do
    have_installs $count
    read -ra times < <(in_turns 5 shim_call use_call list_call)
    as_user "$root/shims/tiny"
    as_user strace -o "$work/trace" -e trace=%file "$root/shims/tiny"
    shim=$(calls_between execve execve)
    as_user strace -o "$work/trace" -e trace=%file \
      bash -c 'eval "$(cudaenv init bash)"; test -e /BEGIN; _cudaenv_hook; test -e /END; true'
    alone "With $count installs" "$(printf 'shim %.2f ms, `use` %.1f ms, `list` %.1f ms' "${times[@]}"); $shim file calls in a shim, $(
      calls_between '"/BEGIN"' '"/END"') in a prompt"
  done
}
