#include "tools/ccs/repl/value_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <vector>

#include "tools/cli/console.h"

namespace ccs::tools {
namespace {

struct Writer {
  std::string operator()(std::int32_t value) const { return std::to_string(value); }
  std::string operator()(bool value) const { return value ? "true" : "false"; }
  std::string operator()(float value) const {
    const std::string text = fmt::format("{}", value);
    return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
  }
  std::string operator()(const std::string& text) const {
    std::string quoted = "\"";
    for (const char c : text) {
      const std::size_t escape = std::string_view("\"\\\n\r\t").find(c);
      if (escape != std::string_view::npos) {
        (quoted += '\\') += std::string_view("\"\\nrt")[escape];
      } else if (static_cast<unsigned char>(c) < ' ') {
        quoted += fmt::format("\\{:03o}", static_cast<int>(c));
      } else {
        quoted += c;
      }
    }
    return quoted + '"';
  }
};

// Reads a value of the type that it is called with.
struct Reader {
  std::string_view text;

  std::optional<EventValue> operator()(const std::string& /*type*/) const {
    return std::string(text);
  }
  std::optional<EventValue> operator()(bool /*type*/) const {
    if (text == "true" || text == "1") return true;
    if (text == "false" || text == "0") return false;
    return std::nullopt;
  }
  template <typename Number>
  std::optional<EventValue> operator()(Number number) const {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return number;
  }
};

struct Word {
  std::string label;  // What stands before an '='.
  std::string text;
};

// Nothing if a quote is not closed.
std::optional<std::vector<Word>> split_words(std::string_view text) {
  std::vector<Word> words;
  bool in_word = false;
  bool in_quotes = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_space = !in_quotes && (text[i] == ' ' || text[i] == '\t');
    if (!std::exchange(in_word, !is_space) && !is_space) words.emplace_back();
    if (is_space) continue;
    Word& word = words.back();
    if (text[i] == '"') {
      in_quotes = !in_quotes;
    } else if (text[i] == '=' && !in_quotes && word.label.empty()) {
      word.label = std::exchange(word.text, {});
    } else {
      if (text[i] == '\\' && in_quotes && i + 1 < text.size() &&
          (text[i + 1] == '"' || text[i + 1] == '\\'))
        ++i;
      word.text += text[i];
    }
  }
  return in_quotes ? std::nullopt : std::optional(std::move(words));
}

Diagnostic refuse(std::string message, const Event* prototype = nullptr) {
  Diagnostic error = diagnose(Problem::BadCommand, std::move(message));
  if (prototype != nullptr)
    error.notes.push_back({"its fields and their defaults are: " + event_text(*prototype)});
  return error;
}

}  // namespace

std::string value_text(const EventValue& value) { return std::visit(Writer(), value); }

std::string event_text(const Event& event) {
  std::string text = event.name;
  for (const auto& [name, value] : event.fields)
    text += fmt::format(" {}={}", name, value_text(value));
  return text;
}

Result<Event> parse_event(std::string_view text, const Bus& bus) {
  const std::optional<std::vector<Word>> words = split_words(text);
  if (!words) return refuse("a quote is not closed");
  if (words->empty() || !words->front().label.empty())
    return refuse("the name of the event comes first");
  Event event{words->front().text};
  const Event* prototype = bus.find_event(event.name);
  if (prototype == nullptr) return event;

  const std::vector<Event::Field>& fields = prototype->fields;
  auto field = fields.begin();
  for (auto word = words->begin() + 1; word != words->end(); ++word, ++field) {
    if (!word->label.empty()) field = std::ranges::find(fields, word->label, &Event::Field::name);
    if (field == fields.end()) {
      return refuse(word->label.empty()
                        ? fmt::format("'{}' has no field left for '{}'", event.name, word->text)
                        : fmt::format("'{}' has no field '{}'", event.name, word->label),
                    prototype);
    }
    std::optional<EventValue> value = std::visit(Reader{word->text}, field->value);
    if (!value)
      return refuse(fmt::format("'{}' does not suit '{}.{}'", word->text, event.name, field->name),
                    prototype);
    event.fields.push_back({field->name, *std::move(value)});
  }
  return event;
}

}  // namespace ccs::tools
