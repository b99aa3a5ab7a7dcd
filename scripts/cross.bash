# shellcheck shell=bash
# Sourced by the scripts that build for another system, with Debian's cross-compilers and packages.

# shellcheck disable=SC2034  # For the scripts that source this.
cross_cache=${CUDAENV_CROSS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/cudaenv-cross}

# Usage: private_apt FOLDER ARCHITECTURE ARGUMENT...
# apt-get with lists of its own in FOLDER, which also have non-free and the source packages. It
# needs no root, and leaves the system's packages alone.
private_apt() {
  local folder=$1 options
  options=(-qq -o "APT::Architecture=$2" -o "APT::Architectures=$2" -o APT::Sandbox::User="$(id -un)"
    -o "Dir::State::Lists=$folder/lists" -o "Dir::State::status=$folder/status" -o "Dir::Cache=$folder/cache"
    -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=/dev/null)
  shift 2
  if [[ ! -e $folder/status ]]; then
    mkdir -p "$folder"/{lists,cache/archives}/partial
    # shellcheck disable=SC2016  # These are apt's variables.
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' | grep -E '/debian(-security)?/ ' | sort -u |
      sed -E 's/.*/deb & main non-free\ndeb-src & main/' >"$folder/sources.list"
    if [[ ! -s $folder/sources.list ]]; then
      echo "error: building for another system takes Debian's packages, and apt has no Debian source" >&2
      return 1
    fi
    apt-get "${options[@]}" -o Dir::State::status=/dev/null update
    touch "$folder/status"
  fi
  apt-get "${options[@]}" "$@"
}
