// Each limit, at its edge and just past it.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "compiler/base/limits.h"
#include "tests/compiler/compile.h"

namespace ccs::test {
namespace {

using namespace compiler;

std::string in_function(const std::string& body) {
  return "int f(int a) { " + body + " return a; }";
}

// The pattern for each i from 1, with {0} as i and {1} as i - 1.
std::string numbered(std::string_view pattern, std::size_t count) {
  std::string text;
  for (std::size_t i = 1; i <= count; ++i) text += fmt::format(fmt::runtime(pattern), i, i - 1);
  return text;
}

template <typename MakeText>
void expect_limit(std::size_t most, const char* id, MakeText make_text,
                  const CompileOptions& options = {}) {
  EXPECT_EQ(errors(make_text(most), options), "");
  EXPECT_EQ(errors(make_text(most + 1), options), id);
}

TEST(Limits, NestedStatements) {
  // The function's own braces are the first level.
  expect_limit(kMaxNesting - 1, "nesting-too-deep",
               [](std::size_t n) { return in_function(repeat("if (a) {", n) + repeat("}", n)); });
}

TEST(Limits, NestedExpressions) {
  expect_limit(kMaxNesting, "nesting-too-deep", [](std::size_t n) {
    return in_function("a = " + repeat("f(", n) + "1" + repeat(")", n) + ";");
  });
}

TEST(Limits, NestedMacros) {
  expect_limit(kMaxNesting, "nesting-too-deep", [](std::size_t n) {
    return numbered("#define M{0} M{1}\n", n) + fmt::format("int M{};", n);
  });
}

TEST(Limits, NestedTypes) {
  expect_limit(kMaxNesting, "nesting-too-deep",
               [](std::size_t n) { return "int a" + repeat("[1]", n) + ";"; });
  for (const char* pattern : {"struct S{0} {{ S{1} inner; }};", "struct S{0} extends S{1} {{}};"}) {
    expect_limit(kMaxNesting, "nesting-too-deep",
                 [&](std::size_t n) { return "struct S0 { int x; };" + numbered(pattern, n); });
  }
}

TEST(Limits, FarTooDeepIsOneError) {
  EXPECT_EQ(errors(in_function(repeat("{", 100'000) + repeat("}", 100'000))), "nesting-too-deep");
  EXPECT_EQ(errors(in_function("a = " + repeat("!", 100'000) + "a;")), "nesting-too-deep");
  EXPECT_EQ(errors("int a = " + repeat("(", 1'000'000)), "nesting-too-deep");
}

TEST(Limits, LongChainsAreNotNesting) {
  EXPECT_EQ(errors(in_function("a = a" + repeat(" + a", 100'000) + ";")), "");
  EXPECT_EQ(errors(in_function("a = " + repeat("(", 100'000) + "a" + repeat(")", 100'000) + ";")),
            "");
  EXPECT_EQ(errors(in_function("if (a) a++;" + repeat(" else if (a) a++;", 10'000))), "");
}

TEST(Limits, LargeScriptsCompile) {
  EXPECT_EQ(compile(numbered("int f{0}() {{ return {0}; }}\n", 50'000))->exports.size(), 50'000U);
  EXPECT_EQ(errors(in_function(repeat("a++;\n", 200'000))), "");
}

TEST(Limits, MacroExpansion) {
  expect_limit(kMaxMacroExpansion, "macro-too-large",
               [](std::size_t n) { return "#define M int" + repeat(" ", n - 4) + "a\nM;"; });
  EXPECT_EQ(errors(numbered("#define M{0} M{1} M{1}\n", 40) + "M40"), "macro-too-large");
  EXPECT_EQ(errors("#define M " + repeat("1", kMebibyte) + "\n" + repeat("M\n", 32)),
            "source-too-large");
}

TEST(Limits, FileSize) {
  expect_limit(kMaxFileSize, "source-too-large", [](std::size_t n) { return std::string(n, ' '); });
  EXPECT_EQ(errors(std::string(kMaxTokens + 1, ';')), "source-too-large");
}

TEST(Limits, NameLength) {
  expect_limit(kMaxNameLength, "name-too-long",
               [](std::size_t n) { return "int " + repeat("a", n) + ";"; });
}

TEST(Limits, DataSize) {
  for (const char* pattern : {"import char a[{}];", "struct S {{ char a[{} - 1]; char b; }};",
                              "char a[{} - 1]; char b;", "void f() {{ char a[{} - 4]; int b; }}"}) {
    expect_limit(kMaxDataSize, "data-too-large",
                 [&](std::size_t n) { return fmt::format(fmt::runtime(pattern), n); });
  }
}

TEST(Limits, ExportedData) {
  expect_limit(kExportOffsetMask - 1, "cannot-export",
               [](std::size_t n) { return fmt::format("char pad[{}]; int a; export a;", n); });
}

TEST(Limits, CodeSize) {
  // Each return releases all the Strings.
  EXPECT_EQ(errors(in_function(numbered("String s{0}; if (a) return 1;", 5000))), "code-too-large");
}

TEST(Limits, Parameters) {
  const auto import = [](std::size_t n) {
    return "import void f(int" + repeat(", int", n - 1) + ");";
  };
  expect_limit(kMaxAgs4Parameters, "invalid-parameter", import);
  expect_limit(kMaxParameters, "invalid-parameter", import, {.dialect = Dialect::Ags3});
}

TEST(Limits, Errors) {
  EXPECT_EQ(compile(repeat("#error\n", kMaxReports)).diagnostics().back().id, "error-directive");
  const Result<Script> flooded = compile(repeat("#error\n", 2 * kMaxReports));
  EXPECT_EQ(flooded.diagnostics().size(), kMaxReports + 1);
  EXPECT_EQ(flooded.diagnostics().back().id, "too-many-errors");
}

}  // namespace
}  // namespace ccs::test
