// Makes the Editor's binary files, for tests.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ccs::test {

// The fields that the files are made of.
namespace field {

std::string number(std::uint64_t value, int bytes = 4);
std::string with_nul(std::string_view text);
std::string with_length(std::string_view text);
std::string padded(std::string text, std::size_t size);
std::string named_block(const std::string& name, const std::string& contents);

// Tables of event handlers: as before AGS 3.6.2, as since, and AGS 4's names of a type's events.
std::string old_events(const std::vector<std::string>& functions);
std::string events(std::string_view script, const std::vector<std::string>& functions);
std::string event_names(const std::vector<std::string>& names);

}  // namespace field

// A .scm file. Code page 0 leaves that field out, as older Editors do.
std::string module_file(std::string_view header, std::string_view script,
                        std::uint32_t code_page = 0);

struct RoomExtras {
  std::string script{};  // The bytes of an object.
  // For "Room", "Hotspot 1", "Object 0", "Region 1" and so on, a function for each event.
  std::map<std::string, std::vector<std::string>> handlers{};
  std::string blocks{};
  // The room is then 320 by 200, and its objects are visible. Hotspot 1 is the 40 pixels right of
  // and below (40, 40), and region 1 those of (240, 120).
  bool has_layout = false;
};

// A .crm file with these script names and two regions, and as little else as its format allows.
std::string room_file(std::uint32_t format, const std::vector<std::string>& objects,
                      const std::vector<std::string>& hotspots, const RoomExtras& extras = {});

inline constexpr std::string_view kLfsPointer =
    "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12345\n";

}  // namespace ccs::test
