// The declarations that AGS refuses. Most are AGS 3's, which keeps all names in one table, and
// gives a member a name of its own only while it scans the struct.
#include <algorithm>
#include <utility>

#include "compiler/check/functions.h"
#include "compiler/check/portability.h"
#include "compiler/check/scope.h"
#include "support/ascii.h"

namespace ccs::compiler {
namespace {

const Type* type_named(const syntax::Name& name) {
  const Symbol* symbol = name ? name.identifier->global : nullptr;
  return symbol != nullptr && symbol->kind == SymbolKind::Type ? symbol->type : nullptr;
}

bool is_still_import(const Symbol& symbol) {
  const auto* function = symbol.as<Function>();
  return function != nullptr ? function->state == Function::State::Imported
                             : symbol.has(kAnyImport);
}

class DeclarationChecker {
 public:
  explicit DeclarationChecker(Context& context) : context_(context) {}

  void operator()(const syntax::Declaration* declaration) {
    check_outer_qualifiers(declaration->qualifiers);
    check_defined(declaration->type.name);
    if (declaration->type.dynamic_dimensions > 0 && is_plain(declaration->type.name))
      warn(Unportable::PlainStructArray, declaration->type.name);
    for (const syntax::Declarator& declarator : declaration->declarators) {
      if (extender_parameter(declarator) != nullptr) {
        check_extender_name(*declaration, declarator);
      } else if (!declarator.owner && !declaration->qualifiers.has(Qualifier::Import)) {
        check_not_used(declarator.name);
      }
      if (declarator.has_parameters) check_function(*declaration, declarator);
      if (declarator.initializer != nullptr && declaration->qualifiers.has(Qualifier::Const) &&
          type_named(declaration->type.name) == &kOldStringType) {
        context_.warn(Unportable::ConstStringValue, declarator.initializer->range);
      }
    }
    if (is_ags3()) check_one_function(*declaration);
  }

  void operator()(const syntax::Struct& definition) {
    struct_ = &definition;
    check_outer_qualifiers(definition.qualifiers);
    if (!definition.has_body && definition.parent)
      warn(Unportable::ForwardParent, definition.parent);
    const Type* before = context_.unit.types.empty() ? nullptr : context_.unit.types.back();
    if (before != nullptr && !before->complete && has_any(before->qualifiers, Qualifier::Builtin) &&
        definition.has_body && definition.qualifiers.set == Qualifier::Managed) {
      warn(Unportable::LeakedBuiltin, definition.name);
    }
    for (const syntax::Declaration& member : definition.members) check_member(member);
  }

  void operator()(const syntax::Enum& definition) {
    for (const syntax::Declarator& value : definition.values) {
      if (value.initializer != nullptr) check_early_constant(context_, *value.initializer);
    }
  }

  void operator()(const syntax::Delegate& definition) {
    context_.warn(Unportable::Delegate, definition.signature->declarators.first->name.range);
  }

  template <typename Other>
  void operator()(const Other& /*definition*/) {}

 private:
  bool is_ags3() const { return context_.reporter.options().dialect == Dialect::Ags3; }
  void warn(Unportable rule, const syntax::Name& name) {
    context_.warn(rule, name.range, name.text());
  }
  bool is_own_struct(const syntax::Name& name) const {
    return struct_ != nullptr && struct_->name.identifier == name.identifier;
  }

  // The struct being checked is not declared yet.
  Qualifier struct_qualifiers(const syntax::Name& name) const {
    const Type* type = type_named(name);
    return is_own_struct(name) ? struct_->qualifiers.set
           : type != nullptr   ? type->qualifiers
                               : Qualifier::None;
  }
  bool is_plain(const syntax::Name& name) const {
    const Type* type = type_named(name);
    return (is_own_struct(name) || (type != nullptr && type->is(TypeKind::Struct))) &&
           !has_any(struct_qualifiers(name), Qualifier::Managed | Qualifier::ManagedBase);
  }

  // What the name meant at the end of the headers.
  const Symbol* in_headers(const syntax::Name& name) const {
    const Identifier* before = context_.unit.previous->names.find(name.text());
    return before != nullptr ? before->global : nullptr;
  }

  bool check_not_builtin(const syntax::Name& name) {
    const Type* type = type_named(name);
    if (type == nullptr || type->location.source != nullptr) return true;
    warn(Unportable::BuiltinTypeAsName, name);
    return false;
  }

  void check_defined(const syntax::Name& name) {
    const Type* type = type_named(name);
    if (type != nullptr && !type->complete && !is_own_struct(name))
      warn(Unportable::ForwardType, name);
  }

  void check_not_used(const syntax::Name& name) {
    const Symbol* earlier = name.identifier->global;
    if (earlier != nullptr && is_still_import(*earlier) && name.identifier->global_is_used)
      warn(Unportable::UsedImport, name);
  }

  // Outside a struct, AGS 3 knows which word may follow each.
  void check_outer_qualifiers(const syntax::Qualifiers& qualifiers) {
    using enum Qualifier;
    if (qualifiers.repeated != None)
      return context_.warn(Unportable::QualifierPair, qualifiers.range,
                           spelling(qualifiers.repeated));
    for (const auto& [first, later] :
         {std::pair{Protected, kAnyImport | Const}, std::pair{Static, kAnyImport | Const},
          std::pair{Import, TryImport}, std::pair{Readonly, Const}}) {
      if (qualifiers.has(first) && qualifiers.has(later))
        return context_.warn(Unportable::QualifierPair, qualifiers.range, spelling(first));
    }
  }

  void check_one_function(const syntax::Declaration& declaration) {
    for (const syntax::Declarator& declarator : declaration.declarators) {
      if (declarator.has_parameters && declarator.next != nullptr)
        return warn(Unportable::AfterFunction, declarator.next->name);
    }
  }

  // AGS 3 looks at the bare name first. A definition removes an import of that name, and must then
  // have an import of its own to be compared with.
  void check_extender_name(const syntax::Declaration& declaration,
                           const syntax::Declarator& declarator) {
    const syntax::Name& name = declarator.name;
    const syntax::Parameter& extender = *extender_parameter(declarator);
    if (declaration.qualifiers.has(Qualifier::Static))
      context_.warn(Unportable::QualifierPair, declaration.qualifiers.range, "static");
    const Symbol* namesake = name.identifier->global;
    if (!check_not_builtin(name) || !is_ags3() || namesake == nullptr ||
        context_.forgotten_imports.contains(namesake) ||
        (namesake->kind == SymbolKind::Type && namesake->type->complete)) {
      return;
    }
    const Type* owner = type_named(extender.type.name);
    if (declaration.body != nullptr && is_still_import(*namesake) && owner != nullptr &&
        find_own_member(context_, *owner, name.text()) != nullptr) {
      context_.forgotten_imports.insert(namesake);
    } else {
      warn(Unportable::TakenName, name);
    }
  }

  void check_member(const syntax::Declaration& member) {
    const syntax::Name& type = member.type.name;
    const Type* named = type_named(type);
    if (has_any(member.qualifiers.last, Qualifier::Readonly | Qualifier::Const) &&
        named != nullptr && named->is(TypeKind::Struct) && in_headers(type) == nullptr &&
        !is_own_struct(type)) {
      context_.warn(Unportable::QualifiedOwnType, type.range, spelling(member.qualifiers.last));
    }
    for (const syntax::Declarator& declarator : member.declarators) {
      if (check_not_builtin(declarator.name)) check_member_name(declarator.name);
      if (declarator.has_parameters) check_function(member, declarator);
      if (is_plain(type) && (!declarator.dimensions.empty() || member.type.dynamic_dimensions > 0))
        warn(is_own_struct(type) ? Unportable::OwnStructArray : Unportable::PlainStructArray, type);
    }
    if (named == &kOldStringType) warn(Unportable::OldStringMember, type);
    check_one_function(member);
  }

  void check_member_name(const syntax::Name& name) {
    const Symbol* before = in_headers(name);
    const Type* type = type_named(name);
    const bool is_type = is_own_struct(name) || (type != nullptr && type->is_enum()) ||
                         (type != nullptr && before != nullptr);
    const bool is_taken =
        before != nullptr && (before->kind == SymbolKind::Constant ||
                              (type != nullptr && !type->complete && !is_own_struct(name)));
    if (is_taken || (is_type && struct_->parent)) warn(Unportable::TakenName, name);
  }

  void check_function(const syntax::Declaration& declaration,
                      const syntax::Declarator& declarator) {
    const bool is_free =
        struct_ == nullptr && !declarator.owner && extender_parameter(declarator) == nullptr;
    const bool has_body = declaration.body != nullptr;
    for (const syntax::Parameter& parameter : declarator.parameters) {
      if (!parameter.type.name) continue;
      check_defined(parameter.type.name);
      if (!parameter.dimensions.empty()) check_array(parameter, declarator.name);
      if (parameter.default_value != nullptr) check_default(parameter);
      const syntax::Name& name = parameter.name;
      if (!name) continue;
      const bool is_like_function = is_free && name.identifier == declarator.name.identifier;
      if (has_body) {
        if (is_like_function) warn(Unportable::ParameterLikeFunction, name);
      } else if (check_not_builtin(name) && (is_like_function || is_taken(name))) {
        warn(Unportable::TakenName, name);
      }
    }
  }

  // For a parameter of an import.
  bool is_taken(const syntax::Name& name) const {
    const Symbol* symbol = name.identifier->global;
    return is_own_struct(name) || (symbol != nullptr && symbol->kind != SymbolKind::Global &&
                                   !context_.forgotten_imports.contains(symbol));
  }

  void check_array(const syntax::Parameter& parameter, const syntax::Name& function) {
    const Qualifier qualifiers = struct_qualifiers(parameter.type.name);
    if (is_plain(parameter.type.name)) {
      warn(Unportable::StructArrayParameter, parameter.type.name);
    } else if (has_any(qualifiers, Qualifier::Managed) && !parameter.type.has_star &&
               !has_any(qualifiers, Qualifier::Autoptr)) {
      context_.warn(Unportable::MissingStar, parameter.range, function.text());
    } else if (parameter.default_value != nullptr) {
      context_.warn(Unportable::ArrayDefault, parameter.default_value->range);
    }
  }

  void check_default(const syntax::Parameter& parameter) {
    const syntax::Expression& value = *parameter.default_value;
    check_early_constant(context_, value);
    const Type* type = type_named(parameter.type.name);
    if (type == nullptr) return;
    const auto* number = value.as<syntax::Number>();
    const bool is_zero = number != nullptr && number->bits == 0;
    if (type == &kOldStringType && value.as<syntax::Null>() != nullptr) {
      context_.warn(Unportable::NullTextDefault, value.range, "string");
    } else if (type == &kFloatType && !parameter.name && !is_zero) {
      context_.warn(Unportable::UnnamedFloatDefault, value.range);
    }
    if (is_zero && !type->is(TypeKind::Integer) && number->form != syntax::NumberForm::Decimal &&
        number->form != syntax::NumberForm::Float) {
      context_.warn(Unportable::ZeroSpelling, value.range);
    }
  }

  Context& context_;
  const syntax::Struct* struct_ = nullptr;
};

// A macro or parentheses hide the spelling.
bool is_respelled(std::string_view a, std::string_view b) {
  const auto is_hidden = [](std::string_view text) {
    return !text.empty() && !ascii::is_digit(text.front()) && text.find_first_of(".'") != 0;
  };
  return a != b && !is_hidden(a) && !is_hidden(b);
}

// AGS 3 also compares the size of the struct that a function returns, and takes 4 for one that is
// only declared ahead.
void check_result(Context& context, const Function& earlier, const Function& later) {
  const Range range = later.location.range;
  const Type& before = innermost(*earlier.type);
  const Type& now = innermost(*later.type);
  if (!before.complete && now.complete && now.size != kWordSize) {
    context.warn(Unportable::ForwardResult, range, now.name);
  } else if (earlier.has(Qualifier::Const) != later.has(Qualifier::Const)) {
    context.warn(Unportable::ConstDiffers, range, later.name);
  } else if (later.has(Qualifier::Const) && later.owner != nullptr && !earlier.is_extender) {
    context.warn(Unportable::ConstMethodResult, range);
  }
}

}  // namespace

void check_portability(Context& context, const syntax::Definition::Form& definition) {
  std::visit(DeclarationChecker(context), definition);
}

void check_portability(Context& context, const syntax::LocalStruct& definition) {
  for (const syntax::Declaration* member = definition.first_member; member != nullptr;
       member = member->next) {
    const syntax::Declarator& last = *member->declarators.last;
    if (last.has_parameters) context.warn(Unportable::LocalMethod, last.name.range);
  }
}

void check_portability(Context& context, const syntax::Qualifiers& qualifiers) {
  if (context.function != nullptr && qualifiers.has(Qualifier::Readonly) &&
      qualifiers.has(Qualifier::Const)) {
    context.warn(Unportable::QualifierPair, qualifiers.range, "const");
  }
  const Qualifier own = qualifiers.set & (Qualifier::Temporary | Qualifier::Mutating);
  if (own == Qualifier::None) return;
  // Text that only AGS sees will have made macros of them.
  if (!context.unit.totals.has_text_for_ags)
    context.warn(Unportable::OwnQualifier, qualifiers.range, spelling(own));
}

void check_portability(Context& context, const Function& earlier, const Function& later) {
  check_result(context, earlier, later);
  const auto is_const_text = [](const Type* type) { return type->is(TypeKind::ConstString); };
  if (earlier.is_implied &&
      (is_const_text(later.type) ||
       std::ranges::any_of(later.parameters, is_const_text, &Parameter::type))) {
    context.warn(Unportable::ConstTextAttribute, later.location.range);
  }
  for (std::size_t i = 0; i < later.parameters.size(); ++i) {
    const Parameter& before = earlier.parameters[i];
    const Parameter& now = later.parameters[i];
    if (before.lacks_star != now.lacks_star) {
      context.warn(Unportable::MissingStar, now.location.range, later.name);
    } else if (before.is_const != now.is_const) {
      context.warn(Unportable::ConstDiffers, now.location.range, later.name);
    }
    if (before.has_default && now.has_default &&
        is_respelled(before.default_spelling, now.default_spelling)) {
      context.warn(Unportable::DefaultSpelling, now.location.range);
    }
  }
  if (later.is_variadic && later.state == Function::State::Defined &&
      earlier.location.source != later.location.source && earlier.has(kAnyImport) &&
      context.reporter.options().export_all) {
    context.warn(Unportable::VariadicExport, later.location.range, later.name);
  }
}

}  // namespace ccs::compiler
