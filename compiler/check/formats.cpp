#include "compiler/check/formats.h"

#include "compiler/check/conversions.h"
#include "support/wording.h"

namespace ccs::compiler {
namespace {

constexpr std::string_view kModifiers = "0123456789 +-.#*hjLltz";
constexpr std::string_view kIntegerLetters = "cdiouxX";
constexpr std::string_view kFloatLetters = "aAeEfFgG";

bool among(std::string_view letters, char letter) {
  return letters.find(letter) != std::string_view::npos;
}

void check_argument(Context& context, std::string_view placeholder,
                    const checked::Value& argument) {
  const Type& type = *argument.type;
  const char letter = placeholder.back();
  std::string_view wanted;
  if (among(kIntegerLetters, letter)) {
    if (!type.is(TypeKind::Integer)) wanted = "an integer";
  } else if (among(kFloatLetters, letter)) {
    if (!type.is(TypeKind::Float)) wanted = "a float";
  } else if (letter == 's') {
    if (!converts(context, type, kConstStringType)) wanted = "text";
  } else if (!type.is_handle() && !type.is(TypeKind::Null)) {
    wanted = "a pointer";
  }
  if (!wanted.empty() && !type.is_error()) {
    context.report(Problem::FormatMismatch, argument.range, "'{:.20}' takes {}, not '{}'",
                   placeholder, wanted, type);
  }
}

}  // namespace

void check_format(Context& context, const checked::Value& format,
                  std::span<const checked::Value* const> arguments) {
  const auto* made_string = format.as<checked::Unary>();
  const auto* text = (made_string != nullptr ? *made_string->operand : format).as<checked::Text>();
  if (text == nullptr) return;

  std::size_t count = 0;
  std::string_view rest = text->bytes.substr(0, text->bytes.find('\0'));
  while (among(rest, '%')) {
    rest.remove_prefix(rest.find('%'));
    const std::size_t end = rest.find_first_not_of(kModifiers, 1);
    if (end == std::string_view::npos) break;
    const std::string_view placeholder = rest.substr(0, end + 1);
    rest.remove_prefix(placeholder.size());
    if (placeholder == "%%") continue;

    const char letter = placeholder.back();
    if (!among(kIntegerLetters, letter) && !among(kFloatLetters, letter) && !among("sp", letter)) {
      context
          .report(Problem::FormatMismatch, format.range,
                  "a '%' in this format starts no placeholder")
          .hint("write '%%' for a percent sign");
      return;
    }
    if (count < arguments.size()) check_argument(context, placeholder, *arguments[count]);
    ++count;
  }
  if (count != arguments.size()) {
    context.report(Problem::FormatMismatch,
                   count < arguments.size() ? arguments[count]->range : format.range,
                   "the format has {}, but is given {}", count_of(count, "placeholder"),
                   count_of(arguments.size(), "value"));
  }
}

}  // namespace ccs::compiler
