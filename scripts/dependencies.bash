# shellcheck shell=bash
# Sourced by the other scripts. Each requirement is "PACKAGE PROBE": the Debian package, and the
# program, or <header>, that shows it is there however it was installed.

build_requirements=(
  "g++ c++"
  "cmake cmake"
  "ninja-build ninja"
  "libcli11-dev <CLI/CLI.hpp>"
  "nlohmann-json3-dev <nlohmann/json.hpp>"
  "libcurl4-openssl-dev <curl/curl.h>"
  "libarchive-dev <archive.h>"
  "liblzma-dev <lzma.h>"
  "libfmt-dev <fmt/core.h>"
  "libssl-dev <openssl/evp.h>"
  "libtomlplusplus-dev <toml++/toml.h>"
  "libyaml-cpp-dev <yaml-cpp/parser.h>"
)

# Not needed, but shims start sooner with it.
musl_requirement="musl-dev /usr/lib/$(uname -m)-linux-musl/libc.a"

# shellcheck disable=SC2034  # Used by the scripts that source this file.
test_requirements=(
  "${build_requirements[@]}"
  "$musl_requirement"
  "catch2 <catch2/catch.hpp> <catch2/catch_test_macros.hpp>"
  "libcpp-httplib-dev <httplib.h>"
  "ccache ccache"
  "pkg-config pkg-config"
  "zsh zsh"
  "fish fish"
  "tcsh tcsh"
  "dash dash"
  "strace strace"
  "patch patch"
  "jq jq"
  "make make"
  "meson meson"
  "python3 python3"
  "zlib1g-dev <zlib.h>"
  "curl curl"
  "xz-utils xz"
  "unzip unzip"
  "procps pgrep"
  "bsdutils script"
  "openssl openssl"
  "man-db man"
  "util-linux prlimit"
  "nginx-light /usr/sbin/nginx"
  "tinyproxy-bin tinyproxy"
  "direnv direnv"
  "clangd-22 clangd-22"
  "lmod /usr/share/lmod/lmod/libexec/lmod"
)

# shellcheck disable=SC2034
sanitizer_requirements=(
  "clang-22 clang++-22"
  "libclang-rt-22-dev /usr/lib/llvm-22/lib/clang/22/lib/linux/libclang_rt.asan-$(uname -m).a"
  "lld ld.lld"
)

# shellcheck disable=SC2034
lint_requirements=(
  "git git"
  "shellcheck shellcheck"
  "clang-format-22 clang-format-22"
  "clang-tidy-22 clang-tidy-22"
  "g++-mingw-w64-x86-64-posix x86_64-w64-mingw32-g++-posix"
)

# shellcheck disable=SC2034
windows_requirements=(
  "g++-mingw-w64-x86-64-posix x86_64-w64-mingw32-g++-posix"
  "libz-mingw-w64-dev /usr/x86_64-w64-mingw32/lib/libz.a"
  "lld ld.lld"
  "dpkg-dev dpkg-source"
)

# Without the preloader, the heap of a process may happen to lie where wine needs an address.
# shellcheck disable=SC2034
wine_requirements=(
  "wine64 /usr/lib/wine/wine64"
  "wine64-preloader /usr/lib/wine/wine64-preloader"
  "wine wine"
)

# shellcheck disable=SC2034
arm_requirements=(
  "g++-aarch64-linux-gnu aarch64-linux-gnu-g++"
  "qemu-user qemu-aarch64"
)

is_available() {
  local probe
  for probe in "$@"; do
    if [[ $probe != \<* ]]; then
      [[ $probe == /* && -e $probe ]] && return
      command -v "$probe" >/dev/null && return
    elif printf '#if !__has_include(%s)\n#error\n#endif\n' "$probe" |
      "${CXX:-c++}" ${CUDAENV_BUILD_ENV:+"-I$CUDAENV_BUILD_ENV/include"} -E -x c++ - >/dev/null 2>&1; then
      return
    fi
  done
  return 1
}

# Installs what is missing with apt, as root or through a sudo that needs no password.
# Otherwise it names what is missing and fails.
require() {
  local requirement words missing=() elevate=()
  for requirement in "$@"; do
    read -ra words <<<"$requirement"
    is_available "${words[@]:1}" || missing+=("${words[0]}")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || elevate=(sudo -n)
  if ! command -v apt-get >/dev/null || ! "${elevate[@]}" true 2>/dev/null; then
    echo "error: these are missing (by Debian's names): ${missing[*]}" >&2
    echo "hint: install them, or ask your admin to: sudo apt-get install ${missing[*]}" >&2
    return 1
  fi
  echo "Installing ${missing[*]}" >&2
  "${elevate[@]}" apt-get update -qq
  "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}
