#include "compiler/check/formats.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "compiler/check/conversions.h"
#include "support/ascii.h"
#include "support/wording.h"

namespace ccs::compiler {
namespace {

constexpr std::string_view kModifiers = "0123456789 +-.#*hjLltz";
constexpr std::string_view kEngineModifiers = "0123456789 +-.#*";
constexpr std::string_view kIntegerLetters = "cdiouxX";
constexpr std::string_view kFloatLetters = "aAeEfFgG";

bool among(std::string_view letters, char letter) {
  return letters.find(letter) != std::string_view::npos;
}

struct Placeholder {
  std::string_view text;
  bool follows_digit;

  bool is_valid() const {
    return among(kIntegerLetters, text.back()) || among(kFloatLetters, text.back()) ||
           among("sp", text.back());
  }
  // Unlike the "% o" of "50% off", and the "%a" of "$%a!".
  bool looks_meant() const {
    return is_valid() && !follows_digit && !among(text, ' ') && among("cdfisuxX", text.back());
  }
};

// Nothing unless the format is a literal.
std::optional<std::vector<Placeholder>> find_placeholders(const checked::Value& format,
                                                          std::string_view modifiers) {
  const auto* made_string = format.as<checked::Unary>();
  const auto* literal =
      (made_string != nullptr ? *made_string->operand : format).as<checked::Text>();
  if (literal == nullptr) return std::nullopt;

  std::vector<Placeholder> found;
  const std::string_view text = literal->bytes.substr(0, literal->bytes.find('\0'));
  for (std::size_t at = text.find('%'); at != std::string_view::npos;) {
    const std::size_t last = text.find_first_not_of(modifiers, at + 1);
    if (last == std::string_view::npos) break;
    const std::string_view placeholder = text.substr(at, last + 1 - at);
    if (placeholder != "%%")
      found.push_back({placeholder, at > 0 && ascii::is_digit(text[at - 1])});
    at = text.find('%', last + 1);
  }
  return found;
}

Report check_argument(Context& context, Problem problem, std::string_view placeholder,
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
  if (wanted.empty() || type.is_error()) return Report();
  return context.report(problem, argument.range, "'{:.20}' takes {}, not '{}'", placeholder, wanted,
                        type);
}

Report report_count(Context& context, Problem problem, const checked::Value& format,
                    std::size_t count, std::span<const checked::Value* const> arguments) {
  return context.report(problem, count < arguments.size() ? arguments[count]->range : format.range,
                        "the format has {}, but is given {}", count_of(count, "placeholder"),
                        count_of(arguments.size(), "value"));
}

// The engine reads text from any address, and prints "(null)" for none.
bool engine_accepts(char letter, const Type& type) {
  if (letter == 'p') return !type.is_number();
  return letter == 's' && (type.is(TypeKind::Null) || type.is(TypeKind::Struct) ||
                           (type.is_array() && type.element == &kCharType));
}

void suggest_placeholder(const Report& report, const Type& type) {
  if (type.is_number() || type.is_text()) {
    report.hint("write '%{}' for it", type.is_text() ? 's' : type.is(TypeKind::Float) ? 'f' : 'd');
  } else if (!type.is(TypeKind::Void)) {
    report.hint("pass a number or text that it holds");
  }
}

}  // namespace

void check_format(Context& context, const checked::Value& format,
                  std::span<const checked::Value* const> arguments) {
  const auto placeholders = find_placeholders(format, kModifiers);
  if (!placeholders) return;
  for (std::size_t i = 0; const Placeholder& placeholder : *placeholders) {
    if (!placeholder.is_valid()) {
      context
          .report(Problem::FormatMismatch, format.range,
                  "a '%' in this format starts no placeholder")
          .hint("write '%%' for a percent sign");
      return;
    }
    if (i < arguments.size())
      check_argument(context, Problem::FormatMismatch, placeholder.text, *arguments[i++]);
  }
  if (placeholders->size() != arguments.size()) {
    report_count(context, Problem::FormatMismatch, format, placeholders->size(), arguments);
  }
}

// The engine copies a placeholder that is invalid or has no value, so a lone '%' shows as it is.
void check_unmarked_format(Context& context, const checked::Value& format,
                           std::span<const checked::Value* const> arguments) {
  auto placeholders = find_placeholders(format, kEngineModifiers);
  if (!placeholders) return;
  std::vector<Placeholder>& all = *placeholders;
  const bool has_invalid =
      std::erase_if(all, [](const Placeholder& p) { return !p.is_valid(); }) > 0;
  while (all.size() > arguments.size() && !all.back().looks_meant()) all.pop_back();

  if (all.size() == arguments.size()) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Type& type = *arguments[i]->type;
      if (engine_accepts(all[i].text.back(), type)) continue;
      suggest_placeholder(check_argument(context, Problem::WrongFormat, all[i].text, *arguments[i]),
                          type);
    }
    return;
  }
  const Report report = report_count(context, Problem::WrongFormat, format, all.size(), arguments);
  const auto stray = std::ranges::find_if_not(all, &Placeholder::looks_meant);
  if (all.size() < arguments.size()) {
    report.hint("this value is never shown; {}",
                has_invalid ? "a placeholder is written as '%d', '%5.2f' or '%s' is"
                            : "add a placeholder, or remove it");
  } else if (stray != all.end()) {
    report.hint("'{:.20}' counts as one; write '%%' for a percent sign", stray->text);
  } else {
    report.hint("'{:.20}' is shown as it is; pass a value for it", all[arguments.size()].text);
  }
}

}  // namespace ccs::compiler
