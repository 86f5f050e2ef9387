// Windows' API, and the conversions that its calls need. Only the files named *_windows.cpp include
// this, as <windows.h> defines thousands of macros.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <string>
#include <string_view>
#include <system_error>

namespace ccs::win32 {

// What is ill formed becomes U+FFFD.
std::wstring to_wide(std::string_view text, UINT code_page = CP_UTF8);
std::string to_narrow(std::wstring_view text, UINT code_page = CP_UTF8);

// The absolute form, which works at any length. Text that is not UTF-8 gives the empty path, with
// which every call fails.
std::wstring native_path(const std::string& path);

// What GetLastError says, with its message in UTF-8.
std::error_code last_error();
inline std::error_code error_unless(BOOL succeeded) {
  return succeeded != FALSE ? std::error_code() : last_error();
}

// Calls a function that fills a buffer with text, or says how large one it needs.
template <typename Fill>
std::wstring fetch_text(const Fill& fill) {
  std::wstring text(MAX_PATH, L'\0');
  while (true) {
    const std::size_t room = text.size();
    text.resize(fill(text.data(), static_cast<DWORD>(room)));
    if (text.size() < room) return text;
    text.resize(2 * text.size());
  }
}

}  // namespace ccs::win32
