// Prints a Diagnostic for people, in the form that editors know from C compilers. Scripts and
// object files supply much of the text, and must not be able to drive the terminal.
#include <fmt/core.h>

#include <algorithm>

#include "ccscript/diagnostic.h"
#include "support/unicode_text.h"
#include "support/utf8.h"

namespace ccs {
namespace {

constexpr std::string_view kBold = "\x1b[1m";
constexpr std::string_view kRed = "\x1b[1;31m";
constexpr std::string_view kGreen = "\x1b[1;32m";
constexpr std::string_view kMagenta = "\x1b[1;35m";
constexpr std::string_view kCyan = "\x1b[1;36m";

// A longer source line is cut down to this many characters around the caret.
constexpr std::size_t kWidestLine = 160;

std::vector<std::string_view> split_characters(std::string_view text) {
  std::vector<std::string_view> characters;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    do ++end;
    while (end < text.size() && !utf8::starts_character(text[end]));
    characters.push_back(text.substr(begin, end - begin));
  }
  return characters;
}

std::string position(std::string_view path, std::uint32_t line, std::uint32_t column = 0) {
  std::string file = printable_line(path);
  if (line == 0) return file;
  if (column == 0) return fmt::format("{}:{}", file, line);
  return fmt::format("{}:{}:{}", file, line, column);
}

class Printer {
 public:
  explicit Printer(TextStyle style) : style_(style) {}

  std::string print(const Diagnostic& diagnostic) && {
    const bool error = diagnostic.severity == Severity::Error;
    headline(diagnostic.place, fmt::format("{}[{}]", error ? "error" : "warning", diagnostic.id),
             error ? kRed : kMagenta, diagnostic.message);
    for (const Note& note : diagnostic.notes) headline(note.place, "note", kCyan, note.message);
    for (const StackFrame& frame : diagnostic.stack) {
      out_ += fmt::format("  in {} at {}\n", printable_line(frame.function),
                          position(frame.file, frame.line));
      for (const auto& [name, type, value] : frame.variables) {
        out_ += printable(fmt::format("      {} {} = {}\n", type, name, value));
      }
      if (frame.omitted_callers > 0) {
        out_ += fmt::format("  ... {} more calls ...\n", frame.omitted_callers);
      }
    }
    return std::move(out_);
  }

 private:
  void paint(std::string_view colour, std::string_view text) {
    if (style_ == TextStyle::Coloured) out_ += colour;
    out_ += printable(text);
    if (style_ == TextStyle::Coloured) out_ += "\x1b[0m";
  }

  void headline(const Place& place, const std::string& label, std::string_view colour,
                std::string_view message) {
    if (!place.file.empty()) paint(kBold, position(place.file, place.line, place.column) + ": ");
    paint(colour, label + ": ");
    out_ += printable(message) + '\n';
    if (!place.source_line.empty()) excerpt(place);
  }

  void excerpt(const Place& place) {
    const std::vector<std::string_view> characters = split_characters(place.source_line);
    const std::size_t caret =
        std::min<std::size_t>(std::max(place.column, 1U) - 1, characters.size());
    const std::size_t first = caret < kWidestLine ? 0 : caret - kWidestLine / 2;
    const std::size_t last = std::min(characters.size(), first + kWidestLine);

    std::string text = first > 0 ? "..." : "";
    std::string indent(text.size(), ' ');
    std::size_t width = 0;
    for (std::size_t i = first; i < last; ++i) {
      const std::string shown = printable(characters[i]);
      const std::size_t columns = utf8::count_characters(shown);
      text += shown;
      // Tabs stay tabs, so that the caret lines up at any tab width.
      if (i < caret) indent.append(columns, shown == "\t" ? '\t' : ' ');
      if (i >= caret && i - caret < place.length) width += columns;
    }
    if (last < characters.size()) text += "...";
    out_ += fmt::format("{:>5} | {}\n", place.line, text);
    if (place.column == 0) return;

    out_ += fmt::format("{:>{}} | {}", "",
                        std::max<std::size_t>(std::to_string(place.line).size(), 5), indent);
    paint(kGreen, '^' + std::string(std::max<std::size_t>(width, 1) - 1, '~'));
    out_ += '\n';
  }

  TextStyle style_;
  std::string out_;
};

}  // namespace

std::string to_text(const Diagnostic& diagnostic, TextStyle style) {
  return Printer(style).print(diagnostic);
}

}  // namespace ccs
