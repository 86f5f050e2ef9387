// #include, with a resolver that finds files in a map.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

#include "tests/compiler/compile.h"

namespace ccs::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

using Files = std::map<std::string, std::string>;

CompileOptions with_files(Files files) {
  return {.resolve_include = [files = std::move(files)](
                                 const std::string& name,
                                 const std::string& includer) -> Result<SourceFile> {
    if (files.contains(name)) return SourceFile{name, files.at(name)};
    return Diagnostic{
        .id = "missing", .message = "no {such} file", .notes = {{"from " + includer}}};
  }};
}

// Each diagnostic as "file:line id".
std::vector<std::string> lines(std::string_view text, Files files) {
  const Result<Script> result = compile(text, with_files(std::move(files)));
  std::vector<std::string> found;
  for (const Diagnostic& each : result.diagnostics()) {
    found.push_back(fmt::format("{}:{} {}", each.place.file, each.place.line, each.id));
  }
  return found;
}

TEST(Include, ReadsTheFileInPlace) {
  const Compiler compiler(with_files({{"a.ash", "\xEF\xBB\xBF#define N M\r\nint a = N;"}}));
  EXPECT_EQ(
      *compiler.preprocess({"test.asc", "#define M 2\n #include \"a.ash\" // Why.\nint b = N;"}),
      "\n\n\nint a = 2;\nint b = 2;\n");
}

TEST(Include, ErrorsNameTheirFileAndLineInTheOrderOfReading) {
  EXPECT_THAT(
      lines("void f() { one(); }\n#include \"a\"\n\nvoid g() { five(); }\n#include \"c\"",
            {{"a", "\nvoid a() { two(); }\n#include \"b\"\nvoid c() { four(); }"},
             {"b", "\r\rvoid b() { three(); }\r"},
             {"c", "void d() { six(); }"}}),
      ElementsAre("test.asc:1 undeclared-name", "a:2 undeclared-name", "b:3 undeclared-name",
                  "a:4 undeclared-name", "test.asc:4 undeclared-name", "c:1 undeclared-name"));
  EXPECT_THAT(messages("#include \"a\"\n#define N 2", with_files({{"a", "\n#define N 1"}})),
              HasSubstr("a:2:9: note: it is defined here"));
}

TEST(Include, EachFileIsReadOnce) {
  const Files files = {{"a", "#include \"b\"\nenum A { eA };"},
                       {"b", "#include \"a\"\n#include \"test.asc\"\nenum B { eB };"},
                       {"h.ash", "#include \"a\"\nenum H { eH };"},
                       {"test.asc", "#error read again"}};
  EXPECT_EQ(errors("#include \"a\"\n#include \"b\"\n#include \"a\"", with_files(files)), "");

  Compiler compiler(with_files({{"a", "enum A { eA };"}, {"h.ash", files.at("h.ash")}}));
  const Compiler without_headers = compiler;
  EXPECT_EQ(errors(compiler.add_header({"h.ash", files.at("h.ash")})), "");
  EXPECT_EQ(errors(compiler.add_header({"a", "enum A { eA };"})), "");
  const SourceFile script{"test.asc", "#include \"h.ash\"\n#include \"a\"\nint n = eA + eH;"};
  EXPECT_TRUE(compiler.compile(script));
  EXPECT_TRUE(without_headers.compile(script));
}

TEST(Include, IsNotObeyedInCommentsTextOrSkippedLines) {
  EXPECT_EQ(errors("/*\n#include \"a\"\n*/\n#ifdef NO\n#include \"a\"\n#endif\n"
                   "void f() {\n Display(\"#include\");\n}",
                   with_files({})),
            "");
}

TEST(Include, WhatOpensInAFileClosesThere) {
  EXPECT_THAT(lines("#include \"a\"\n#endif", {{"a", "\n#ifdef NO"}}),
              ElementsAre("a:2 unbalanced-conditional", "test.asc:2 unbalanced-conditional"));
  EXPECT_THAT(lines("#ifndef NO\n#include \"a\"\n#endif", {{"a", "#endif"}}),
              ElementsAre("a:1 unbalanced-conditional"));
  EXPECT_THAT(lines("#include \"a\"\n", {{"a", "\n\n/* open"}}),
              ElementsAre("a:3 unterminated-comment"));
}

TEST(Include, AMissingFileIsTheOnlyError) {
  const CompileOptions options = with_files({{"a", "#include \"b\""}});
  const char* text = "#include \"a\"\nFromB b;";
  EXPECT_EQ(errors(text, options), "cannot-include");
  EXPECT_EQ(places(text, options), "1:10+3 cannot-include");
  EXPECT_THAT(messages(text, options), HasSubstr("cannot include 'b': no {such} file"));
  EXPECT_THAT(messages(text, options), HasSubstr("from a"));
}

TEST(Include, NeedsAResolverAndANameInQuotes) {
  EXPECT_EQ(errors("#include \"a\""), "unknown-directive");
  for (const char* text :
       {"#include", "#include <a>", "#include a", "#include \"\"", "#include \"a\" b"}) {
    EXPECT_EQ(errors(text, with_files({{"a", ""}})), "invalid-directive") << text;
  }
}

TEST(Include, CodeAndStructsBelongToTheirFile) {
  const Script script = *compile(
      "void f() {}\n#include \"lib/a.ash\"\n#include \"b.ash\"\nstruct Own { int n; };\nvoid g() "
      "{}",
      with_files({{"lib/a.ash", "struct A { int n; };\nvoid a() {}"},
                  {"b.ash", "#module Named\nstruct B { int n; };"}}));
  std::vector<std::string> sections;
  for (const Section& section : script.sections) sections.push_back(section.name);
  EXPECT_THAT(sections, ElementsAre("test.asc", "lib/a.ash", "test.asc", "test"));

  const Rtti& rtti = script.rtti.value();
  std::vector<std::string> types;
  for (const Rtti::Type& type : rtti.types) {
    types.push_back(fmt::format("{}::{}", rtti.names.at(rtti.locations[type.location].name),
                                rtti.names.at(type.name)));
  }
  for (const char* type : {"a::A", "Named::B", "test::Own"}) EXPECT_THAT(types, Contains(type));
}

TEST(Include, DepthCountAndSizeAreBounded) {
  Files chain = {{"101", ""}};
  for (int i = 1; i <= 100; ++i) chain[std::to_string(i)] = fmt::format("#include \"{}\"", i + 1);
  EXPECT_EQ(errors("#include \"2\"", with_files(chain)), "");
  EXPECT_EQ(errors("#include \"1\"", with_files(chain)), "nesting-too-deep");

  EXPECT_EQ(errors(repeat("#include \"a\"\n", 10'000), with_files({{"a", ""}})), "");
  EXPECT_EQ(errors(repeat("#include \"a\"\n", 10'001), with_files({{"a", ""}})),
            "source-too-large");

  const std::string half(std::size_t{16} << 20U, ' ');
  EXPECT_THAT(lines("#include \"a\"\n#include \"b\"", {{"a", half}, {"b", half}}),
              ElementsAre("test.asc:2 source-too-large"));
}

}  // namespace
}  // namespace ccs::test
