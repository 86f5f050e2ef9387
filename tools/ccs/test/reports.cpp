#include "tools/ccs/test/reports.h"

#include <fmt/core.h>

#include "support/diagnostics.h"
#include "support/value_text.h"
#include "tools/cli/plain_text.h"
#include "tools/cli/xml_text.h"

namespace ccs::tools {
namespace {

std::string title_of(const TestResult& result) {
  return plain_line(result.name.empty() ? result.file : result.file + ": " + result.name);
}

std::string error_text(const TestResult& result) {
  std::string text;
  for (const Diagnostic& error : result.errors) text += to_text(error);
  return plain_text(text);
}

class TextReport final : public TestReport {
 public:
  explicit TextReport(Console& console) : console_(console) {}

  void add(const TestResult& result) override {
    console_.print(
        fmt::format("{} {}\n", result.errors.empty() ? "ok  " : "FAIL", title_of(result)));
    console_.print(indent(result.output, result.is_output_script ? "     " : "     | "));
    // A file's errors have gone to standard error, as all compile errors do.
    if (!result.name.empty()) console_.print(indent(error_text(result), "     "));
    console_.flush();
  }

  void finish(const std::string& summary) override { console_.print('\n' + summary); }

 private:
  Console& console_;
};

// Version 13, with the plan at the end, so that each result can be written at once.
class TapReport final : public TestReport {
 public:
  explicit TapReport(Console& console) : console_(console) { console_.print("TAP version 13\n"); }

  void add(const TestResult& result) override {
    std::string description;
    for (const char c : title_of(result)) {
      if (c == '#' || c == '\\') description += '\\';
      description += c;
    }
    console_.print(indent(result.output, "# "));
    console_.print(fmt::format("{} {} - {}\n", result.errors.empty() ? "ok" : "not ok", ++count_,
                               description));
    if (const Diagnostic* error = find_error(result.errors)) {
      console_.print(fmt::format(
          "  ---\n  id: {}\n  message: {}\n  file: {}\n  line: {}\n  details: {}\n  ...\n",
          in_quotes(error->id), in_quotes(error->message), in_quotes(error->place.file),
          error->place.line, in_quotes(error_text(result))));
    }
    console_.flush();
  }

  void finish(const std::string& summary) override {
    console_.print(fmt::format("1..{}\n{}", count_, indent(summary, "# ")));
  }

 private:
  Console& console_;
  std::size_t count_ = 0;
};

// Standard output has the document alone.
class JunitReport final : public TestReport {
 public:
  explicit JunitReport(Console& console) : console_(console) { start_totals(all_); }

  void add(const TestResult& result) override {
    const std::string file = plain_line(result.file);
    pugi::xml_node suite = all_.last_child();
    if (suite.empty() || suite.attribute("name").value() != file) {
      suite = all_.append_child("testsuite");
      suite.append_attribute("name") = file.c_str();
      start_totals(suite);
    }
    add_to_totals(all_, result);
    add_to_totals(suite, result);

    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("name") = plain_line(result.name.empty() ? file : result.name).c_str();
    test.append_attribute("classname") = file.c_str();
    test.append_attribute("time") = seconds(result.time.count()).c_str();
    if (const Diagnostic* error = find_error(result.errors)) {
      pugi::xml_node failure = test.append_child("failure");
      failure.append_attribute("type") = plain_line(error->id).c_str();
      failure.append_attribute("message") = plain_text(error->message).c_str();
      failure.text() = error_text(result).c_str();
    }
    if (!result.output.empty()) {
      test.append_child("system-out").text() = plain_text(result.output).c_str();
    }
  }

  void finish(const std::string& summary) override {
    console_.print(xml_text(document_));
    console_.tell(summary);
  }

 private:
  static std::string seconds(double time) { return fmt::format("{:.6f}", time); }

  static void start_totals(pugi::xml_node group) {
    for (const char* name : {"tests", "failures", "errors", "time"})
      group.append_attribute(name) = 0;
  }

  static void add_to_totals(pugi::xml_node group, const TestResult& result) {
    group.attribute("tests") = group.attribute("tests").as_uint() + 1;
    group.attribute("failures") =
        group.attribute("failures").as_uint() + (result.errors.empty() ? 0U : 1U);
    group.attribute("time") =
        seconds(group.attribute("time").as_double() + result.time.count()).c_str();
  }

  Console& console_;
  pugi::xml_document document_;
  pugi::xml_node all_ = document_.append_child("testsuites");
};

}  // namespace

std::unique_ptr<TestReport> make_test_report(std::string_view format, Console& console) {
  if (format == "tap") return std::make_unique<TapReport>(console);
  if (format == "junit") return std::make_unique<JunitReport>(console);
  return std::make_unique<TextReport>(console);
}

}  // namespace ccs::tools
