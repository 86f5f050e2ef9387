#include "compiler/check/api_changes.h"

#include <algorithm>
#include <array>

#include "compiler/base/changes.h"
#include "compiler/check/uses.h"
#include "support/ascii.h"

namespace ccs::compiler {
namespace {

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

// ---- Colours

bool names_colour(std::string_view name) {
  const std::string lower = ascii::lower(name);
  return lower.ends_with("color") || lower.ends_with("colour");
}

// The member of the API that takes the value as a colour, or whose colour it is compared with.
const Symbol* colour_user(const ValueUse& use) {
  const Symbol* symbol = use.receiver;
  const auto* test = use.whole != nullptr ? use.whole->as<checked::Binary>() : nullptr;
  if (test != nullptr && (test->opcode == Opcode::IsEqual || test->opcode == Opcode::NotEqual)) {
    symbol = symbol_of(*(test->left == use.value ? test->right : test->left));
  }
  if (symbol == nullptr || !symbol->is_api()) return nullptr;
  if (use.role == ValueUse::Role::Argument)
    return use.parameter != nullptr && names_colour(use.parameter->name) ? symbol : nullptr;
  return names_colour(symbol->name) || symbol->name == "GetPixel" ? symbol : nullptr;
}

std::uint32_t as_argb(std::uint32_t number) {
  // Below 32, AGS 3's engine has the colours of EGA, and then 16 greys.
  constexpr std::array<std::uint32_t, 16> kEga = {
      0x000000, 0x0000A0, 0x00A000, 0x00A0A0, 0xA00000, 0xA000A0, 0xA05000, 0xA0A0A0,
      0x505050, 0x5050FF, 0x50FF50, 0x50FFFF, 0xFF5050, 0xFF50FF, 0xFFFF50, 0xFFFFFF};
  constexpr std::uint32_t kOpaque = 0xFF000000;
  if (number < 32) return kOpaque | (number < 16 ? kEga[number] : (number - 16) * 0x101010);
  const auto channel = [&](int shift, int bits) {
    const std::uint32_t value = number >> shift & ((1U << bits) - 1);
    return value << (8 - bits) | value >> (2 * bits - 8);
  };
  return kOpaque | channel(11, 5) << 16 | channel(5, 6) << 8 | channel(0, 5);
}

void check_colour(Context& context, const ValueUse& use, std::int32_t number) {
  const Symbol* user = number >= -1 && number <= 0xFFFF ? colour_user(use) : nullptr;
  if (user == nullptr) return;
  const Range range = use.value->range;
  const bool is_drawn = is_one_of(user->name, {"DrawingColor", "Clear", "GetPixel"});
  if (number == -1) {
    if (!is_drawn) return;
    warn_of_change(context.reporter, range, "in AGS 4, the colour -1 is white, not transparent")
        .hint("write COLOR_TRANSPARENT");
    return;
  }
  if (context.reporter.options().has_palette) return;
  // Elsewhere 0 means "none" or "the usual" in both. A macro that gives 0 may be COLOR_TRANSPARENT.
  if (number == 0 && (context.excerpt(range) != "0" ||
                      !(is_drawn || is_one_of(user->name, {"TextColor", "SpeechColor"})))) {
    return;
  }
  warn_of_change(context.reporter, range,
                 "AGS 4 reads the colour {} as 32-bit ARGB, and so as transparent", number)
      .hint("for the same colour, write 0x{:08X}", as_argb(static_cast<std::uint32_t>(number)));
}

// ---- Line breaks

// Whether the engine breaks the value into lines.
bool is_wrapped(const ValueUse& use) {
  const Symbol& receiver = *use.receiver;
  if (use.role == ValueUse::Role::Stored || receiver.name == "SetText") {
    return receiver.owner != nullptr && is_one_of(receiver.owner->name, {"Label", "Overlay"}) &&
           receiver.name.ends_with("Text");
  }
  return (use.parameter == nullptr || use.parameter->name != "title") &&
         is_one_of(receiver.name,
                   {"Display", "DisplayAt", "DisplayAtY", "DisplayTopBar", "Say", "SayAt",
                    "SayBackground", "Think", "DrawStringWrapped", "CreateTextual",
                    "CreateRoomTextual", "GetTextHeight", "SetOptionText"});
}

// `may_be_markup` if a script gets the text first, and may take "[...]" for a tag of its own.
void check_brackets(Context& context, const checked::Value& value, bool may_be_markup) {
  if (const auto* converted = value.as<checked::Unary>()) {
    check_brackets(context, *converted->operand, may_be_markup);
  } else if (const auto* call = value.as<checked::Call>()) {
    if (!call->function->is_api() ||
        !is_one_of(call->function->name, {"Format", "Append", "GetTranslation"})) {
      return;
    }
    for (const checked::Value* part : call->arguments) {
      if (part != nullptr) check_brackets(context, *part, may_be_markup);
    }
  } else if (const auto* text = value.as<checked::Text>()) {
    const std::string_view bytes = text->bytes;
    const std::size_t at = bytes.find('[');
    if (at == std::string_view::npos || (may_be_markup && bytes.rfind(']') < bytes.size())) return;
    if (bytes.substr(0, at).ends_with('\\')) {
      warn_of_change(context.reporter, value.range, "AGS 4 shows the backslash before this '['")
          .hint("remove the backslash");
    } else {
      warn_of_change(context.reporter, value.range,
                     "AGS 4 shows '[' as it is, where AGS 3 starts a new line")
          .hint("for a new line, write '\\n'");
    }
  }
}

// ---- Parameters

void check_received(Context& context, const ValueUse& use) {
  const Symbol& receiver = *use.receiver;
  if (!receiver.is_api()) {
    // As a game's own function for the speech of dialogs is.
    const bool speaks = receiver.name.find("Say") != std::string_view::npos;
    if (speaks && use.role == ValueUse::Role::Argument) check_brackets(context, *use.value, true);
  } else if (is_wrapped(use)) {
    check_brackets(context, *use.value, false);
  } else if (use.parameter != nullptr && use.parameter->name == "clone" &&
             is_one_of(receiver.name, {"CreateGraphical", "CreateRoomGraphical"})) {
    const auto* literal = use.value->as<checked::Literal>();
    if (literal != nullptr && literal->bits == 0) return;
    warn_of_change(context.reporter, use.value->range,
                   "AGS 4 takes this argument as 'clone', where AGS 3 took it as 'transparent'")
        .hint("remove it, or the overlay keeps a copy of the sprite");
  }
}

void check_unhandled_event(Context& context, const checked::FunctionBody& body,
                           std::span<const ValueUse> uses) {
  const Function& function = *body.function;
  const auto reads_parameter = [&](const ValueUse& use) {
    const auto* local = use.value->as<checked::LocalPlace>();
    return local != nullptr && local->variable->index < body.parameters.size();
  };
  if (function.name != "unhandled_event" || function.owner != nullptr ||
      std::ranges::none_of(uses, reads_parameter) || function.parameters.front().type->is_enum()) {
    return;
  }
  warn_of_change(context.reporter, function.location.range,
                 "AGS 4 passes other numbers to '{}': a LocationType and a cursor mode", function)
      .hint("declare it as (LocationType what, CursorMode mode), and compare with their names");
}

}  // namespace

void check_api_changes(Context& context) {
  for (const checked::FunctionBody& body : context.unit.functions) {
    const std::vector<ValueUse> uses = list_uses(body);
    check_unhandled_event(context, body, uses);
    for (const ValueUse& use : uses) {
      const auto* literal = use.value->as<checked::Literal>();
      if (literal != nullptr && use.value->type->is(TypeKind::Integer))
        check_colour(context, use, literal->bits);
      if (use.receiver != nullptr) check_received(context, use);
    }
  }
}

}  // namespace ccs::compiler
