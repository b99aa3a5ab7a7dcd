#include "windows/wine.hpp"

#include "cudaenv/base/file_lock.hpp"
#include "real/real.hpp"

namespace cudaenv::test {
namespace {

Path windows_build() { return source_directory() / "build/windows"; }

}  // namespace

WineBox::WineBox() {
  const Strings zips = filtered(list_directory(windows_build(), "cudaenv-"),
                                [](auto& name) { return name.ends_with(".zip"); });
  if (zips.empty() || !find_program("wine", variables())) {
    skip_unless_required("`scripts/package-windows --for-tests` has not been run");
    return;
  }
  m_stand_in = read(windows_build() / "tests/fixtures/windows/stand-in.exe");
  write(bin() / "stand-in.exe", m_stand_in);
  variables().erase("CUDAENV_PLATFORM");
  variables().erase("CUDAENV_MACHINE");
  variables()["CUDAENV_SYSROOT"] = on_drive(system());
  variables().insert({{"CUDAENV_ROOT", on_drive(own_root())},
                      {"OWN_ROOT", own_root()},
                      {"WINEPATH", on_drive(bin())},
                      {"WINEPREFIX", test_cache() / "wine"},
                      {"WINEDEBUG", "-all"},
                      // So that it downloads nothing, and a crash is a failure.
                      {"WINEDLLOVERRIDES", "mscoree=;mshtml=;winedbg.exe=;winemenubuilder.exe="},
                      {"EXE", bin() / Path(zips.front()).stem() / "bin/cudaenv.exe"}});
  fs::remove(bin() / "cudaenv");
  write_program(bin() / "cudaenv", R"(exec wine "$EXE" "$@")");
  write_program(bin() / "shim", R"(name=$1; shift; exec wine "$OWN_ROOT/shims/$name.exe" "$@")");
  // The tests share its registry, so they take turns.
  static const FileLock k_turn(test_cache() / "wine.lock");
  output(fmt::format(R"sh(cd ../bin; cmake -E tar xf '{}'
    export HOME=$WINEPREFIX/home; mkdir -p "$HOME"; unset WINEPATH CUDAENV_ROOT
    # Its services would otherwise start with some command, and keep that one's output open.
    {{ wineserver -p20 || :; wine winecfg -v win10; }} >../wine.log 2>&1 </dev/null ||
      {{ cat ../wine.log; false; }})sh",
                     (windows_build() / zips.front()).string()));
}

void WineBox::offer(const std::string& version, const Components& extra) const {
  Components components = windows_components(version, m_stand_in);
  for (const auto& [name, files] : extra) {
    append(components[name], files);
  }
  publish_toolkit(mirror(), version, components, "windows-x86_64");
}

void WineBox::offer_cudnn(const std::string& version) const {
  publish_library(mirror(), "cudnn", "cudnn", version, {{"12", windows_cudnn_files(version)}},
                  "windows-x86_64");
}

Strings WineBox::lines(const std::string& script) const {
  return lines_of(replace_all(output(script), "\r", ""));
}

std::string on_drive(const Path& path) { return "Z:" + replace_all(path.string(), "/", "\\"); }

}  // namespace cudaenv::test
