// Keeps the manual's tables, and the tests, in step with the tables in the code.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <set>
#include <sstream>

#include "ccscript/opcodes.h"
#include "support/diagnostics.h"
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

Ids ids_of_kinds(std::initializer_list<ProblemKind> kinds) {
  Ids ids;
  for (const ProblemKind kind : kinds) {
    for (const std::string_view id : ids_of(kind)) EXPECT_TRUE(ids.emplace(id).second) << id;
  }
  return ids;
}

// CTest runs this after the tests that record, and names their files.
TEST(RaisedIds, AreAllThatTheRegistryHas) {
  const char* records = std::getenv("CCS_RECORDS");
  ASSERT_NE(records, nullptr) << "run it by ./dev test -R raised_ids";
  using enum ProblemKind;
  Ids unraised = ids_of_kinds({Error, Warning, CompilerWarning, OptionalWarning, ProjectWarning});
  std::istringstream paths(records);
  for (std::string path; std::getline(paths, path, '|');) {
    std::istringstream lines(read_text(path));
    for (std::string id; std::getline(lines, id);) unraised.erase(id);
  }
  for (const std::string& id : unraised) ADD_FAILURE() << "no test raises " << id;
}

TEST(Diagnostics, TheManualListsExactlyTheIds) {
  using enum ProblemKind;
  Ids documented = quoted_on_lines(read_text(source_path("docs/diagnostics.md")), "| `", '`');
  for (const std::string& id :
       ids_of_kinds({Error, Warning, CompilerWarning, OptionalWarning, ProjectWarning, Retired})) {
    if (documented.erase(id) == 0) ADD_FAILURE() << "docs/diagnostics.md lacks " << id;
  }
  for (const std::string& id : documented) ADD_FAILURE() << "support/diagnostics.def lacks " << id;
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
  EXPECT_EQ(read_text(path), generated) << "CCS_REFRESH_MANUAL=1 ./dev test -R docs fixes this";
}

}  // namespace
}  // namespace ccs::test
