#include "compiler/check/initializers.h"

#include <unordered_set>

#include "compiler/check/constants.h"
#include "compiler/check/missing_names.h"
#include "compiler/check/portability.h"
#include "compiler/check/scope.h"

namespace ccs::compiler {
namespace {

using Items = List<syntax::Item>;

void set_number(Context& context, const Type& type, std::uint32_t offset,
                const syntax::Expression& initializer) {
  const auto bits =
      static_cast<std::uint32_t>(check_constant(context, initializer, type).value_or(0));
  std::string bytes;
  for (std::uint32_t i = 0; i < type.size; ++i) bytes += static_cast<char>(bits >> (8 * i));
  context.unit.initial_bytes.push_back({offset, std::move(bytes)});
}

void set_text(Context& context, const Type& type, std::uint32_t offset, std::string_view text,
              Range range) {
  text = text.substr(0, text.find('\0'));
  if (text.size() >= type.size) {
    context.report(Problem::InvalidInitializer, range,
                   "this text takes {} bytes with its end mark, and '{}' has {}", text.size() + 1,
                   type, type.size);
    return;
  }
  context.unit.initial_bytes.push_back({offset, std::string(text)});
}

void report_repeated(Context& context, const syntax::Item& item) {
  context.report(Problem::InvalidInitializer, item.label->range,
                 "this already has a value in the list");
}

void set_elements(Context& context, const Type& array, std::uint32_t offset, const Items& items) {
  std::unordered_set<std::int64_t> labels;
  std::int64_t index = -1;
  for (const syntax::Item& item : items) {
    if ((item.label != nullptr) != (items.first->label != nullptr)) {
      context.report(Problem::InvalidInitializer, item.range,
                     "give an index to every value of a list, or to none");
      return;
    }
    if (item.label == nullptr) {
      ++index;
    } else if (const std::optional<std::int32_t> label =
                   check_constant(context, *item.label, kIntType)) {
      index = *label;
      if (!labels.insert(index).second) report_repeated(context, item);
    } else {
      continue;
    }
    if (index < 0 || index >= array.count) {
      context.report(Problem::InvalidInitializer, item.range, "'{}' has no element {}", array,
                     index);
      return;
    }
    check_initializer(context, *array.element,
                      offset + static_cast<std::uint32_t>(index) * array.element->size,
                      *item.value);
  }
}

void set_fields(Context& context, const Type& type, std::uint32_t offset, const Items& items) {
  std::unordered_set<const Symbol*> given;
  for (const syntax::Item& item : items) {
    const auto* label = item.label != nullptr ? item.label->as<syntax::Reference>() : nullptr;
    if (label == nullptr) {
      context.report(Problem::InvalidInitializer, item.range,
                     "the values of a struct are written 'field: value'");
      return;
    }
    const Symbol* member = find_member(context, type, label->name.text());
    context.note(label->name, member);
    if (member == nullptr) {
      report_unknown_member(context, type, label->name);
    } else if (member->kind != SymbolKind::Field) {
      context.report(Problem::InvalidInitializer, label->name.range, "'{}' is not a field", *member)
          .note(member->location, "it is declared here");
    } else if (!given.insert(member).second) {
      report_repeated(context, item);
    } else {
      check_initializer(context, *member->type, offset + member->as<Field>()->offset, *item.value);
    }
  }
}

}  // namespace

void check_initializer(Context& context, const Type& type, std::uint32_t offset,
                       const syntax::Expression& initializer) {
  if (type.is_error() || initializer.as<syntax::Invalid>() != nullptr) return;
  if (type.is_number()) return set_number(context, type, offset, initializer);

  if (context.checks_portability) check_portable_initializer(context, type, initializer);
  const auto* text = initializer.as<syntax::Text>();
  const auto* list = initializer.as<syntax::BraceList>();
  const bool holds_text =
      type.is(TypeKind::TextBuffer) || (type.is(TypeKind::Array) && type.element == &kCharType);
  if (type.is_handle() && initializer.as<syntax::Null>() == nullptr) {
    context
        .report(Problem::InvalidInitializer, initializer.range,
                "a global '{}' always starts as null", type)
        .hint("assign it in game_start()");
  } else if (!context.require(Feature::Initializers, initializer.range) || type.is_handle()) {
    return;
  } else if (holds_text && text != nullptr) {
    set_text(context, type, offset, text->bytes, initializer.range);
  } else if (list != nullptr && type.is(TypeKind::Array)) {
    set_elements(context, type, offset, list->items);
  } else if (list != nullptr && type.is(TypeKind::Struct)) {
    set_fields(context, type, offset, list->items);
  } else {
    context.report(Problem::InvalidInitializer, initializer.range, "'{}' is initialized with {}",
                   type, type.is(TypeKind::TextBuffer) ? "text" : "a list in braces");
  }
}

}  // namespace ccs::compiler
