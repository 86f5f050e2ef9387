#include "support/os/win32.h"

#include <array>

namespace ccs::win32 {
namespace {

// The C++ standard library's category has its messages in the user's code page.
class Category final : public std::error_category {
 public:
  const char* name() const noexcept override { return "windows"; }

  std::error_condition default_error_condition(int code) const noexcept override {
    return std::system_category().default_error_condition(code);
  }

  std::string message(int code) const override {
    constexpr DWORD kOnOneLine =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    std::array<wchar_t, 1024> buffer{};
    const DWORD size = FormatMessageW(kOnOneLine, nullptr, static_cast<DWORD>(code), 0,
                                      buffer.data(), buffer.size(), nullptr);
    std::string text = to_narrow({buffer.data(), size});
    text.erase(text.find_last_not_of(". \r\n") + 1);
    if (text.starts_with("%1")) text.replace(0, 2, "It");  // It stands for a file's name.
    return text.empty() ? "Windows error " + std::to_string(code) : text;
  }
};

}  // namespace

std::wstring to_wide(std::string_view text, UINT code_page) {
  const auto convert = [&](wchar_t* buffer, std::size_t room) {
    return static_cast<std::size_t>(MultiByteToWideChar(
        code_page, 0, text.data(), static_cast<int>(text.size()), buffer, static_cast<int>(room)));
  };
  std::wstring wide(convert(nullptr, 0), L'\0');
  convert(wide.data(), wide.size());
  return wide;
}

std::string to_narrow(std::wstring_view text, UINT code_page) {
  const auto convert = [&](char* buffer, std::size_t room) {
    return static_cast<std::size_t>(WideCharToMultiByte(code_page, 0, text.data(),
                                                        static_cast<int>(text.size()), buffer,
                                                        static_cast<int>(room), nullptr, nullptr));
  };
  std::string narrow(convert(nullptr, 0), '\0');
  convert(narrow.data(), narrow.size());
  return narrow;
}

std::wstring native_path(const std::string& path) {
  const std::wstring wide = to_wide(path);
  if (to_narrow(wide) != path) return {};
  std::wstring full = fetch_text([&](wchar_t* buffer, DWORD room) {
    return GetFullPathNameW(wide.c_str(), room, buffer, nullptr);
  });
  // A folder must leave room for the name of a file, as MS-DOS had them.
  constexpr std::size_t kLongestPlainPath = MAX_PATH - sizeof "12345678.123";
  if (full.size() <= kLongestPlainPath || full.starts_with(LR"(\\?\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

std::error_code last_error() {
  const DWORD code = GetLastError();
  if (code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND) {
    return std::make_error_code(std::errc::no_such_file_or_directory);
  }
  static const Category kCategory;
  return {static_cast<int>(code), kCategory};
}

}  // namespace ccs::win32
