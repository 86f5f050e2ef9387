#include "tests/ags/project/binary_files.h"

namespace ccs::test {
namespace {

std::string number(std::uint64_t value, int bytes) {
  std::string result;
  for (int i = 0; i < bytes; ++i) result += static_cast<char>(value >> (8 * i));
  return result;
}

std::string with_nul(std::string_view text) { return std::string(text) + '\0'; }
std::string with_length(std::string_view text) {
  return number(text.size(), 4) + std::string(text);
}

std::string padded(std::string text, std::size_t size) {
  text.resize(size);
  return text;
}

std::string script_name(std::uint16_t format, const std::string& name) {
  return format >= 31 ? with_length(name) : padded(name, 20);
}

std::string description(std::uint16_t format) {
  if (format >= 31) return with_length("A thing");
  return format >= 28 ? with_nul("A thing") : padded("A thing", 30);
}

std::string block(std::uint16_t format, char id, const std::string& contents) {
  return id + number(contents.size(), format >= 32 ? 8 : 4) + contents;
}

}  // namespace

std::string module_file(std::string_view header, std::string_view script, std::uint32_t code_page) {
  std::string bytes = with_nul("AGSScriptModule") + number(1, 4);
  for (const char* text : {"Author", "What it does", "Name", "1.0"}) bytes += with_nul(text);
  bytes += with_nul(with_length(script)) + with_nul(with_length(header));
  bytes += number(77, 4) + number(0, 8);
  if (code_page != 0) bytes += number(0xB4F76A66, 4) + number(code_page, 4);
  return bytes + number(0xB4F76A65, 4);
}

std::string room_file(std::uint16_t format, const std::vector<std::string>& objects,
                      const std::vector<std::string>& hotspots) {
  std::string main = number(4, 4) + number(2, 2) + number(0, 4) + number(hotspots.size(), 4);
  for (std::size_t i = 0; i < hotspots.size(); ++i) main += number(0x00200010, 4);
  for (std::size_t i = 0; i < hotspots.size(); ++i) main += description(format);
  for (const std::string& name : hotspots) main += script_name(format, name);
  main += "the rest of the room";

  std::string names = number(objects.size(), 1);
  for (const std::string& name : objects) names += script_name(format, name);

  std::string bytes = number(format, 2) + block(format, 1, main) + block(format, 7, "SCOM");
  if (format >= 32) bytes += '\0' + padded("ext_sopts", 16) + number(3, 8) + "abc";
  return bytes + block(format, 9, names) + '\xFF';
}

}  // namespace ccs::test
