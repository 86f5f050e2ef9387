// AGS's variadic functions go through their arguments twice without starting again: once to measure
// the text, and once to write it. So every argument is passed twice, which also suits an engine in
// which that is mended.
#include "ags/plugin/formats.h"

#include <bit>
#include <optional>

#include "runtime/engine/engine_access.h"

namespace ccs::plugin {
namespace {

constexpr std::size_t kMostPlaceholders = 20;

// 'd', 'f' or 's' for each placeholder. Nothing if there is an unusual one.
std::optional<std::string> conversions_in(std::string_view format) {
  constexpr std::size_t kLongestPlaceholder = 24;
  std::string conversions;
  for (std::size_t at = 0; (at = format.find('%', at)) != std::string_view::npos;) {
    const std::size_t last = format.find_first_not_of("#+- .0123456789", at + 1);
    if (last == std::string_view::npos || last - at > kLongestPlaceholder) return std::nullopt;
    const auto is_one_of = [&](std::string_view set) {
      return set.find(format[last]) != std::string_view::npos;
    };
    if (is_one_of("diouxXc")) {
      conversions += 'd';
    } else if (is_one_of("eEfFgGaA")) {
      conversions += 'f';
    } else if (format[last] == 's') {
      conversions += 's';
    } else if (format[last] != '%' || last != at + 1) {
      return std::nullopt;
    }
    at = last + 1;
  }
  return conversions;
}

}  // namespace

Formats::Formats(Bridge& bridge, bool translates) : bridge_(bridge) {
  if (translates)
    translate_ = reinterpret_cast<decltype(translate_)>(bridge.ags.address_of("GetTranslation"));
}

std::string Formats::fill(Word format, std::span<const Word> arguments) const {
  raw::Context& context = bridge_.engine.context();
  std::string text =
      context.format(format != 0 ? translated(context.text_at(format).data()) : "", arguments);
  text.resize(std::char_traits<char>::length(text.c_str()));
  return text;
}

bool Formats::fit(std::string_view conversions, std::span<const Word> arguments) const {
  if (conversions.size() > std::min(arguments.size(), kMostPlaceholders)) return false;
  for (std::size_t i = 0; i < conversions.size(); ++i) {
    if (conversions[i] == 's' && pointee_of(bridge_.engine, arguments[i]) != Pointee::Text)
      return false;
  }
  return true;
}

// AGS's engine gets the format itself if it can, as it times a speech by that one's length.
void Formats::pass(Word format, std::span<const Word> arguments, FormatCall& call,
                   std::string& text) const {
  raw::Context& context = bridge_.engine.context();
  const char* original = format != 0 ? context.text_at(format).data() : "";
  const std::optional<std::string> conversions = conversions_in(translated(original));
  if (!conversions || !fit(*conversions, arguments))
    return pass_text(text = fill(format, arguments), call);

  call.add_pointer(original);
  for (std::size_t next = 0; next < 2 * conversions->size(); ++next) {
    const std::size_t i = next % conversions->size();
    switch ((*conversions)[i]) {
      case 'f': call.add_double(std::bit_cast<float>(arguments[i])); break;
      case 's': call.add_pointer(context.text_at(arguments[i]).data()); break;
      default: call.add(static_cast<std::int32_t>(arguments[i]));
    }
  }
}

std::string as_format(std::string_view text) {
  std::string format;
  for (const char c : text) format.append(c == '%' ? 2 : 1, c);
  return format;
}

void pass_text(const std::string& text, FormatCall& call) {
  for (const char* argument : {"%s", text.c_str(), text.c_str()}) call.add_pointer(argument);
}

void display(AgsEngine ags, const std::string& text) {
  FormatCall call;
  pass_text(text, call);
  call.invoke<std::intptr_t>(ags.address_of("Display"));
}

}  // namespace ccs::plugin
