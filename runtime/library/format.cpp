#include "runtime/library/format.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <limits>

#include "runtime/library/text.h"

namespace ccs {
namespace {

constexpr std::string_view kFlags = "#+- 0";
constexpr std::string_view kFloatConversions = "eEfFgGaA";
constexpr std::string_view kOtherConversions = "dsciouxXp";

constexpr bool is_in(std::string_view set, char c) {
  return std::ranges::find(set, c) != set.end();
}
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_modifier(char c) {
  return c <= '9' && (is_digit(c) || c == '.' || is_in(kFlags, c));
}

// What stands between the % and the conversion.
struct Style {
  std::string_view flags;
  int width = 0;
  int precision = -1;
};

int take_number(std::string_view& text) {
  constexpr std::int64_t kLargest = std::numeric_limits<int>::max();
  std::int64_t number = 0;
  for (; !text.empty() && is_digit(text[0]); text.remove_prefix(1)) {
    number = std::min(number * 10 + (text[0] - '0'), kLargest);
  }
  return static_cast<int>(number);
}

// Nothing if the parts are out of order, as in "%5-d".
std::optional<Style> parse_style(std::string_view text) {
  Style style{text.substr(0, text.find_first_not_of(kFlags))};
  text.remove_prefix(style.flags.size());
  style.width = take_number(text);
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    style.precision = take_number(text);
  }
  return text.empty() ? std::optional(style) : std::nullopt;
}

class Formatter {
 public:
  Formatter(Library& library, Rest arguments)
      : library_(library), out_(library.scratch), arguments_(arguments) {}

  std::string_view run(std::string_view format) {
    out_.clear();
    while (!format.empty()) {
      if (format[0] != '%') {
        out_.push_back(format[0]);
        format.remove_prefix(1);
        continue;
      }
      std::size_t last = 1;
      while (last < format.size() && is_modifier(format[last])) ++last;
      const std::string_view placeholder = format.substr(0, last + 1);
      format.remove_prefix(placeholder.size());
      if (!fill(placeholder)) out_.append(placeholder);
    }
    return std::string_view(out_).substr(0, end_);
  }

 private:
  bool fill(std::string_view placeholder) {
    const char conversion = placeholder.back();
    if (placeholder == "%%") {
      out_.push_back('%');
      return true;
    }
    if (arguments_.empty() ||
        !(is_in(kOtherConversions, conversion) || is_in(kFloatConversions, conversion))) {
      return false;
    }
    const Word argument = arguments_.front();
    arguments_ = arguments_.subspan(1);

    if (placeholder == "%d") {
      append_decimal(as_int(argument));
    } else if (conversion == 'c') {
      append_character(out_, as_int(argument), library_.env.strings.is_utf8());
      if (out_.back() == '\0') end_ = std::min(end_, out_.size() - 1);
    } else if (const auto style = parse_style(placeholder.substr(1, placeholder.size() - 2))) {
      conversion == 's' ? append_padded(text_of(argument), *style)
                        : append_number(argument, conversion, *style);
    } else {
      return false;
    }
    return true;
  }

  void append_decimal(std::int32_t value) {
    std::array<char, 12> digits{};
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
    out_.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
  }

  // Values have no tags, so only some numbers can be told from text.
  std::string_view text_of(Word argument) const {
    const Environment& env = library_.env;
    if (argument == 0) return "(null)";
    argument &= ~Heap::kMortal;
    const bool is_on_stack = argument >= Arena::stack_begin() && argument < env.stack_top;
    const bool is_in_pages = argument >= env.arena.pages_begin() && argument < env.arena.size();
    return is_on_stack || is_in_pages ? env.strings.bytes_at(argument) : "(undefined)";
  }

  void append_padded(std::string_view text, const Style& style) {
    if (style.precision >= 0) text = text.substr(0, static_cast<std::size_t>(style.precision));
    const std::size_t size = std::max(text.size(), static_cast<std::size_t>(style.width));
    library_.check_text_size(out_.size() + size);
    const bool pads_right = is_in(style.flags, '-');
    if (size > text.size() && !pads_right) out_.append(size - text.size(), ' ');
    out_.append(text);
    if (size > text.size() && pads_right) out_.append(size - text.size(), ' ');
  }

  // The script's own text never reaches printf: the format is built anew from what was parsed.
  void append_number(Word argument, char conversion, const Style& style) {
    std::string format = conversion == 'p' ? "%#" : "%";
    for (const char flag : kFlags) {
      if (is_in(style.flags, flag)) format += flag;
    }
    format += "*.*";
    format += conversion == 'p' ? 'x' : conversion;

    constexpr std::size_t kLongestPlainNumber = 64;
    const std::size_t start = out_.size();
    const std::size_t room =
        kLongestPlainNumber + static_cast<std::size_t>(std::max(style.width, style.precision));
    library_.check_text_size(start + room);
    out_.resize(start + room);
    const auto print = [&](auto value) {
      return std::snprintf(&out_[start], room, format.c_str(), style.width, style.precision, value);
    };
    const int size =
        is_in(kFloatConversions, conversion) ? print(double{as_float(argument)}) : print(argument);
    out_.resize(start + std::min(static_cast<std::size_t>(std::max(size, 0)), room));
    // The host may have set a locale with a decimal comma.
    std::replace(out_.begin() + static_cast<std::ptrdiff_t>(start), out_.end(), ',', '.');
  }

  Library& library_;
  std::string& out_;
  Rest arguments_;
  std::size_t end_ = std::string_view::npos;  // A %c of 0 ends the text.
};

}  // namespace

std::string_view format_text(Library& library, std::string_view format, Rest arguments) {
  return Formatter(library, arguments).run(format);
}

}  // namespace ccs
