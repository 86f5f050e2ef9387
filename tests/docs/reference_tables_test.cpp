// Keeps the manual's tables, and the tests, in step with the tables in the code.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <set>

#include "ccscript/opcodes.h"
#include "tests/harness/files.h"

namespace ccs::test {
namespace {

using Ids = std::set<std::string>;

// The first quoted text after each `start` that begins a line.
Ids quoted_on_lines(const std::string& text, std::string_view start, char quote) {
  const std::string marker = fmt::format("\n{}", start);
  Ids found;
  for (auto at = text.find(marker); at != std::string::npos; at = text.find(marker, at + 1)) {
    const std::size_t first = text.find(quote, at) + 1;
    found.insert(text.substr(first, text.find(quote, first) - first));
  }
  return found;
}

Ids defined_ids() {
  Ids ids;
  for (const char* layer :
       {"support", "compiler", "linker", "vm", "runtime", "framework", "ags", "tools"}) {
    for (const std::string& path : find_files(source_path(layer), "/diagnostics.def")) {
      const Ids listed = quoted_on_lines(read_text(path), "CCS_DIAGNOSTIC(", '"');
      EXPECT_FALSE(listed.empty()) << path;
      ids.insert(listed.begin(), listed.end());
    }
  }
  EXPECT_FALSE(ids.empty());
  return ids;
}

// A script test triggers the ids that end its `error` and `warning` directives, or it fails.
Ids ids_in_script_tests() {
  Ids ids;
  for (const std::string& path : find_files(source_path("tests/scripts"), ".asc")) {
    const std::string text = read_text(path);
    for (const char* directive : {"// error: ", "// warning: "}) {
      for (auto at = text.find(directive); at != std::string::npos;
           at = text.find(directive, at + 1)) {
        const std::string line = text.substr(at, text.find_first_of("\r\n", at) - at);
        ids.insert(line.substr(line.rfind(' ') + 1));
      }
    }
  }
  return ids;
}

TEST(Diagnostics, EveryIdHasATest) {
  const Ids in_scripts = ids_in_script_tests();
  std::string unit_tests;
  for (const std::string& path : find_files(source_path("tests"), ".cpp")) {
    unit_tests += read_text(path);
  }
  const auto expects = [&](const std::string& text) {
    return unit_tests.find(text) != std::string::npos;
  };
  Ids untested = defined_ids();
  std::erase_if(untested, [&](const std::string& id) {
    return in_scripts.contains(id) || expects('"' + id + '"') || expects('[' + id + ']') ||
           expects('"' + id + ": ");
  });
  for (const std::string& id : untested) ADD_FAILURE() << "no test triggers " << id;
}

TEST(Diagnostics, TheManualListsExactlyTheIds) {
  Ids documented = quoted_on_lines(read_text(source_path("docs/diagnostics.md")), "| `", '`');
  for (const std::string& id : defined_ids()) {
    if (documented.erase(id) == 0) ADD_FAILURE() << "docs/diagnostics.md lacks " << id;
  }
  for (const std::string& id : documented) ADD_FAILURE() << "no diagnostics.def has " << id;
}

// "rnn" becomes "a, n, t", the names that the effects use.
std::string operand_names(std::string_view kinds) {
  std::string_view registers = "ab";
  std::string_view literals = "nt";
  std::string names;
  for (const char kind : kinds) {
    std::string_view& unused = kind == 'r' ? registers : literals;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", unused.front());
    unused.remove_prefix(1);
  }
  return names;
}

constexpr std::string_view kOpcodeTableHead =
    "| No. | Mnemonic | Operands | Effect |\n|--:|---|---|---|\n";

std::string opcode_table() {
  std::string table(kOpcodeTableHead);
  for (std::size_t number = 1; number < kOpcodes.size(); ++number) {
    const OpcodeInfo& opcode = kOpcodes[number];
    table += fmt::format("| {} | {} | {} | {} |\n", number, opcode.mnemonic,
                         operand_names(opcode.operands), opcode.effect);
  }
  return table;
}

// The table ends its page. With CCS_REFRESH_MANUAL set, this writes it there.
TEST(Opcodes, TheManualHasTheTable) {
  const std::string path = source_path("docs/object-format.md");
  const std::string page = read_text(path);
  const std::string generated = page.substr(0, page.find(kOpcodeTableHead)) + opcode_table();
  if (std::getenv("CCS_REFRESH_MANUAL") != nullptr) write_text(path, generated);
  EXPECT_EQ(read_text(path), generated) << "CCS_REFRESH_MANUAL=1 ./dev test -R docs mends this";
}

}  // namespace
}  // namespace ccs::test
