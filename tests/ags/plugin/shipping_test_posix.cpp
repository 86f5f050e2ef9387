// What the plugin's file needs and holds, on Linux.
#include <elf.h>
#include <gmock/gmock.h>

#include <cstring>

#include "tests/harness/files.h"

namespace ccs::test {
namespace {

template <typename Record>
Record record_at(const std::string& file, std::uint64_t offset) {
  Record record{};
  file.copy(reinterpret_cast<char*>(&record), sizeof record, offset);
  return record;
}

std::vector<std::string> libraries_needed_by(const std::string& file) {
  const auto header = record_at<Elf64_Ehdr>(file, 0);
  const auto section = [&](std::uint64_t index) {
    return record_at<Elf64_Shdr>(file, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  std::vector<std::string> names;
  for (std::uint64_t i = 0; i < header.e_shnum; ++i) {
    const Elf64_Shdr table = section(i);
    for (std::uint64_t at = 0; table.sh_type == SHT_DYNAMIC && at < table.sh_size;
         at += sizeof(Elf64_Dyn)) {
      const auto entry = record_at<Elf64_Dyn>(file, table.sh_offset + at);
      if (entry.d_tag == DT_NEEDED)
        names.emplace_back(&file.at(section(table.sh_link).sh_offset + entry.d_un.d_val));
    }
  }
  return names;
}

TEST(PluginFile, NeedsOnlyTheCLibrary) {
#ifdef CCS_IS_SANITIZED
  GTEST_SKIP() << "the sanitizers bring their own libraries";
#endif
  const std::vector<std::string> names = libraries_needed_by(read_text(CCS_PLUGIN_FILE));
  EXPECT_THAT(names, testing::Contains("libc.so.6"));
  EXPECT_THAT(
      names,
      testing::Each(testing::MatchesRegex("(libc|libm|libdl|libpthread|ld-linux.*)\\.so\\.[0-9]")));
}

TEST(PluginFile, HoldsNoCompiler) {
  const std::string file = read_text(CCS_PLUGIN_FILE);
  EXPECT_NE(file.find("division by zero"), std::string::npos);
  // Only the preprocessor and the parser have these, and a stripped file would still show them.
  for (const char* text : {"SCRIPT_API_", "but the file ends"})
    EXPECT_EQ(file.find(text), std::string::npos) << text;
}

TEST(PluginFile, HoldsNoDebuggerUnlessItIsForThat) {
  const std::string shipped = read_text(CCS_PLUGIN_FILE);
  const std::string for_debugging = read_text(CCS_DEBUG_PLUGIN_FILE);
  for (const char* text : {"setBreakpoints", "accept4", "CCS_PLUGIN_CONNECTION"}) {
    EXPECT_EQ(shipped.find(text), std::string::npos) << text;
    EXPECT_NE(for_debugging.find(text), std::string::npos) << text;
  }
}

}  // namespace
}  // namespace ccs::test
