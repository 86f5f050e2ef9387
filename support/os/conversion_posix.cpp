#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include "support/os/conversion.h"

namespace ccs {
namespace {

// Whether it stopped only for lack of room.
bool convert_some(iconv_t handle, char** input, std::size_t* left, std::string& output) {
  std::array<char, 16384> buffer;
  char* end = buffer.data();
  std::size_t room = buffer.size();
  const bool stopped = iconv(handle, input, left, &end, &room) == static_cast<std::size_t>(-1);
  const bool full = stopped && errno == E2BIG;
  output.append(buffer.data(), end);
  return full;
}

}  // namespace

Conversion open_conversion(const std::string& from, const std::string& to) {
  iconv_t opened = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return {};
  const std::shared_ptr<std::remove_pointer_t<iconv_t>> handle(opened, iconv_close);
  return [handle](std::string_view& input, std::string& output) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): iconv does not write through it.
    char* next = const_cast<char*>(input.data());
    std::size_t left = input.size();
    bool more = true;
    while (more) more = convert_some(handle.get(), &next, &left, output);
    // Some code pages hold a letter back, to see whether an accent follows.
    convert_some(handle.get(), nullptr, nullptr, output);
    input.remove_prefix(input.size() - left);
  };
}

}  // namespace ccs
