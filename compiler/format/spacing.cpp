// Decides whether a space goes between two tokens of a line.
#include <optional>

#include "compiler/format/items.h"

namespace ccs::format {
namespace {

enum class Space { None, One, AsWritten };

// Where a space could change what the code means.
bool is_delicate(const Item& left, const Item& right) {
  // A comment joins what touches it, and a name that touches a dot is no macro.
  if (left.is_comment() || right.kind == TokenKind::BlockComment || left.text == ".") return true;
  if (right.text.starts_with('.')) return left.kind == TokenKind::Number || right.text != ".";
  // A macro may start with a sign of its own.
  return left.role == Role::Prefix &&
         (right.role == Role::Prefix || (left.is({"-", "+"}) && right.kind == TokenKind::Word));
}

std::optional<Space> space_at_separator(const Item& left, const Item& right) {
  if (left.is({"(", "["})) return Space::None;
  if (right.is({";", ",", ")"}) && left.is({";", ","})) return Space::AsWritten;
  if (right.is({";", ",", ")", "]"}) || right.role == Role::LabelColon) return Space::None;
  if (left.text == "{" && (left.role == Role::ListBrace || right.text == "}")) {
    return Space::AsWritten;
  }
  if (right.text == "}" && right.role == Role::ListBrace) return Space::AsWritten;
  if (left.is({";", ",", "{"}) || right.is({"{", "}"})) return Space::One;
  return std::nullopt;
}

Space space_between(const Item& left, const Item& right, const Item& after) {
  if (right.kind == TokenKind::LineComment) return Space::One;
  if (!left.is({",", ";"}) && left.role != Role::Infix && is_delicate(left, right)) {
    return Space::AsWritten;
  }
  if (right.is_comment()) return Space::AsWritten;
  if (const std::optional<Space> space = space_at_separator(left, right)) return *space;
  // AGS's own code has both `GUI* gui` and `GUI *gui`, and both `int x=0` and `int x = 0`.
  if (left.role == Role::Pointer || right.role == Role::Pointer) return Space::AsWritten;
  if (right.role == Role::DefaultValue) return after.space.empty() ? Space::AsWritten : Space::One;
  if (left.role == Role::DefaultValue) return left.space.empty() ? Space::AsWritten : Space::One;
  if (left.text == "?" && right.text == ":") return Space::AsWritten;
  if (left.role == Role::Infix || right.role == Role::Infix) return Space::One;
  if (left.role == Role::Prefix || right.role == Role::Postfix) return Space::None;
  if (left.text == "::" || right.is({"::", ".", "["})) return Space::None;
  return right.text == "(" && left.role == Role::Operand ? Space::None : Space::One;
}

// As `: :` or `- --` would without their space.
bool could_merge(const Item& left, const Item& right) {
  const auto is_operator = [](char c) {
    return std::string_view("+-*/%&|^<>=!:.").find(c) != std::string_view::npos;
  };
  return is_operator(left.text.back()) && is_operator(right.text.front());
}

}  // namespace

void space_tokens(Items& items) {
  for (std::size_t at = 2; at + 1 < items.size(); ++at) {
    const Item& left = items[at - 1];
    Item& item = items[at];
    if (item.starts_line) continue;
    const Space space = space_between(left, item, items[at + 1]);
    const bool may_stay = space == Space::AsWritten || could_merge(left, item);
    item.gap = space == Space::One || (may_stay && !item.space.empty()) ? 1 : 0;
  }
}

}  // namespace ccs::format
