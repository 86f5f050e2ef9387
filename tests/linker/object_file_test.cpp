#include "ccscript/object_file.h"

#include <gtest/gtest.h>

#include <cstring>

namespace ccs {
namespace {

// Something in every table, with no two values alike.
Script full_script() {
  Script script;
  script.name = "full.o";
  script.globaldata = {1, 2, 3, 4, 5};
  script.code = {6, 3, -7, 5};
  script.strings = std::string("one\0two\0", 8);
  script.fixups = {2};
  script.fixuptypes = {FixupType::String};
  script.imports = {"", "Display^101"};
  script.exports = {"main$0", "score"};
  script.export_addr = {export_address(ExportKind::Function, 0),
                        export_address(ExportKind::Data, 1)};
  script.sections = {{"full.asc", 0}};

  Rtti& rtti = script.rtti.emplace();
  rtti.locations = {{0, rtti.names.add("full.asc"), 11}};
  rtti.types = {{12, rtti.names.add("Point"), 13, 14, 15, 16, 17, 18, 19, 20},
                {21, rtti.names.add("int"), 22, 23, 24, 25, 26, 27, 28, 29}};
  rtti.fields = {{30, rtti.names.add("x"), 31, 32, 33}};

  ScriptToc& toc = script.sctoc.emplace();
  toc.globals = {{34, toc.names.add("score"), 35, 36, 37, 38, 39, 40, 41}};
  toc.functions = {{toc.names.add("main"), 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53}};
  toc.parameters = {{54, toc.names.add("a"), 55, 56, 57}};
  toc.locals = {{-4, toc.names.add("b"), 58, 59, 60, 61, 62, 63, 64}};
  return script;
}

Script write_and_read(const Script& script) {
  return *read_object(write_object(script), script.name);
}

std::string with_word(std::string bytes, std::size_t offset, std::uint32_t word) {
  std::memcpy(&bytes.at(offset), &word, sizeof word);
  return bytes;
}

std::string refusal(std::string_view bytes) {
  const Result<Script> result = read_object(bytes, "bad.o");
  return result ? "accepted" : to_text(result.diagnostics().at(0));
}

TEST(ObjectFile, HasTheLayoutOfAgs) {
  Script script;
  script.version = kAgs3ObjectVersion;
  script.code = {5};
  script.exports = {"f$0"};
  script.export_addr = {export_address(ExportKind::Function, 0)};
  using namespace std::string_view_literals;
  EXPECT_EQ(write_object(script),
            "SCOM\x5A\0\0\0"
            "\0\0\0\0\1\0\0\0\0\0\0\0"  // Sizes of the globals, code and literals.
            "\5\0\0\0"                  // RET.
            "\0\0\0\0\0\0\0\0"          // No fixups, no imports.
            "\1\0\0\0f$0\0\0\0\0\1"     // One export.
            "\0\0\0\0"                  // No sections.
            "\xFE\xCA\xEF\xBE"sv);
}

TEST(ObjectFile, KeepsEveryField) { EXPECT_EQ(write_and_read(full_script()), full_script()); }

TEST(ObjectFile, KeepsAnEmptyScript) { EXPECT_EQ(write_and_read({}), Script{}); }

TEST(ObjectFile, OlderVersionsHaveNoBlocks) {
  for (const std::uint32_t version : {kSectionsObjectVersion, kAgs3ObjectVersion}) {
    Script script = full_script();
    script.version = version;
    const Script read = write_and_read(script);
    script.rtti.reset();
    script.sctoc.reset();
    EXPECT_EQ(read, script);
  }
}

TEST(ObjectFile, EarlyRttiHasShorterTypes) {
  Script script = full_script();
  script.rtti->format = 0;
  EXPECT_EQ(write_object(script).size() + 16, write_object(full_script()).size());
  const Script read = write_and_read(script);
  for (Rtti::Type& type : script.rtti->types) type.base_id = type.dimensions = 0;
  EXPECT_EQ(read, script);
}

TEST(ObjectFile, IgnoresWhatFollowsTheEnd) {
  EXPECT_EQ(*read_object(write_object(full_script()) + "more", "full.o"), full_script());
}

TEST(ObjectFile, WritingRefusesTablesOfUnequalLength) {
  Script script = full_script();
  script.fixups.push_back(0);
  EXPECT_THROW(write_object(script), std::invalid_argument);
  script = full_script();
  script.export_addr.clear();
  EXPECT_THROW(write_object(script), std::invalid_argument);
}

TEST(ObjectFile, RefusesOtherFiles) {
  EXPECT_EQ(refusal(""), "bad.o: error[not-an-object]: this is not a script object: it is empty\n");
  EXPECT_EQ(refusal("int x;"),
            "bad.o: error[not-an-object]: this is not a script object: it does not begin with "
            "'SCOM'\n");
}

TEST(ObjectFile, RefusesNewerVersions) {
  EXPECT_EQ(refusal(with_word(write_object({}), 4, 96)),
            "bad.o: error[unsupported-object-version]: the object has format version 96, and the "
            "newest known is 95\n");
}

TEST(ObjectFile, TheOldestVersionsHaveNoSections) {
  const std::string bytes = std::string("SCOM\x51") + std::string(27, '\0') + "\xFE\xCA\xEF\xBE";
  Script script = *read_object(bytes, "old.o");
  EXPECT_EQ(script.version, 81);
  script.sections = {{"lost.asc", 0}};
  EXPECT_EQ(write_object(script), bytes);
}

TEST(ObjectFile, CanBeReadFromAmongOthers) {
  const std::string bytes = write_object(full_script()) + write_object({}) + "more";
  std::string_view rest = bytes;
  EXPECT_EQ(*read_next_object(rest, "full.o"), full_script());
  EXPECT_EQ(*read_next_object(rest, ""), Script{});
  EXPECT_FALSE(read_next_object(rest, ""));
  EXPECT_EQ(rest, "more");
}

TEST(ObjectFile, RefusesAFileCutAnywhere) {
  const std::string bytes = write_object(full_script());
  for (std::size_t size = 4; size < bytes.size(); ++size) {
    const std::string message = refusal(bytes.substr(0, size));
    ASSERT_TRUE(message.starts_with("bad.o: error[truncated-object]")) << size << ": " << message;
  }
}

TEST(ObjectFile, RefusesAHugeCountByName) {
  EXPECT_EQ(refusal(with_word(write_object({}), 12, 0xFFFFFFFF)),
            "bad.o: error[truncated-object]: the object is cut short or damaged: its code would "
            "take 17179869180 bytes, and 21 are left\n");
}

TEST(ObjectFile, RefusesDamagedBlocks) {
  const std::string bytes = write_object(full_script());
  const std::size_t name = bytes.find("rtti");
  const std::size_t type_count = name + 16 + 8 + 32;
  EXPECT_EQ(refusal(with_word(bytes, type_count, 1000)),
            "bad.o: error[damaged-object]: the rtti block is damaged: its types would take 40000 "
            "bytes, and 121 are left\n");
  EXPECT_EQ(refusal(std::string(bytes).replace(name, 4, "junk")),
            "bad.o: error[damaged-object]: the object has an unknown extension block, 'junk'\n");
  EXPECT_EQ(refusal(with_word(bytes, name - 1, 7)),
            "bad.o: error[damaged-object]: the object is damaged: no extension block has the kind "
            "7\n");
}

TEST(ObjectFile, RefusesAWrongEndMark) {
  const std::string bytes = write_object({});
  EXPECT_EQ(refusal(with_word(bytes, bytes.size() - 4, 0)),
            "bad.o: error[damaged-object]: the object is damaged: its tables are not followed by "
            "the end mark\n");
}

// A count of four thousand million, if it were believed, would exhaust the memory.
TEST(ObjectFile, ADamagedWordIsRefusedOrKept) {
  const std::string bytes = write_object(full_script());
  for (std::size_t offset = 0; offset + 4 <= bytes.size(); ++offset) {
    for (const std::uint32_t word : {0U, 0x7FFFFFFFU, 0x80000000U, 0xFFFFFFFFU}) {
      const Result<Script> read = read_object(with_word(bytes, offset, word), "bad.o");
      if (read) {
        ASSERT_EQ(write_and_read(*read), *read) << offset;
      } else {
        ASSERT_EQ(read.diagnostics().at(0).place.file, "bad.o") << offset;
      }
    }
  }
}

}  // namespace
}  // namespace ccs
