#include "compiler/input/transcoder.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <utility>

#include "support/ascii.h"

namespace ccs {
namespace {

// Where iconv does not know Windows's name, or means a narrower encoding by it: its own Shift JIS
// has a yen sign in place of the backslash.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kWindowsNames = {{
    {"65001", "UTF-8"},
    {"UTF8", "UTF-8"},
    {"1200", "UTF-16LE"},
    {"1201", "UTF-16BE"},
    {"20127", "ASCII"},
    {"28591", "ISO-8859-1"},
    {"ANSI", "CP1252"},
    {"SHIFT_JIS", "CP932"},
    {"GB2312", "CP936"},
    {"KS_C_5601-1987", "CP949"},
    {"BIG5", "CP950"},
}};

std::string iconv_name(std::string_view encoding) {
  std::string name = ascii::upper(encoding);
  for (const auto& [windows, own] : kWindowsNames) {
    if (name == windows) return std::string(own);
  }
  return std::ranges::all_of(name, ascii::is_digit) ? "CP" + name : name;
}

class Conversion {
 public:
  Conversion(const std::string& from, const std::string& to)
      : handle_(iconv_open(to.c_str(), from.c_str())) {}
  Conversion(const Conversion&) = delete;
  Conversion& operator=(const Conversion&) = delete;
  ~Conversion() {
    if (is_open()) iconv_close(handle_);
  }

  bool is_open() const { return reinterpret_cast<std::intptr_t>(handle_) != -1; }

  // Moves text from `input` to `output` until it ends, or up to a character with no conversion.
  void run(std::string_view& input, std::string& output) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): iconv does not write through it.
    char* next = const_cast<char*>(input.data());
    std::size_t left = input.size();
    bool more = true;
    while (more) more = step(&next, &left, output);
    // Some code pages hold a letter back, to see whether an accent follows.
    step(nullptr, nullptr, output);
    input.remove_prefix(input.size() - left);
  }

 private:
  // Whether it stopped only for lack of room.
  bool step(char** input, std::size_t* left, std::string& output) {
    std::array<char, 16384> buffer;
    char* end = buffer.data();
    std::size_t room = buffer.size();
    const bool stopped = iconv(handle_, input, left, &end, &room) == static_cast<std::size_t>(-1);
    const bool full = stopped && errno == E2BIG;
    output.append(buffer.data(), end);
    return full;
  }

  iconv_t handle_;
};

// Windows reads a byte from 0x80 to 0x9F that a code page leaves unassigned as the control
// character of that number, and writes it back unchanged. In UTF-8, those follow this byte.
constexpr char kControlLead = '\xC2';
constexpr bool is_control(char byte) { return (byte & 0xE0) == 0x80; }

}  // namespace

Transcoder::Transcoder(std::string_view encoding) : name_(iconv_name(encoding)) {}

bool Transcoder::is_known() const { return Conversion(name_, "UTF-8").is_open(); }

Transcoded Transcoder::to_utf8(std::string_view bytes) const {
  Conversion conversion(name_, "UTF-8");
  std::string text;
  while (conversion.is_open() && !bytes.empty()) {
    conversion.run(bytes, text);
    if (bytes.empty() || is_unicode() || !is_control(bytes[0])) break;
    text += {kControlLead, bytes[0]};
    bytes.remove_prefix(1);
  }
  return {std::move(text), bytes.empty()};
}

Transcoded Transcoder::from_utf8(std::string_view text) const {
  Conversion conversion("UTF-8", name_);
  std::string bytes;
  while (conversion.is_open() && !text.empty()) {
    conversion.run(text, bytes);
    if (text.size() < 2 || text[0] != kControlLead || !is_control(text[1])) break;
    bytes += text[1];
    text.remove_prefix(2);
  }
  return {std::move(bytes), text.empty()};
}

}  // namespace ccs
