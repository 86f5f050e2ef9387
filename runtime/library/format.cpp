#include "runtime/library/format.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <limits>

#include "runtime/library/text.h"
#include "support/ascii.h"
#include "support/os/x87.h"

namespace ccs {
namespace {

constexpr std::size_t kLongText = 64;
constexpr std::size_t kLongestPlainNumber = 64;  // Without a width or a precision.
// printf takes several times as many bytes for itself, and cannot be interrupted.
constexpr int kGreatestPrecision = 10'000;
constexpr std::string_view kFlags = "#+- 0";
constexpr std::string_view kFloatConversions = "eEfFgGaA";
constexpr std::string_view kOtherConversions = "dsciouxXp";

constexpr bool is_in(std::string_view set, char c) {
  return std::ranges::find(set, c) != set.end();
}
constexpr bool is_modifier(char c) {
  return c <= '9' && (ascii::is_digit(c) || c == '.' || is_in(kFlags, c));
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
  for (; !text.empty() && ascii::is_digit(text[0]); text.remove_prefix(1)) {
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
      : library_(library), buffer_(library.scratch), arguments_(arguments) {}

  std::string_view run(std::string_view format) {
    while (true) {
      char* const start = room_for(format.size());
      std::size_t plain = 0;
      for (; plain < format.size() && format[plain] != '%'; ++plain) start[plain] = format[plain];
      size_ += plain;
      format.remove_prefix(plain);
      if (format.empty()) return {buffer_.data(), size_};

      std::size_t last = 1;
      while (last < format.size() && is_modifier(format[last])) ++last;
      const std::string_view placeholder = format.substr(0, last + 1);
      format.remove_prefix(placeholder.size());
      if (!fill(placeholder)) append(placeholder);
    }
  }

  // Of all that has been written.
  [[gnu::always_inline]] Text measured() const {
    const Strings& strings = library_.env.strings;
    const std::string_view all(buffer_.data(), size_);
    if (counted_.size == 0) return strings.measure(all);
    const std::string_view rest = all.substr(counted_.size);
    if (continues_character(rest)) return strings.measure(all);
    return {all, counted_.length + strings.measure(rest).length};
  }

 private:
  // Counts a String that is about to be appended.
  [[gnu::noinline]] void count_ahead(Word argument, std::string_view text) {
    const Strings& strings = library_.env.strings;
    if (!strings.is_string(argument) || continues_character(text)) return;
    counted_ = {size_ + text.size(), measured().length + strings.text_at(argument).length};
  }

  // Appending to a std::string a character at a time would store its size each time.
  [[gnu::always_inline]] char* room_for(std::size_t size) {
    if (size_ + size > buffer_.size()) {
      library_.need_working_memory(size_ + size);
      buffer_.resize(size_ + size);
    }
    return &buffer_[size_];
  }
  void append(std::string_view text) { size_ += text.copy(room_for(text.size()), text.size()); }
  void append_fill(std::size_t count, char fill) {
    std::fill_n(room_for(count), count, fill);
    size_ += count;
  }

  [[gnu::always_inline]] bool fill(std::string_view placeholder) {
    const char conversion = placeholder.back();
    if (placeholder == "%%") {
      append("%");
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
    } else if (placeholder == "%s") {
      const std::string_view text = text_of(argument);
      if (text.size() >= kLongText) count_ahead(argument, text);
      append(text);
    } else if (conversion == 'c') {
      std::string character;
      append_character(character, as_int(argument), library_.env.strings.is_utf8());
      if (character[0] != '\0') append(character);
    } else if (const auto style = parse_style(placeholder.substr(1, placeholder.size() - 2))) {
      if (conversion == 's') {
        append_padded(text_of(argument), *style);
      } else if (is_in(kFloatConversions, conversion) && !std::isfinite(as_float(argument))) {
        append_non_finite(as_float(argument), conversion, *style);
      } else if (!append_plain_number(argument, conversion, *style)) {
        append_with_printf(argument, conversion, *style);
      }
    } else {
      return false;
    }
    return true;
  }

  void append_decimal(std::int32_t value) {
    constexpr std::size_t kLongestInt = 11;
    char* const start = room_for(kLongestInt);
    size_ += static_cast<std::size_t>(std::to_chars(start, start + kLongestInt, value).ptr - start);
  }

  std::string_view text_of(Word argument) const {
    const Environment& env = library_.env;
    if (argument == 0) return "(null)";
    env.check_interrupts();  // With "%.0s", any number of long texts add nothing to the result.
    argument &= ~Heap::kMortal;
    return may_be_text(env, argument) ? env.strings.bytes_at(argument) : "(undefined)";
  }

  void append_padded(std::string_view text, const Style& style) {
    if (style.precision >= 0) text = text.substr(0, static_cast<std::size_t>(style.precision));
    const std::size_t padding =
        std::max(text.size(), static_cast<std::size_t>(style.width)) - text.size();
    const bool pads_right = is_in(style.flags, '-');
    append_fill(pads_right ? 0 : padding, ' ');
    append(text);
    append_fill(pads_right ? padding : 0, ' ');
  }

  // C libraries differ in how they show these, and this is glibc's way.
  void append_non_finite(float value, char conversion, const Style& style) {
    std::string text = std::isnan(value) ? "nan" : "inf";
    if (std::signbit(value)) {
      text.insert(0, 1, '-');
    } else if (is_in(style.flags, '+') || is_in(style.flags, ' ')) {
      text.insert(0, 1, is_in(style.flags, '+') ? '+' : ' ');
    }
    append_padded(ascii::is_upper(conversion) ? ascii::upper(text) : text,
                  {style.flags, style.width});
  }

  // The usual styles, such as %03d and %.2f, for which printf is slow. Says whether it was one.
  bool append_plain_number(Word argument, char conversion, const Style& style) {
    constexpr int kDefaultPrecision = 6;
    const bool pads_with_zeros = style.flags == "0";
    if (!pads_with_zeros && !style.flags.empty()) return false;

    std::array<char, kLongestPlainNumber> digits{};
    char* const limit = digits.data() + digits.size();
    std::to_chars_result result{};
    if (conversion == 'd' && style.precision < 0) {
      result = std::to_chars(digits.data(), limit, as_int(argument));
    } else if (conversion == 'f') {
      result =
          std::to_chars(digits.data(), limit, double{as_float(argument)}, std::chars_format::fixed,
                        style.precision < 0 ? kDefaultPrecision : style.precision);
    }
    if (result.ptr == nullptr || result.ec != std::errc()) return false;

    std::string_view text(digits.data(), static_cast<std::size_t>(result.ptr - digits.data()));
    const std::size_t padding =
        std::max(text.size(), static_cast<std::size_t>(style.width)) - text.size();
    if (pads_with_zeros && text.starts_with('-')) {
      append("-");
      text.remove_prefix(1);
    }
    append_fill(padding, pads_with_zeros ? '0' : ' ');
    append(text);
    return true;
  }

  // The script's own text never reaches printf: the format is built anew from what was parsed.
  void append_with_printf(Word argument, char conversion, const Style& style) {
    if (style.precision > kGreatestPrecision) {
      Library::reject(fmt::format("the precision of a number can be {} at most, not {}",
                                  kGreatestPrecision, style.precision));
    }
    std::string format = conversion == 'p' ? "%#" : "%";
    for (const char flag : kFlags)
      if (is_in(style.flags, flag)) format += flag;
    format += "*.*";
    format += conversion == 'p' ? 'x' : conversion;

    const std::size_t room =
        kLongestPlainNumber + static_cast<std::size_t>(std::max(style.width, style.precision));
    char* const start = room_for(room);
    const auto print = [&](auto value) {
      return with_full_precision([&] {
        return std::snprintf(start, room, format.c_str(), style.width, style.precision, value);
      });
    };
    const int printed =
        is_in(kFloatConversions, conversion) ? print(double{as_float(argument)}) : print(argument);
    const std::size_t size = std::min(static_cast<std::size_t>(std::max(printed, 0)), room);
    std::replace(start, start + size, ',', '.');  // The host may have set a locale with a comma.
    size_ += size;
  }

  Library& library_;
  std::string& buffer_;
  std::size_t size_ = 0;
  Rest arguments_;
  // The start of the buffer whose characters have been counted.
  struct {
    std::size_t size = 0;
    std::uint32_t length = 0;
  } counted_;
};

}  // namespace

std::string_view format_text(Library& library, std::string_view format, Rest arguments) {
  return Formatter(library, arguments).run(format);
}

Text format_and_measure(Library& library, std::string_view format, Rest arguments) {
  Formatter formatter(library, arguments);
  formatter.run(format);
  return formatter.measured();
}

std::string format_message(Library& library, std::string_view format, Rest arguments) {
  const std::string_view text = format_text(library, format, arguments);
  library.need_working_memory(2 * text.size());
  return std::string(text);
}

}  // namespace ccs
