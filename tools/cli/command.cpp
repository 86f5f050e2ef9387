#include "tools/cli/command.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "support/ascii.h"

namespace ccs::tools {
namespace {

std::string join(std::span<const std::string> words, std::string_view separator) {
  std::string result;
  for (const std::string& word : words) {
    if (!result.empty()) result += separator;
    result += word;
  }
  return result;
}

auto append_to(std::vector<std::string>& values) {
  return [&values](const std::string& given) { values.push_back(given); };
}

Option answer_option(const char* names, const std::string& text, const char* help) {
  return {Option::Kind::Flag, names, "", help, [text](const std::string&) { throw Answer{text}; }};
}

}  // namespace

void Options::add(Option option) const {
  option.heading = option.is_operand() ? "Arguments" : heading_;
  table_->push_back(std::move(option));
}

void Options::flag(const char* names, bool& value, const char* help) const {
  add({Option::Kind::Flag, names, "", help, [&value](const std::string&) { value = true; }});
}

void Options::text(const char* names, const char* placeholder, std::string& value,
                   const char* help) const {
  const auto store = [&value, names](const std::string& given) {
    // As from a shell variable that was never set. It would pass for no option at all.
    if (given.empty()) throw bad_call(fmt::format("the value of {} is empty", names));
    value = given;
  };
  add({Option::Kind::Text, names, placeholder, help, store});
}

void Options::number(const char* names, std::optional<std::uint32_t>& value, const char* help,
                     std::uint32_t least, std::uint32_t greatest) const {
  const auto store = [=, &value](const std::string& given) {
    value = ascii::parse_number<std::uint32_t>(given);
    if (value && *value >= least && *value <= greatest) return;
    throw bad_call(fmt::format("{} takes a whole number from {} to {}, not '{}'", names, least,
                               greatest, given));
  };
  add({Option::Kind::Number, names, "N", help, store});
}

void Options::seconds(const char* names, std::chrono::nanoseconds& value, const char* help) const {
  const auto store = [=, &value](const std::string& given) {
    constexpr double kMost = 1e9;
    double number = -1;
    const char* const end = given.data() + given.size();
    const bool is_number = std::from_chars(given.data(), end, number).ptr == end;
    if (!is_number || !(number >= 0 && number <= kMost)) {
      throw bad_call(fmt::format("{} takes seconds from 0 to {:.0f}, such as 5 or 0.25, not '{}'",
                                 names, kMost, given));
    }
    value = std::chrono::ceil<std::chrono::nanoseconds>(std::chrono::duration<double>(number));
  };
  add({Option::Kind::Number, names, "SECONDS", help, store});
}

void Options::choice(const char* names, const std::vector<std::string>& choices, std::string& value,
                     const char* help) const {
  const auto store = [&value, names, choices](const std::string& given) {
    if (std::ranges::find(choices, given) == choices.end()) {
      const std::string others = join(std::span(choices).first(choices.size() - 1), ", ");
      throw bad_call(
          fmt::format("{} takes {} or {}, not '{}'", names, others, choices.back(), given));
    }
    value = given;
  };
  add({Option::Kind::Choice, names, join(choices, "|"), help, store, choices});
}

void Options::list(const char* names, const char* placeholder, std::vector<std::string>& values,
                   const char* help) const {
  add({Option::Kind::Text, names, placeholder, help, append_to(values)});
}

void Options::operand(const char* placeholder, std::string& value, const char* help) const {
  const auto store = [&value](const std::string& given) { value = given; };
  add({Option::Kind::Operand, placeholder, placeholder, help, store, {}, true});
}

void Options::operands(const char* placeholder, std::vector<std::string>& values,
                       const char* help) const {
  add({Option::Kind::Operands, placeholder, placeholder, help, append_to(values), {}, true});
}

void Options::optional_operands(const char* placeholder, std::vector<std::string>& values,
                                const char* help) const {
  add({Option::Kind::Operands, placeholder, placeholder, help, append_to(values)});
}

void Options::answer(const char* names, const std::string& text, const char* help) const {
  add(answer_option(names, text, help));
}

Option help_option() { return {Option::Kind::Flag, "-h,--help", "", "Print this help"}; }

Option version_option(std::string_view program) {
  return answer_option("--version", fmt::format("{} (ccscript) {}\n", program, CCS_VERSION),
                       "Print the version");
}

std::vector<Option> options_of(Command& command, std::string& format) {
  std::vector<Option> table;
  const Options options(table, "Options");
  options.choice("--diagnostics", {"text", "json"}, format, "How errors and warnings are printed");
  command.declare(options);
  return table;
}

}  // namespace ccs::tools
