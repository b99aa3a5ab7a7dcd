#include "cudaenv/base/os/profile.hpp"

#include "cudaenv/base/os/shared_library.hpp"
#include "win32.hpp"

namespace cudaenv {
namespace {

/// Empty if there is no such value.
std::string stored_text(HKEY hive, const wchar_t* key, const wchar_t* name, DWORD flags = 0) {
  constexpr std::size_t k_longest = 1 << 16;
  std::wstring text(k_longest, L'\0');
  DWORD bytes = k_longest * sizeof(wchar_t);
  const LSTATUS status =
      ::RegGetValueW(hive, key, name, RRF_RT_ANY | flags, nullptr, text.data(), &bytes);
  if (status != ERROR_SUCCESS && status != ERROR_FILE_NOT_FOUND) {
    throw system_error("read", narrowed(name) + " in the registry",
                       {static_cast<int>(status), std::system_category()});
  }
  return narrowed(text.data());
}

/// Explorer then gives it to new terminals. user32 is loaded only now, as it slows every start.
void announce_new_variables() {
  const SharedLibrary user32("user32.dll", true);
  const auto send =
      reinterpret_cast<decltype(&::SendMessageTimeoutW)>(user32.function("SendMessageTimeoutW"));
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the system's name for all windows.
  send(HWND_BROADCAST, WM_SETTINGCHANGE, 0, reinterpret_cast<LPARAM>(L"Environment"),
       SMTO_ABORTIFHUNG, 2000, nullptr);
}

}  // namespace

Strings machines_stored_path() {
  return split(
      stored_text(HKEY_LOCAL_MACHINE,
                  LR"(SYSTEM\CurrentControlSet\Control\Session Manager\Environment)", L"Path"),
      ';');
}

std::optional<Strings> users_stored_path() {
  return split(stored_text(HKEY_CURRENT_USER, L"Environment", L"Path", RRF_NOEXPAND), ';');
}

void store_users_path(const Strings& entries) {
  const std::wstring text = widened(join(entries, ";"));
  const LSTATUS status =
      ::RegSetKeyValueW(HKEY_CURRENT_USER, L"Environment", L"Path", REG_EXPAND_SZ, text.c_str(),
                        static_cast<DWORD>((text.size() + 1) * sizeof(wchar_t)));
  if (status != ERROR_SUCCESS) {
    throw system_error("write", "your PATH in the registry",
                       {static_cast<int>(status), std::system_category()});
  }
  announce_new_variables();
}

// OneDrive moves it.
Path documents_folder() {
  return stored_text(HKEY_CURRENT_USER,
                     LR"(Software\Microsoft\Windows\CurrentVersion\Explorer\User Shell Folders)",
                     L"Personal");
}

}  // namespace cudaenv
