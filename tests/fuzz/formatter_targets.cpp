// The formatter and the module reference, which share a lexer and a parser.
#include <string>

#include "compiler/doc/reference.h"
#include "compiler/format/formatter.h"
#include "tests/fuzz/targets.h"

namespace ccs::test::fuzz {
namespace {

// Characters outside ASCII go too, as some of them are spaces.
std::string visible_ascii(std::string text) {
  std::erase_if(text, [](unsigned char c) { return c <= ' ' || c >= 0x80; });
  return text;
}

bool run_formatter(std::string_view bytes) {
  const auto size = static_cast<std::uint32_t>(bytes.size());
  const format::Style style = {1 + size % 4, size % 5 == 0, static_cast<format::Braces>(size % 3)};
  const SourceFile file{"a.asc", std::string(bytes)};
  const Result<std::string> text = format::format_text(file, style);
  if (!text) {
    // Nonsense may have no stable layout, and that error has no line.
    const Diagnostic& error = text.diagnostics().at(0);
    require(error.id != "cannot-format" || error.place.line == 0, "no token is ever changed");
    return examine(text);
  }
  require(visible_ascii(*text) == visible_ascii(file.text), "only white space changes");
  require(*format::format_text({"a.asc", *text}, style) == *text, "the result is stable");
  const std::string part = *format::format_text(file, style, {size % 7, size % 7 + 3});
  require(visible_ascii(part) == visible_ascii(file.text), "only white space changes in a range");
  return true;
}

bool run_module_reference(std::string_view bytes) {
  const std::vector<std::string> parts = parts_of(bytes);
  const Result<doc::Reference> reference = doc::read_reference(
      {{parts.size() > 1 ? "a.ash" : "", parts.back()}, {"a.asc", parts.front()}});
  if (!examine(reference)) return false;
  require(doc::to_markdown({&*reference, 1}).starts_with("# "), "a page has a title");
  require(doc::to_html({&*reference, 1}).find("<script") == std::string::npos, "text stays text");
  return true;
}

// Each is formatted several times, so a sample will do.
Inputs formatter_seeds() {
  Inputs seeds = {
      "#ifdef A\r\nvoid f(int a=1){\r\n#else\r\nvoid f(){ // x\r\n#endif\r\nif(a)b=-1;else{\r\n}}",
      "/// Doc <script>\nvoid f() {}\n\f/// `a`\n\nstruct A { import int B(); /// b\n};\n"
      "enum E { x, // $AUTOCOMPLETEIGNORE$\n y };\nimport void f(this A*);\n#define N 1\n",
  };
  const Inputs sources = test_sources();
  for (std::size_t i = 0; i < sources.size(); i += 16) seeds.push_back(sources[i]);
  return seeds;
}

}  // namespace

const Target kFormatter = {"formatter", run_formatter, formatter_seeds};
const Target kModuleReference = {"module_reference", run_module_reference, formatter_seeds};

}  // namespace ccs::test::fuzz
