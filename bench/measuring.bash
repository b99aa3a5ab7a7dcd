# shellcheck shell=bash disable=SC2154  # bench/run sets work, prefix, tools and cache.
# What the measurements share: a throwaway user, timing, and the rows of a table.

home=$work/home
mkdir -p "$home"

# as_user [NAME=VALUE]... COMMAND...: runs in an environment that owes nothing to the caller's.
as_user() {
  env -i HOME="$home" PATH="$prefix/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin" \
    LANG=C.UTF-8 TERM=xterm CUDAENV_SYSROOT="$work/system" \
    CUDAENV_MIRROR="file://$cache/mirrors/single" "$@"
}

calculate() { jq -n "$1"; }

# [before_each=COMMAND] median_ms RUNS COMMAND [NAME=VALUE]...
median_ms() {
  as_user "${@:3}" hyperfine --shell=none --style none --warmup $(($1 / 10)) --runs "$1" \
    ${before_each:+--prepare "$before_each"} --export-json "$work/times.json" "$2" 2>"$work/hyperfine.log" || {
    cat "$work/hyperfine.log" >&2
    return 1
  }
  jq '.results[0].median * 1000' "$work/times.json"
}

median() { jq -s 'sort | .[length / 2 | floor]'; }

# in_turns ROUNDS FUNCTION...: the median of what each function prints. They take turns, so that a
# slow spell of the machine falls on all alike.
in_turns() {
  local round name
  for name in "${@:2}"; do : >"$work/$name.turns"; done
  for ((round = 0; round < $1; ++round)); do
    for name in "${@:2}"; do "$name" >>"$work/$name.turns"; done
  done
  for name in "${@:2}"; do median <"$work/$name.turns"; done | xargs
}

# alone WORK FIGURE: a row with nothing to compare.
alone() { printf '| %s | %s | | | |\n' "$1" "$2"; }

# compared WORK OURS REFERENCE THEIRS UNIT [GOAL]
compared() {
  local ratio verdict=
  ratio=$(calculate "$2 / $4")
  if (($# > 5)); then
    verdict=$6x
    [[ $(calculate "$ratio <= $6") == true ]] || verdict+=", missed"
  fi
  printf '| %s | %.2f %s | %s: %.2f %s | %.2fx | %s |\n' "$1${selected-}" "$2" "$5" "$3" "$4" "$5" "$ratio" "$verdict"
}
