# shellcheck shell=bash disable=SC2154,SC2317  # Sourced by bench/run; in_turns calls by name.
# Installs, against the time that decoding alone takes.

target=$work/target

# seconds COMMAND...: from a quiet disk. The peak memory, in KiB, is left in $work/memory.
seconds() {
  rm -rf "$target"
  mkdir "$target"
  sync
  local start=$EPOCHREALTIME
  /usr/bin/time -f %M -o "$work/memory" "$@" >"$work/output" 2>&1 || {
    cat "$work/output" >&2
    return 1
  }
  calculate "$EPOCHREALTIME - $start"
}

archives_of() { printf '%s\n' "$cache/mirrors/$1"/compute/cuda/redist/*/*.tar.xz; }

# The slowest archive's time on one thread, or all of them spread over the cores.
floor() {
  local archive
  archives_of "$mirror" | while read -r archive; do
    seconds /usr/bin/xz -t -T1 "$archive"
  done | jq -s --argjson cores "$(nproc)" '[max, add / $cores] | max'
}

# serve MIRROR [BYTES_PER_SECOND]
serve() {
  mirror=$1
  [[ -z ${server-} ]] || kill "$server"
  rm -f "$work/port"
  mkfifo "$work/port"
  "$tools/bench-link" "$cache/mirrors/$1" "${2:-0}" >"$work/port" &
  server=$!
  url=http://127.0.0.1:$(head -n 1 "$work/port")
}

install_with() {
  seconds env -i HOME="$target" PATH=/usr/bin:/bin CUDAENV_MIRROR="$url" "$@" \
    "$prefix/bin/cudaenv" install 12.9
}
install_plainly() { install_with; }
install_with_new_liblzma() { install_with LD_PRELOAD="$cache/peers/lib/liblzma.so.5"; }

# download_then COMMAND: each archive in turn, with its file as $1.
download_then() {
  local archive script='set -e'
  while read -r archive; do
    script+="; set -- $target/archive; curl -fsS -o \$1 $url${archive#"$cache/mirrors/$mirror"}; $1"
  done < <(archives_of "$mirror")
  seconds bash -c "$script"
}
only_download() { download_then :; }
by_hand() { download_then "sha256sum \$1; tar -C $target -xf \$1"; }

measure_install() {
  local kind least ours newer
  local -A title=([single]="Installing three archives, one xz block each" [multi]="Three archives in blocks"
    [single-nvcc]="nvcc alone, in one block" [multi-nvcc]="nvcc alone, in blocks")
  for kind in single multi single-nvcc multi-nvcc; do
    serve $kind
    read -r least ours newer < <(in_turns 5 floor install_plainly install_with_new_liblzma)
    compared "${title[$kind]}" "$ours" "the floor" "$least" s 1.3
    compared "The same with liblzma 5.8" "$newer" "the floor" "$least" s 1.0
    [[ $kind != single ]] || compared "(curl, sha256sum and tar in turn)" "$(by_hand)" "the floor" "$least" s
  done
}

measure_link() {
  local kind least bytes download ours
  for kind in single multi; do
    mirror=$kind
    least=$(in_turns 3 floor)
    bytes=$(archives_of $kind | xargs stat -c %s | jq -s add)
    serve $kind "$(calculate "$bytes / $least | floor")"
    download=$(only_download)
    read -r least ours < <(in_turns 5 floor install_plainly)
    compared "Over a link at the decoder's pace, $kind-block" "$ours" "the slower of the two" \
      "$(calculate "[$least, $download] | max")" s 1.3
  done
}

disk_mb() { du -sb "$target" 2>/dev/null | jq -R 'split("\t")[0] | tonumber / 1e6' || :; }

measure_size() {
  local kind time watcher
  for kind in single multi-nvcc large; do
    serve $kind
    rm -rf "$target"
    while sleep 0.3; do disk_mb; done >"$work/disk" &
    watcher=$!
    time=$(install_plainly)
    kill $watcher
    alone "Installing $(archives_of $kind | xargs stat -c %s | jq -s 'add / 1e6 | round') MB of archives" \
      "$(printf '%.1f s, %.0f MB of memory, %.0f MB of disk at the peak and %.0f MB after' "$time" \
        "$(calculate "$(<"$work/memory") * 1024 / 1e6")" "$(jq -s max "$work/disk")" "$(disk_mb)")"
  done
}
