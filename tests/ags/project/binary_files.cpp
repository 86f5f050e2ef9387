#include "tests/ags/project/binary_files.h"

namespace ccs::test {
namespace field {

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

std::string named_block(const std::string& name, const std::string& contents) {
  return '\0' + padded(name, 16) + number(contents.size(), 8) + contents;
}

std::string old_events(const std::vector<std::string>& functions) {
  std::string table = number(functions.size());
  for (const std::string& function : functions) table += with_nul(function);
  return table;
}

std::string events(std::string_view script, const std::vector<std::string>& functions) {
  return number(3060200) + with_length(script) + event_names(functions).substr(4);
}

std::string event_names(const std::vector<std::string>& names) {
  std::string list = number(4000024) + number(names.size());
  for (const std::string& name : names) list += with_length(name);
  return list;
}

}  // namespace field

namespace {

std::string script_name(std::uint32_t format, const std::string& name) {
  using namespace field;
  return format >= 31 ? with_length(name) : padded(name, 20);
}

std::string description(std::uint32_t format) {
  using namespace field;
  if (format >= 31) return with_length("A thing");
  return format >= 28 ? with_nul("A thing") : padded("A thing", 30);
}

std::string block(std::uint32_t format, char id, const std::string& contents) {
  using namespace field;
  return id + number(contents.size(), format >= 32 ? 8 : 4) + contents;
}

// Of 8 by 5 pixels, of which one has the area 1.
std::string mask_with(std::uint64_t pixel) {
  using namespace field;
  return number(8, 2) + number(5, 2) + number(257 - pixel, 1) + '\0' + number(0x0100, 2) +
         number(257 - (39 - pixel), 1) + '\0' + padded("", 768);
}

std::string room_layout(std::size_t objects) {
  using namespace field;
  return padded("", 4 * objects) + number(320, 2) + number(200, 2) + padded("", 2 * objects) +
         number(40, 2) + padded("", 4 + 11 + 10) + number(1, 2) + padded("", 4 + 2) +
         with_length("A message") + padded("", 2 + 32 + 2 * 6 + 1028) + with_length("A picture") +
         mask_with(30) + mask_with(20) + mask_with(20) + mask_with(9);
}

std::string room_events(std::size_t objects, std::size_t hotspots, const RoomExtras& extras) {
  constexpr std::size_t kRegions = 2;
  const auto table_of = [&](const std::string& owner) {
    const auto found = extras.handlers.find(owner);
    return field::old_events(found != extras.handlers.end() ? found->second
                                                            : std::vector<std::string>());
  };
  std::string bytes = field::number(kRegions) + table_of("Room");
  for (const auto& [type, count] :
       {std::pair{"Hotspot ", hotspots}, {"Object ", objects}, {"Region ", kRegions}}) {
    for (std::size_t i = 0; i < count; ++i) bytes += table_of(type + std::to_string(i));
  }
  return bytes;
}

}  // namespace

std::string module_file(std::string_view header, std::string_view script, std::uint32_t code_page) {
  using namespace field;
  std::string bytes = with_nul("AGSScriptModule") + number(1, 4);
  for (const char* text : {"Author", "What it does", "Name", "1.0"}) bytes += with_nul(text);
  bytes += with_nul(with_length(script)) + with_nul(with_length(header));
  bytes += number(77, 4) + number(0, 8);
  if (code_page != 0) bytes += number(0xB4F76A66, 4) + number(code_page, 4);
  return bytes + number(0xB4F76A65, 4);
}

std::string room_file(std::uint32_t format, const std::vector<std::string>& objects,
                      const std::vector<std::string>& hotspots, const RoomExtras& extras) {
  using namespace field;
  std::string main = number(4, 4) + number(2, 2) + number(0, 4) + number(hotspots.size(), 4);
  for (std::size_t i = 0; i < hotspots.size(); ++i) main += number(0x00200010, 4);
  for (std::size_t i = 0; i < hotspots.size(); ++i) main += description(format);
  for (const std::string& name : hotspots) main += script_name(format, name);
  main += number(0) + number(0, 2) + number(199, 2) + number(0, 2) + number(319, 2);
  main += number(objects.size(), 2);
  for (std::size_t i = 0; i < objects.size(); ++i)
    main += padded("", 8) + number(extras.has_layout ? 1 : 0, 2);
  main += number(1) + padded("A variable", 28);
  if (format >= 26) main += room_events(objects.size(), hotspots.size(), extras);
  main += extras.has_layout ? room_layout(objects.size())
                            : "the rest of the room, with SCOM in a picture";

  std::string names = number(objects.size(), 1);
  for (const std::string& name : objects) names += script_name(format, name);

  const std::string long_header = "\xFF\xFF" + ("AGS Room File v2" + number(format));
  std::string bytes = format > 4000000 ? long_header + with_length("4.0") : number(format, 2);
  bytes += block(format, 1, main);
  if (!extras.script.empty()) bytes += block(format, 7, extras.script);
  if (format >= 32) bytes += named_block("ext_sopts", "abc");
  return bytes + block(format, 9, names) + extras.blocks + '\xFF';
}

}  // namespace ccs::test
