// Makes the Editor's binary files, for tests.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ccs::test {

// A .scm file. Code page 0 leaves that field out, as older Editors do.
std::string module_file(std::string_view header, std::string_view script,
                        std::uint32_t code_page = 0);

// A .crm file with these script names, and as little else as its format allows.
std::string room_file(std::uint16_t format, const std::vector<std::string>& objects,
                      const std::vector<std::string>& hotspots);

inline constexpr std::string_view kLfsPointer =
    "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12345\n";

}  // namespace ccs::test
