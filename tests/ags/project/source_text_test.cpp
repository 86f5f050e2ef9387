#include "ccscript/source_text.h"

#include <gtest/gtest.h>

#include "support/unicode_text.h"
#include "tests/ags/project/binary_files.h"

namespace ccs::test {
namespace {

using namespace std::string_literals;

// The text, or "[id] line".
std::string decoded(const std::string& bytes, std::string_view encoding = {}) {
  const Result<SourceFile> file = decode_source("a.asc", bytes, encoding);
  if (file) return file->text;
  const Diagnostic& error = file.diagnostics().at(0);
  return "[" + error.id + "] " + std::to_string(error.place.line);
}

TEST(DecodeSource, TakesUtf8UnlessToldOtherwise) {
  EXPECT_EQ(decoded(""), "");
  EXPECT_EQ(decoded("café\r\n"), "café\r\n");
  EXPECT_EQ(decoded("café \xE9"), "café \xE9");
  EXPECT_EQ(decoded("caf\xE9 \x80", "windows-1252"), "café €");
}

TEST(DecodeSource, AByteOrderMarkOverrulesTheNamedEncoding) {
  EXPECT_EQ(decoded("\xEF\xBB\xBFé", "windows-1251"), "é");
  EXPECT_EQ(decoded("\xFF\xFEx\0\xE9\0"s, "windows-1251"), "xé");
  EXPECT_EQ(decoded("\xFE\xFF\0x\0\xE9"s), "xé");
  EXPECT_EQ(decoded("\xFF\xFE\0\0x\0\0\0"s), "x");
  EXPECT_EQ(decoded("\xFF\xFE\x3D\xD8\x00\xDE"s), "😀");
}

TEST(DecodeSource, Utf16WithoutAMarkMustBeNamed) {
  EXPECT_EQ(decoded("/\0/\0\xE9\0"s), "[wrong-encoding] 1");
  EXPECT_EQ(decoded("\0/\0/\0\xE9"s), "[wrong-encoding] 1");
  EXPECT_EQ(decoded("\0/\0/\0\xE9"s, "utf-16be"), "//é");
}

TEST(DecodeSource, TakesWindowsNamesAndNumbers) {
  EXPECT_EQ(decoded("\xE4\xE0", "Windows-1251"), "да");
  EXPECT_EQ(decoded("\xE4\xE0", "1251"), "да");
  EXPECT_EQ(decoded("\xF9", "windows-1255"), "ש");
  // The second byte of this character is that of a backslash.
  EXPECT_EQ(decoded("\x95\x5C\\n", "shift_jis"), "表\\n");
}

TEST(DecodeSource, ConvertsALongFileWhole) {
  std::string expected;
  for (int i = 0; i < 50000; ++i) expected += "€";
  EXPECT_EQ(decoded(std::string(50000, '\x80'), "1252"), expected);
}

TEST(DecodeSource, GoesOnAfterBytesThatDoNotFit) {
  EXPECT_EQ(decoded("\xE0\n\x95\x5C", "shift_jis"), "\xFF\n表");
  EXPECT_EQ(decoded("\xFF\xFEx\0\0\xD8y\0z"s), "x\xFFy\xFF");
}

TEST(DecodeSource, RefusesUnknownEncodingsAndPointers) {
  EXPECT_EQ(decoded("int a;", "klingon"), "[unknown-encoding] 0");
  EXPECT_EQ(decoded(std::string(kLfsPointer)), "[git-lfs-pointer] 0");
}

TEST(TextEncoder, GivesBackEveryByteOfACodePage) {
  std::string bytes;
  for (int byte = ' '; byte < 256; ++byte) bytes += static_cast<char>(byte);
  for (const char* encoding : {"windows-1250", "windows-1251", "windows-1252"}) {
    EXPECT_EQ((*text_encoder(encoding))(decoded(bytes, encoding)), bytes) << encoding;
  }
}

TEST(TextEncoder, GivesBackAnyBytesThatWereDecodedToBeKept) {
  std::string bytes = "x";
  for (int lead = 0x80; lead < 256; ++lead) {
    for (const int trail : {0x22, 0x40, 0x5C, 0x61, 0x90, 0xA2, 0xCC, 0xEC, 0xFF}) {
      bytes += {'a', static_cast<char>(lead), static_cast<char>(trail), ' '};
    }
  }
  bytes += '\x81';
  for (const char* page : {"874", "932", "936", "949", "950", "1250", "1251", "1252", "1253",
                           "1254", "1255", "1256", "1257", "1258", "28593", "us-ascii"}) {
    const std::string text = decode_source("a.asc", bytes, page, Decoding::KeepBytes)->text;
    EXPECT_EQ(find_invalid_utf8(text), std::string::npos) << page;
    EXPECT_TRUE((*text_encoder(page))(text) == bytes) << page;
  }
  EXPECT_EQ(decode_source("a.asc", "\x95\x5C\x81\"", "932", Decoding::KeepBytes)->text,
            "表\U0010FF81\"");
}

TEST(TextEncoder, GivesNothingForACharacterThatTheCodePageLacks) {
  EXPECT_EQ((*text_encoder("windows-1252"))("да"), std::nullopt);
}

TEST(TextEncoder, IsEmptyForUnicodeAndRefusesUnknownEncodings) {
  EXPECT_FALSE(*text_encoder("utf-16"));
  EXPECT_EQ(text_encoder("klingon").diagnostics().at(0).id, "unknown-encoding");
}

TEST(ScriptModule, GivesItsHeaderAndScript) {
  const auto module = read_script_module("lib/Tween.SCM", module_file("// h", "// café"));
  EXPECT_EQ(module->header.path, "lib/Tween.ash");
  EXPECT_EQ(module->header.text, "// h");
  EXPECT_EQ(module->script.path, "lib/Tween.asc");
  EXPECT_EQ(module->script.text, "// café");
}

TEST(ScriptModule, ItsOwnCodePageComesFirstIfItIsKnown) {
  EXPECT_EQ(read_script_module("m", module_file("", "\xE4", 1251), "1252")->script.text, "д");
  EXPECT_EQ(read_script_module("m", module_file("", "\xE4", 7), "1252")->script.text, "ä");
}

TEST(ScriptModule, IsWrittenAsTheEditorWritesIt) {
  const ScriptModule module{
      {"m.ash", "// h"}, {"m.asc", "// д\r\n"}, {"Name", "Author", "1.0", "What it does", 77}};
  EXPECT_EQ(*write_script_module(module, "windows-1251"), module_file("// h", "// \xE4\r\n", 1251));
  for (const char* unicode : {"", "utf-8", "utf-16le"}) {
    EXPECT_EQ(*write_script_module(module, unicode), module_file("// h", "// д\r\n", 65001));
  }
}

TEST(ScriptModule, IsReadBackInAnyCodePage) {
  const ScriptModule module{
      {"m.ash", "// ж"}, {"m.asc", "// д"}, {"Имя", "Автор", "2", "a\nб", -5}};
  for (const char* encoding : {"", "1251", "koi8-r", "iso-8859-5", "shift_jis"}) {
    const ScriptModule read =
        *read_script_module("m.scm", *write_script_module(module, encoding), "1252");
    EXPECT_EQ(read.header.text + read.script.text, "// ж// д") << encoding;
    EXPECT_EQ(read.info, module.info) << encoding;
  }
}

TEST(ScriptModule, IsNotWrittenWithTextThatWouldBeLost) {
  const auto error = [](const ScriptModule& module, const char* encoding) {
    const Diagnostic first = write_script_module(module, encoding).diagnostics().at(0);
    return first.id + " " + first.place.file + ":" + std::to_string(first.place.line);
  };
  EXPECT_EQ(error({{"h", "\n// д"}, {"s", ""}}, "1252"), "unencodable-text h:2");
  EXPECT_EQ(error({{"h", ""}, {"s", "\n\n// \xE4"}}, ""), "wrong-encoding s:3");
  EXPECT_EQ(error({{"h", ""}, {"s", ""}, {.author = "д"}}, "1252"), "unencodable-text s:0");
  EXPECT_EQ(error({{"h", ""}, {"s", ""}, {.name = "a\0b"s}}, ""), "unencodable-text s:0");
  EXPECT_EQ(error({}, "klingon"), "unknown-encoding :0");
}

TEST(ScriptModule, IsRefusedWhereverItIsCutShort) {
  const std::string whole = module_file("import int a;", "int a;");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    const auto module = read_script_module("m.scm", whole.substr(0, size));
    ASSERT_FALSE(module) << size;
    EXPECT_EQ(module.diagnostics().at(0).id, "damaged-module");
  }
}

TEST(ScriptModule, RefusesOtherFormatsAndPointers) {
  std::string newer = module_file("", "");
  newer[16] = 2;
  EXPECT_EQ(read_script_module("m", newer).diagnostics().at(0).message,
            "the module has format 2, and only 1 is known");
  EXPECT_EQ(read_script_module("m", kLfsPointer).diagnostics().at(0).id, "git-lfs-pointer");
}

}  // namespace
}  // namespace ccs::test
