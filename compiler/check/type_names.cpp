#include "compiler/check/type_names.h"

#include <bit>

#include "compiler/base/limits.h"
#include "compiler/check/constants.h"
#include "compiler/check/enum_uses.h"
#include "compiler/check/missing_names.h"
#include "compiler/check/portability.h"

namespace ccs::compiler {
namespace {

const Type* array_of(Context& context, const Type* element, const syntax::Expression& size) {
  const std::optional<std::int32_t> count = check_constant(context, size, kIntType);
  if (!count || element->is_error()) return &kErrorType;
  note_array_size(context, size);
  if (*count < 1) {
    context.report(Problem::InvalidArraySize, size.range,
                   "an array needs at least 1 element, not {}", *count);
    return &kErrorType;
  }
  const auto elements = static_cast<std::uint32_t>(*count);
  if (std::uint64_t{element->size} * elements > kMaxDataSize) {
    context.report(Problem::DataTooLarge, size.range, "this array is larger than {} MiB",
                   kMaxDataSize / kMebibyte);
    return &kErrorType;
  }
  if (nests_too_deeply(context, element->depth + 1, size.range)) return &kErrorType;
  if (element->has_dynamic_array) context.require(Feature::ArraysOfArrayHolders, size.range);
  return context.make(Type{.kind = TypeKind::Array,
                           .size = element->size * elements,
                           .element = element,
                           .count = elements,
                           .holds_handles = element->holds_handles,
                           .depth = element->depth + 1});
}

// The first dimension is the outermost.
const Type* wrap(Context& context, const Type* element, const syntax::Dimension* dimension) {
  if (dimension == nullptr) return element;
  element = wrap(context, element, dimension->next);
  return dimension->size != nullptr ? array_of(context, element, *dimension->size)
                                    : dynamic_array_of(context, element, dimension->range);
}

}  // namespace

bool nests_too_deeply(Context& context, std::size_t depth, Range range) {
  if (depth <= kMaxNesting) return false;
  context.report(Problem::NestingTooDeep, range, "this type nests more than {} deep", kMaxNesting);
  return true;
}

const Type* resolve_name(Context& context, const syntax::Name& name) {
  const Symbol* symbol = name.identifier->global;
  if (symbol == nullptr || symbol->kind != SymbolKind::Type) {
    report_unknown_type(context, name);
    return &kErrorType;
  }
  context.note(name, symbol);
  if (!symbol->type->complete && !context.has(Feature::LooseForwardStructs)) {
    context.unit.promised_structs.push_back({symbol->type, context.at(name.range)});
  }
  return symbol->type;
}

const Type* resolve_struct(Context& context, const syntax::Name& name) {
  const Type* type = resolve_name(context, name);
  if (type->is(TypeKind::Struct)) return type;
  if (!type->is_error()) {
    context.report(Problem::InvalidType, name.range, "'{}' is not a struct", *type);
  }
  return nullptr;
}

const Type* resolve_type(Context& context, const syntax::TypeName& type,
                         const syntax::Qualifiers& qualifiers) {
  const Type* named = resolve_name(context, type.name);
  if (qualifiers.has(Qualifier::Const)) {
    if (named == &kOldStringType) {
      named = &kConstStringType;
    } else if (!named->is_error() && !context.has(Feature::LooseConst)) {
      context
          .report(Problem::InvalidQualifier, qualifiers.range,
                  "'const' is only for 'const string', and for int and float constants")
          .hint("to forbid assignment, write 'readonly'");
    }
  }
  if (named->is_managed()) {
    const bool is_autoptr = has_any(named->qualifiers, Qualifier::Autoptr);
    if (!type.has_star && !is_autoptr) context.require(Feature::ImplicitPointers, type.range);
    if (type.has_star && is_autoptr) context.warn(Unportable::AutoptrStar, type.range, named->name);
    return named->pointer;
  }
  if (type.has_star && !named->is_error()) {
    context
        .report(Problem::InvalidType, type.range,
                "there is no pointer to '{}', as it is not a managed struct", *named)
        .note(named->location, "it is declared here");
    return &kErrorType;
  }
  return named;
}

const Type* dynamic_array_of(Context& context, const Type* element, Range range,
                             std::uint32_t dimensions) {
  if (dimensions == 0 || element->is_error()) return element;
  if (element->is(TypeKind::Array) || element->is(TypeKind::Void) || element->is_raw_text()) {
    context.report(Problem::InvalidType, range, "there is no dynamic array of '{}'", *element);
    return &kErrorType;
  }
  if (nests_too_deeply(context, std::size_t{element->depth} + dimensions, range))
    return &kErrorType;

  if (dimensions > 1) context.require(Feature::MultipleDimensions, range);
  for (; dimensions > 0; --dimensions) {
    element = context.make(Type{.kind = TypeKind::DynamicArray,
                                .size = kWordSize,
                                .element = element,
                                .holds_handles = true,
                                .depth = element->depth + 1});
  }
  return element;
}

const Type* with_dimensions(Context& context, const Type* element,
                            const List<syntax::Dimension>& dimensions) {
  if (dimensions.size > 1) {
    if (nests_too_deeply(context, dimensions.size, dimensions.first->range)) return &kErrorType;
    context.require(Feature::MultipleDimensions, dimensions.first->next->range);
  }
  return wrap(context, element, dimensions.first);
}

const Type* storage_type(Context& context, const Type* declared,
                         const syntax::Declaration& declaration,
                         const syntax::Declarator& declarator) {
  const syntax::Name& name = declarator.name;
  if (declarator.owner || declaration.no_loop_check) {
    context.report(Problem::InvalidDeclaration, name.range, "'{}' is only for functions",
                   declarator.owner ? "::" : "noloopcheck");
  } else if (declaration.type.dynamic_dimensions > 0 && !context.has(Feature::LooseBrackets)) {
    context
        .report(Problem::InvalidDeclaration, declaration.type.range,
                "the brackets of a variable go after its name")
        .hint("write '{} {}[]'", *declared, name.text());
    return &kErrorType;
  }
  if (declared->is(TypeKind::Void)) {
    context.report(Problem::InvalidType, declaration.type.range, "a variable cannot be 'void'");
    return &kErrorType;
  }
  if (declared->is_raw_text() && declared != &kTextBufferType) {
    if (!context.reporter.options().old_strings) {
      const Report report = context.report(Problem::OldString, declaration.type.range,
                                           "variables of the old type 'string' are turned off");
      context.reporter.suggest(report, declaration.type.name.range, "String");
      return &kErrorType;
    }
    declared = &kTextBufferType;
  }
  return with_dimensions(context, declared, declarator.dimensions);
}

void check_qualifiers(Context& context, const syntax::Qualifiers& qualifiers, Qualifier allowed,
                      std::string_view subject) {
  const auto refuse_together = [&](Qualifier group) {
    const Qualifier present = qualifiers.set & group;
    if (std::popcount(bits(present)) < 2) return false;
    const auto last = static_cast<Qualifier>(std::bit_floor(bits(present)));
    context.report(Problem::InvalidQualifier, qualifiers.range, "'{}' cannot go with '{}'",
                   spelling(present), spelling(last));
    return true;
  };

  if (context.checks_portability) check_portability(context, qualifiers);
  constexpr Qualifier kGuards = Qualifier::Protected | Qualifier::WriteProtected;
  const Qualifier wrong = without(qualifiers.set, allowed);
  if (wrong != Qualifier::None) {
    context.report(Problem::InvalidQualifier, qualifiers.range, "'{}' does not apply to {}",
                   spelling(wrong), subject);
  } else if (context.has(Feature::LooseQualifiers)) {
    refuse_together(kGuards);
  } else if (!refuse_together(kAnyImport)) {
    refuse_together(kGuards | Qualifier::Readonly);
  }
}

}  // namespace ccs::compiler
