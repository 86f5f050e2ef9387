#include "ccscript/ags_compat.h"

#include <gmock/gmock.h>

#include <memory>

#include "ccscript/compiler.h"
#include "ccscript/engine.h"

namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class AgsCompat : public testing::Test {
 protected:
  void SetUp() override {
    cc_clear_error();
    ccRemoveDefaultHeaders();
    ccSetSoftwareVersion(nullptr);
    ccSetOption(~0, 0);
    ccSetOption(SCOPT_EXPORTALL | SCOPT_LINENUMBERS | SCOPT_LEFTTORIGHT | SCOPT_UTF8, 1);
  }

  static ccScript compile(const char* text) {
    const std::unique_ptr<ccScript> script(ccCompileText(text, "Room.asc"));
    if (!script) throw std::runtime_error(cc_get_error().ErrorString);
    return *script;
  }

  static std::int32_t result_of_f(const char* text) {
    ccs::Engine engine;
    const ccs::ModuleId module = engine.link({compile(text).to_script()})->front();
    return *engine.call(module, "f");
  }
};

TEST_F(AgsCompat, FillsTheClassicFields) {
  ccAddDefaultHeader("import void Say(const string text);", "Api.ash");
  const ccScript script = compile("short score = 258; export score;\nvoid f() { Say(\"hi\"); }");
  EXPECT_FALSE(cc_has_error());
  EXPECT_EQ(script.GetScriptName(), "Room.asc");
  EXPECT_THAT(script.globaldata, ElementsAre(2, 1));
  EXPECT_THAT(script.strings, ElementsAre('h', 'i', '\0'));
  EXPECT_THAT(script.imports, testing::Contains("Say^1"));
  EXPECT_THAT(script.exports, testing::UnorderedElementsAre("score", "f$0"));
  EXPECT_THAT(script.export_addr, testing::UnorderedElementsAre(0x02000000, 0x01000000));
  EXPECT_THAT(script.fixuptypes, ElementsAre(3, 4));
  EXPECT_THAT(script.sectionNames, ElementsAre("Room.asc"));
  EXPECT_THAT(script.sectionOffsets, ElementsAre(0));
}

TEST_F(AgsCompat, MakesWhatTheCompilerMakes) {
  const char* text = "import int far; int near = -3; int f() { return far + near; }";
  const ccs::Compiler compiler({.standard_headers = false});
  EXPECT_EQ(compile(text).to_script(), *compiler.compile({"Room.asc", text, "Room.asc"}));
}

TEST_F(AgsCompat, HeadersApplyUntilRemoved) {
  EXPECT_EQ(ccAddDefaultHeader("#define LIVES 3", "A.ash"), 0);
  EXPECT_EQ(result_of_f("int f() { return LIVES; }"), 3);
  ccAddDefaultHeader("enum Prize { eGold = LIVES };", "B.ash");
  EXPECT_EQ(result_of_f("int f() { return eGold + 1; }"), 4);
  ccRemoveDefaultHeaders();
  EXPECT_EQ(ccCompileText("int f() { return LIVES; }", "Room.asc"), nullptr);
}

TEST_F(AgsCompat, KeepsTheLastError) {
  EXPECT_EQ(ccCompileText("int f() {\n  return lost + found;\n}", "Room.asc"), nullptr);
  EXPECT_TRUE(cc_has_error());
  EXPECT_EQ(cc_get_error().Line, 2);
  EXPECT_EQ(cc_get_error().Section, "Room.asc");
  EXPECT_THAT(cc_get_error().ErrorString, testing::HasSubstr("lost"));
  EXPECT_EQ(cc_get_error().diagnostics.size(), 2);
  cc_clear_error();
  EXPECT_FALSE(cc_has_error());
}

TEST_F(AgsCompat, AHeadersErrorFailsEveryCompile) {
  ccAddDefaultHeader("\n\nimport Unknown thing;", "Bad.ash");
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(ccCompileText("", "Room.asc"), nullptr);
    EXPECT_EQ(cc_get_error().Section, "Bad.ash");
    EXPECT_EQ(cc_get_error().Line, 3);
  }
}

TEST_F(AgsCompat, TheVersionSelectsTheDialect) {
  const char* text = "int f() {\n#ifver 3.6\nreturn 1;\n#endif\nreturn 0; }";
  ccSetSoftwareVersion("3.5.1");
  EXPECT_EQ(compile(text).version, ccs::kAgs3ObjectVersion);
  EXPECT_EQ(result_of_f(text), 0);
  ccSetSoftwareVersion("3.99.100");
  EXPECT_EQ(compile(text).version, ccs::kAgs4ObjectVersion);
  EXPECT_EQ(result_of_f(text), 1);
}

TEST_F(AgsCompat, OptionsTakeEffect) {
  ccSetSoftwareVersion("3.6.2");
  const char* text = "int f() { int a = 10; return a - 3 - 2; }";
  EXPECT_EQ(result_of_f(text), 5);
  ccSetOption(SCOPT_LEFTTORIGHT, 0);
  EXPECT_EQ(ccGetOption(SCOPT_LEFTTORIGHT), 0);
  EXPECT_EQ(result_of_f(text), 9);

  const std::size_t words_with_lines = compile(text).code.size();
  ccSetOption(SCOPT_EXPORTALL | SCOPT_LINENUMBERS, 0);
  EXPECT_THAT(compile(text).exports, IsEmpty());
  EXPECT_LT(compile(text).code.size(), words_with_lines);

  EXPECT_EQ(ccCompileText("string name;", "Room.asc"), nullptr);
  ccSetOption(SCOPT_OLDSTRINGS, 1);
  EXPECT_GE(compile("string name;").globaldata.size(), 200);
}

TEST_F(AgsCompat, WithoutUtf8LiteralsKeepTheirBytes) {
  ccSetOption(SCOPT_UTF8, 0);
  const ccScript script =
      compile("import void Say(const string s); void f() { Say(\"\xC4\x81\"); }");
  EXPECT_THAT(script.strings, ElementsAre('\xC4', '\x81', '\0'));
}

TEST_F(AgsCompat, TakesTheOutputOfAgssPreprocessor) {
  ccAddDefaultHeader("\"__NEWSCRIPTSTART_Api.ash\"\nenum Prize { eGold = 7 };\n", "Api.ash");
  EXPECT_EQ(result_of_f("\"__NEWSCRIPTSTART_Room.asc\"\nint f() { return eGold; }\n"), 7);
  EXPECT_EQ(ccCompileText("\"__NEWSCRIPTSTART_Room.asc\"\n\nLost x;\n", "Room.asc"), nullptr);
  EXPECT_EQ(cc_get_error().Line, 2);
}

TEST_F(AgsCompat, NullIsEmptyText) {
  ccAddDefaultHeader(nullptr, nullptr);
  EXPECT_THAT(compile(nullptr).code, IsEmpty());
}

}  // namespace
