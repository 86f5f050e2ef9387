// Runs the code blocks of the manual, a page at a time and in order, as a reader would follow them.
// docs/contributing.md says what the words after a block's opening fence mean.
#include <fmt/core.h>

#include <sstream>

#include "ccscript/engine.h"
#include "tests/docs/page.h"
#include "tests/docs/transcript.h"
#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;

// Without indentation and empty lines, and with a newline before and after each line.
std::string bare_lines(const std::string& text) {
  std::string result = "\n";
  std::istringstream lines(text);
  for (std::string line; std::getline(lines >> std::ws, line);) result += line + '\n';
  return result;
}

std::string sources_built_with_tests(std::string_view suffix) {
  std::string sources;
  for (const char* folder : {"examples", "tests"}) {
    for (const std::string& path : find_files(source_path(folder), suffix)) {
      sources += read_text(path);
    }
  }
  return bare_lines(sources);
}

// Each check gives what is wrong with a block, or nothing.
std::string check_quotation(const CodeBlock& block, const std::string& sources) {
  if (sources.find(bare_lines(block.text)) != std::string::npos) return "";
  return "no file in examples/ or tests/ has these lines:\n" + block.text;
}

std::string check_other_test(const std::string& test, const std::string& page) {
  if (read_text(source_path(test)).find(page) != std::string::npos) return "";
  return fmt::format("{} does not read {}", test, page);
}

class ManualExamples : public CommandTest {
 protected:
  // Besides examples/, the folder has stand-ins for what a reader brings: a game, and AGS's header.
  ManualExamples() {
    EXPECT_EQ(shell(R"(cp -R "$SOURCE/examples" .)"), printed(""));
    write("agsdefns.sh", "import void Display(const string text, ...);");
    write("MyGame/Game.agf", R"(<AGSEditorDocument EditorVersion="3.6.1"><Game><Scripts>
      <Script><FileName>Tween.ash</FileName></Script>
      <Script><FileName>Tween.asc</FileName></Script>
      <Script><FileName>GlobalScript.asc</FileName></Script>
    </Scripts></Game></AGSEditorDocument>)");
    write("MyGame/Tween.ash", "import void Ease();");
    write("MyGame/Tween.asc", R"(void Ease() { Display("Easing"); })");
    write("MyGame/GlobalScript.asc", "void game_start() { Ease(); }");
  }

  // Gives a line or more for each block that is wrong.
  std::string follow(const std::string& page, std::string_view markdown) {
    std::string problems;
    for (const CodeBlock& block : parse_page(markdown).blocks) {
      const std::string problem = check(block, page);
      if (!problem.empty()) problems += fmt::format("{}:{}: {}\n", page, block.line, problem);
    }
    if (!unused_file_.empty()) problems += fmt::format("no command follows {}\n", unused_file_);
    return problems;
  }

 private:
  std::string check(const CodeBlock& block, const std::string& page) {
    const std::string& mark = block.mark;
    const std::string value = mark.substr(mark.find('=') + 1);
    if (mark.starts_with("untested: ")) return "";
    if (mark.starts_with("tested-by=")) return check_other_test(value, page);
    if (mark.starts_with("file=")) {
      write(value, block.text);
      unused_file_ = value;
      return "";
    }
    if (block.language == "console") {
      unused_file_.clear();
      if (mark.empty()) return check_commands(block, 0);
      if (mark.starts_with("status=")) return check_commands(block, std::stoi(value));
      if (mark == "needs-jit") return check_jit() ? check_commands(block, 0) : "";
    }
    if (!mark.empty()) return fmt::format("'{}' is no mark for this block", mark);
    if (block.language == "c") return check_script(block);
    if (block.language == "cpp") return check_quotation(block, sources_built_with_tests(".cpp"));
    if (block.language == "cmake") {
      return check_quotation(block, sources_built_with_tests("/CMakeLists.txt"));
    }
    return block.language == "text" ? "" : "this block is neither run nor marked";
  }

  std::string check_script(const CodeBlock& block) const {
    write(".sample.asc", block.text);
    const Ended ended = shell("ccs compile .sample.asc");
    return ended.status == 0 ? "" : "it does not compile:\n" + ended.err;
  }

  std::string check_commands(const CodeBlock& block, int last_status) const {
    const std::vector<Exchange> exchanges = parse_transcript(block.text);
    if (exchanges.empty()) return "it does not start with a command";
    for (const Exchange& exchange : exchanges) {
      write(".input", exchange.input);
      const Ended ended = shell(fmt::format("exec <.input 2>&1\n{}\n", exchange.command));
      const int status = &exchange == &exchanges.back() ? last_status : 0;
      if (ended.status != status || !fits_pattern(ended.out, exchange.output)) {
        return fmt::format("`{}` has status {} and prints:\n{}{}", exchange.command, ended.status,
                           ended.out, ended.err);
      }
    }
    return "";
  }

  std::string unused_file_;
};

class ManualPage : public ManualExamples, public testing::WithParamInterface<std::string> {};

TEST_P(ManualPage, DoesWhatItSays) {
  const std::string problems = follow(GetParam(), read_text(source_path(GetParam())));
  EXPECT_TRUE(problems.empty()) << problems;
}

INSTANTIATE_TEST_SUITE_P(Each, ManualPage, testing::ValuesIn(manual_pages()));

TEST_F(ManualExamples, AWrongBlockIsFound) {
  const std::pair<const char*, const char*> cases[] = {
      {"sh\nls", "a.md:1: this block is neither run nor marked"},
      {"\nls", "neither run nor marked"},
      {"sh untested:\nls", "'untested:' is no mark"},
      {"console\nls", "does not start with a command"},
      {"console\n$ echo one\ntwo", "`echo one` has status 0 and prints:\none"},
      {"console\n$ echo one >&2", "prints:\none"},
      {"console\n$ false", "has status 1"},
      {"console status=1\n$ true", "has status 0"},
      {"console status=1\n$ false\n$ false", "has status 1"},
      {"c\nint a = b;", "it does not compile"},
      {"cpp\nccs::NoSuchClass thing;", "no file in examples/ or tests/ has these lines"},
      {"cmake\nno_such_function()", "no file in examples/ or tests/ has these lines"},
      {"sh tested-by=tests/docs/page.cpp\nls", "tests/docs/page.cpp does not read a.md"},
      {"c file=a.asc\nint a;", "no command follows a.asc"},
  };
  for (const auto& [block, problem] : cases) {
    EXPECT_THAT(follow("a.md", fmt::format("```{}\n```\n", block)), HasSubstr(problem));
  }
}

TEST(Transcripts, ThreeDotsStandForAnyText) {
  EXPECT_TRUE(fits_pattern("took 12 ms\nand 3 ms\n", "took ... ms\n"));
  EXPECT_TRUE(fits_pattern("abc", "...a...b...c..."));
  EXPECT_FALSE(fits_pattern("abc", "b..."));
  EXPECT_FALSE(fits_pattern("abc", "...b"));
  EXPECT_FALSE(fits_pattern("abc", "...c...b..."));
  EXPECT_FALSE(fits_pattern("aba", "ab...ba"));
}

}  // namespace
}  // namespace ccs::test
