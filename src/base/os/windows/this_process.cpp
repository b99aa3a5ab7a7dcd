#include "cudaenv/base/os/process.hpp"
#include "win32.hpp"

namespace cudaenv {

// The manifest has `main` get UTF-8.
Strings process_arguments(int count, char** words) {
  Strings arguments(words, words + count);
  arguments.at(0) = this_executable();
  return arguments;
}

Path this_executable() {
  return narrowed(text_from(
      [](wchar_t* text, DWORD size) { return ::GetModuleFileNameW(nullptr, text, size); }));
}

Path started_file() { return this_executable(); }

Path working_directory() {
  const Path folder = real_path(".");
  return folder.empty() ? k_deleted_folder : folder;
}

Variables process_variables() {
  Variables variables;
  const std::unique_ptr<wchar_t, decltype(&::FreeEnvironmentStringsW)> block(
      ::GetEnvironmentStringsW(), &::FreeEnvironmentStringsW);
  for (const wchar_t* entry = block.get(); *entry != L'\0'; entry += std::wcslen(entry) + 1) {
    const std::string text = narrowed(entry);
    // cmd keeps each drive's folder under a name such as `=C:`.
    if (const std::size_t equals = text.find('=', 1); equals != std::string::npos) {
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return variables;
}

// A library that cannot be loaded is then an error, and no dialog.
void prepare_for_heavy_work() { ::SetErrorMode(SEM_FAILCRITICALERRORS); }

}  // namespace cudaenv
