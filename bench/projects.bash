# shellcheck shell=bash disable=SC2154,SC2317  # Sourced by bench/run; in_turns calls by name.
# What a build waits for: `detect`, `run` and `explain`.

# make_sources FOLDER COUNT: files of 6 kB, a hundred to a folder, of which one in fifty uses CUDA.
make_sources() {
  mkdir -p "$1/.git"
  echo 'torch==2.8.0+cu129' >"$1/requirements.txt"
  awk -v top="$1" -v count="$2" 'BEGIN {
    for (line = 0; line < 150; ++line) body = body "  total += weigh(items[" line "], scale);  // sum\n"
    split("cpp h cu hpp", endings)
    for (n = 0; n < count; ++n) {
      folder = top "/src/" int(n / 2000) "/" int(n / 100)
      if (n % 100 == 0) system("mkdir -p " folder)
      file = folder "/" n "." endings[n % 4 + 1]
      printf "#pragma once\n#include <vector>\n#include \"%d.h\"\n%s%s", n + 1,
        n % 50 ? "" : "#include <curand.h>\n", body >file
      close(file)
    }
  }'
}

detect_sources() { median_ms 3 "cudaenv detect $sources"; }
grep_sources() { median_ms 3 "grep -rl '#include <cu' $sources"; }
exec_true() { median_ms 100 "cudaenv exec -- true"; }
run_true() { median_ms 100 "cudaenv run -- true"; }

measure_detect() {
  local sources count ours theirs
  for count in 20000 200000; do
    sources=$work/sources-$count
    make_sources "$sources" "$count"
    read -r ours theirs < <(in_turns 3 detect_sources grep_sources)
    compared "\`detect\`, $count files" "$ours" "\`grep -rl\`" "$theirs" ms 3
    rm -rf "$sources"
  done
}

measure_pinned() {
  local ours theirs
  have_installs 5
  make_sources "$project" 100
  # `run` remembers no file that was written in the last two seconds.
  sleep 3
  read -r ours theirs < <(in_turns 7 run_true exec_true)
  compared "\`run -- true\` with a pin" "$ours" "\`exec\`" "$theirs" ms 1.5
  rm -r "$project"/{src,.git,requirements.txt}
}

measure_explain() {
  local kind start
  seq -f "src/kernel%.0f.cu(12): warning #177-D: variable \"cuda_error\" was declared but never referenced" 1200000 >"$work/lines"
  truncate --size=100MB "$work/lines"
  echo ' nvcc: command not found' >>"$work/lines"
  tr '\n' ' ' <"$work/lines" >"$work/one line"
  seq -f "src/kernel%.0f.cu(12): error: identifier \"count\" is undefined; CUDA error: failed" 1400000 >"$work/errors"
  truncate --size=100MB "$work/errors"
  for kind in lines "one line" errors; do
    start=$EPOCHREALTIME
    as_user /usr/bin/time -f %M -o "$work/memory" cudaenv explain "$work/$kind" >/dev/null
    alone "\`explain\`, a log of 100 MB in $kind" "$(printf '%.1f s, %.0f MB of memory' \
      "$(calculate "$EPOCHREALTIME - $start")" "$(calculate "$(<"$work/memory") * 1024 / 1e6")")"
  done
}
