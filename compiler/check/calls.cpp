// Calls of functions, methods and constructors, and the matching of arguments to parameters.
#include <algorithm>
#include <vector>

#include "compiler/check/conversions.h"
#include "compiler/check/delegates.h"
#include "compiler/check/enum_mixing.h"
#include "compiler/check/enum_uses.h"
#include "compiler/check/expressions.h"
#include "compiler/check/formats.h"
#include "compiler/check/functions.h"
#include "compiler/check/members.h"
#include "compiler/check/scope.h"
#include "compiler/check/temporaries.h"
#include "compiler/check/type_names.h"
#include "support/nearest_name.h"
#include "support/wording.h"

namespace ccs::compiler {
namespace {

using checked::Value;
using Arguments = List<syntax::Item>;

bool is_void(const Arguments& arguments) {
  if (arguments.size != 1 || arguments.first->label != nullptr) return false;
  const auto* reference = arguments.first->value->as<syntax::Reference>();
  return reference != nullptr && reference->name.text() == kVoidType.name;
}

// Finds the errors within the arguments of a call that cannot be made.
void check_each(Context& context, const Arguments& arguments) {
  for (const syntax::Item& argument : arguments) {
    if (argument.value != nullptr && !is_void(arguments))
      check_convertible(context, *argument.value);
  }
}

// Puts each argument in its parameter's place, converted to that one's type.
class ArgumentMatcher {
 public:
  ArgumentMatcher(Context& context, const Function& function, Range call)
      : context_(context), function_(function), parameters_(function.parameters), call_(call) {}

  // `checked` has the values of the arguments, if they have been checked already.
  std::span<const Value* const> match(const Arguments& arguments,
                                      std::span<const Value* const> checked = {}) {
    checked_ = checked;
    const bool named = !arguments.empty() && arguments.first->label != nullptr;
    std::size_t count = named ? 0 : arguments.size;
    if (is_void(arguments)) {
      context_.require(Feature::VoidParameters, arguments.first->range);
      count = 0;
    } else if (count > 0 && arguments.last->value == nullptr) {
      context_.require(Feature::NamedArguments, arguments.last->range);
      --count;  // A comma at the end.
    }
    if (named && arguments.last->value == nullptr) {
      context_.warn(Unportable::TrailingComma, arguments.last->range);
    }
    values_ = context_.unit.arena.make_array<const Value*>(named ? parameters_.size() : count);

    if (named || count > 0) {
      std::size_t position = 0;
      for (const syntax::Item& argument : arguments) place(argument, position++, named);
    }
    if (count > parameters_.size() && !function_.is_variadic) {
      const Value* surplus = values_[parameters_.size()];
      refuse(Problem::ArgumentCount, surplus != nullptr ? surplus->range : call_,
             "'{}' takes {}, not {}", function_, count_of(parameters_.size(), "argument"), count);
    }
    check_omitted();
    if (!failed_) check_formats();
    return values_;
  }

 private:
  template <typename... Args>
  Report refuse(Problem problem, Range range, fmt::format_string<Args...> message, Args&&... args) {
    if (std::exchange(failed_, true)) return Report();
    return context_.report(problem, range, message, std::forward<Args>(args)...)
        .note(function_.location, "it is declared here");
  }

  void place(const syntax::Item& argument, std::size_t position, bool named) {
    if (named ? position == 0 : argument.value == nullptr && argument.next != nullptr) {
      context_.require(Feature::NamedArguments, argument.range);
    }
    if (argument.value == nullptr) return;
    const Value* value =
        checked_.empty() ? check_convertible(context_, *argument.value) : checked_[position];
    if (named != (argument.label != nullptr)) {
      refuse(Problem::InvalidArgumentName, argument.range,
             "name all the arguments of a call, or none");
    } else if (!named) {
      values_[position] = converted(value, position);
      if (NameIndex* index = context_.index)
        index->arguments.push_back({argument.range, &function_, position});
    } else if (const std::optional<std::size_t> found = position_of(*argument.label)) {
      values_[*found] = converted(value, *found);
      if (NameIndex* index = context_.index) {
        index->occurrences.push_back({argument.label->range, parameters_[*found].name,
                                      Occurrence::Role::Use, &function_, to_u32(*found)});
      }
    }
  }

  std::optional<std::size_t> position_of(const syntax::Expression& label) {
    const auto* reference = label.as<syntax::Reference>();
    const std::string_view name =
        reference != nullptr ? reference->name.text() : context_.excerpt(label.range);
    const auto found = std::ranges::find(parameters_, name, &Parameter::name);
    const auto position = static_cast<std::size_t>(found - parameters_.begin());
    if (function_.renamed != nullptr) {
      refuse(Problem::InvalidArgumentName, label.range,
             "the declarations of '{}' name a parameter differently, so no argument can be named",
             function_)
          .note(function_.renamed->location, "here it is '{}'", function_.renamed->name);
    } else if (found == parameters_.end()) {
      NearestName nearest(name);
      for (const Parameter& parameter : parameters_) nearest.consider(parameter.name);
      const Report report = refuse(Problem::InvalidArgumentName, label.range,
                                   "'{}' has no parameter '{}'", function_, name);
      context_.reporter.suggest(report, label.range, nearest.best());
    } else if (values_[position] != nullptr) {
      refuse(Problem::InvalidArgumentName, label.range, "'{}' is given twice", name);
    } else {
      return position;
    }
    return std::nullopt;
  }

  const Value* converted(const Value* value, std::size_t position) {
    if (position < parameters_.size()) {
      const Parameter& parameter = parameters_[position];
      check_enum_mixing(context_, *value, *parameter.type, parameter.location);
      return convert(context_, value, *parameter.type, parameter.location);
    }
    value = use_function(context_, value, false);
    // Display only shows the number, but String.Format gives it back.
    if (!function_.type->is(TypeKind::Void)) note_number(context_, *value);
    if (value->type->is(TypeKind::Struct) && !context_.has(Feature::LooseOperands)) {
      context_.report(Problem::TypeMismatch, value->range, "a plain struct cannot be passed");
      return context_.error(value->range);
    }
    return value;
  }

  bool is_given(std::size_t position) const {
    return position < values_.size() && values_[position] != nullptr;
  }

  void check_omitted() {
    for (std::size_t i = 0; i < std::max(values_.size(), parameters_.size()); ++i) {
      const Parameter* parameter = i < parameters_.size() ? &parameters_[i] : nullptr;
      if (is_given(i) || (parameter != nullptr && parameter->has_default)) continue;
      if (parameter != nullptr && !parameter->name.empty()) {
        refuse(Problem::ArgumentCount, call_, "'{}' needs an argument for '{}'", function_,
               parameter->name);
      } else {
        refuse(Problem::ArgumentCount, call_, "'{}' needs an argument in position {}", function_,
               i + 1);
      }
    }
  }

  void check_formats() {
    const auto rest = values_.subspan(std::min(values_.size(), parameters_.size()));
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (!parameters_[i].is_format) continue;
      if (is_given(i)) check_format(context_, *values_[i], rest);
      return;
    }
    // AGS 3's header marks no formats, but has no other use for text before '...'.
    if (function_.is_variadic && function_.is_api() && !parameters_.empty() &&
        is_given(parameters_.size() - 1)) {
      check_unmarked_format(context_, *values_[parameters_.size() - 1], rest);
    }
  }

  Context& context_;
  const Function& function_;
  std::span<const Parameter> parameters_;
  Range call_;
  std::span<const Value* const> checked_;
  std::span<const Value*> values_;
  bool failed_ = false;  // One report about the shape of a call is enough.
};

// How many of the arguments suit the function, counting from the left. 0 if it needs more.
std::size_t count_suitable(const Context& context, const Function& function,
                           const Arguments& arguments, std::span<const Value* const> values) {
  const std::span<const Parameter> parameters = function.parameters;
  if (values.size() < parameters.size() && !parameters[values.size()].has_default) return 0;
  std::size_t count = 0;
  for (const syntax::Item& argument : arguments) {
    if (count == std::min(values.size(), parameters.size()) || values[count] == nullptr) break;
    const auto parameter =
        argument.label == nullptr
            ? parameters.begin() + static_cast<std::ptrdiff_t>(count)
            : std::ranges::find(parameters, context.excerpt(argument.label->range),
                                &Parameter::name);
    if (parameter == parameters.end() || !converts(context, *values[count]->type, *parameter->type))
      break;
    ++count;
  }
  return count;
}

// The first of those that suit best.
const Function& choose_variant(const Context& context, const Function& last,
                               const Arguments& arguments, std::span<const Value* const> values) {
  const Function* best = &last;
  std::size_t most = 0;
  for (const Function* variant = &last; variant != nullptr; variant = variant->earlier_variant) {
    const std::size_t count = count_suitable(context, *variant, arguments, values);
    if (count >= most) best = variant;
    most = std::max(most, count);
  }
  return *best;
}

checked::Call make_call(Context& context, const Function& function, const Value* object,
                        const Arguments& arguments, Range range) {
  note_use(context, function, range);
  std::vector<const Value*> values;
  if (function.earlier_variant != nullptr && !is_void(arguments)) {
    for (const syntax::Item& argument : arguments) {
      values.push_back(argument.value != nullptr ? check_convertible(context, *argument.value)
                                                 : nullptr);
    }
  }
  const Function& chosen = choose_variant(context, function, arguments, values);
  return {&chosen, object, ArgumentMatcher(context, chosen, range).match(arguments, values)};
}

// For what is called and is no function. Anything but a delegate is an error.
const Value* check_delegate(Context& context, const syntax::Expression& callee,
                            const Selection& selection) {
  if (!is_name(callee)) {
    const Value* value = check_value(context, callee);
    if (value->is_error() || value->type->is_delegate()) return value;
    context.report(Problem::NotCallable, callee.range, "this is not a function");
  } else if (const Symbol* symbol = selection.symbol;
             symbol != nullptr && !symbol->type->is_error()) {
    if (symbol->type->is_delegate()) return value_of(context, selection, callee.range);
    context.report(Problem::NotCallable, callee.range, "'{}' is not a function", *symbol)
        .note(symbol->location, "it is declared here");
  }
  return context.error(callee.range);
}

const Value* call_delegate(Context& context, const Value* delegate, const Arguments& arguments,
                           Range range) {
  if (delegate->is_error()) {
    check_each(context, arguments);
    return context.error(range);
  }
  const Function& signature = *delegate->type->element->signature;
  const DelegateFunctions& builtin = context.unit.totals.delegates;
  const bool gives_address = signature.type->is_handle() || signature.type->is_text();
  Function* caller = context.make(gives_address ? *builtin.call_for_object : *builtin.call);
  caller->parameters = signature.parameters;
  return context.value(
      checked::Call{caller, delegate, ArgumentMatcher(context, signature, range).match(arguments)},
      signature.type, range);
}

void check_constructor_call(Context& context, const Function& constructor, Range range) {
  const Function* caller = context.function != nullptr ? context.function->function : nullptr;
  if (caller != nullptr && is_constructor(context, *caller) && caller->id != constructor.id &&
      derives_from(*caller->owner, *constructor.owner)) {
    return;
  }
  context
      .report(Problem::InvalidConstructor, range,
              "only 'new', or the constructor of a derived struct, can call a constructor")
      .note(constructor.location, "it is declared here");
}

// The nearest in the struct and its ancestors.
const Function* find_constructor(const Context& context, const Type& type) {
  for (const Type* owner = &type; owner != nullptr; owner = owner->parent) {
    const Symbol* member = find_own_member(context, *owner, owner->name);
    const Function* function = member != nullptr ? member->as<Function>() : nullptr;
    if (function != nullptr && is_constructor(context, *function)) return function;
  }
  return nullptr;
}

// Empty if `new` can make one.
std::string_view obstacle_to_new(const Context& context, const Type& type, Range range) {
  const bool loose = context.has(Feature::LooseNew);
  if (!type.is(TypeKind::Struct) || (!type.is_managed() && !loose))
    return "is not a managed struct";
  if (!type.complete || !is_declared_by(context, type.location, range)) return "is not yet defined";
  if (type.signature != nullptr) return "is a delegate; assign a function's name instead";
  if (has_any(type.qualifiers, Qualifier::Builtin)) return "is built in";
  // Under the stand-in for AGS's engine, tests make its objects.
  const bool is_engines = context.reporter.options().for_plugin && type.location.is_foreign();
  if (type.size == 0 && !loose && !is_engines) return "has no fields";
  return {};
}

}  // namespace

const Value* check_call(Context& context, const syntax::Call& node, Range range) {
  const syntax::Expression& callee = *node.callee;
  const Selection selection = is_name(callee) ? select(context, callee) : Selection();
  const Function* function =
      selection.symbol != nullptr ? selection.symbol->as<Function>() : nullptr;
  if (function == nullptr) {
    return call_delegate(context, check_delegate(context, callee, selection), node.arguments,
                         range);
  }
  if (is_constructor(context, *function)) check_constructor_call(context, *function, callee.range);
  // AGS 3 does not look at the object through which a static method is called.
  const bool needs_object = function->takes_object() || context.has(Feature::ObjectFirst);
  const checked::Call call = make_call(
      context, *function, needs_object ? selection.object : nullptr, node.arguments, range);
  check_call_is_kept(context, call, range);
  return context.value(call, call.function->type, range);
}

const Value* check_new(Context& context, const syntax::NewObject& node, Range range) {
  const Type& type = *resolve_name(context, node.type);
  const Arguments arguments = node.arguments != nullptr ? *node.arguments : Arguments{};
  if (const std::string_view obstacle = obstacle_to_new(context, type, range); !obstacle.empty()) {
    if (!type.is_error()) {
      context
          .report(Problem::InvalidNew, range, "'new' cannot make a '{}', as it {}", type, obstacle)
          .note(type.location, "it is declared here");
    }
    check_each(context, arguments);
    return context.error(range);
  }

  const checked::Call* call = nullptr;
  if (const Function* constructor = find_constructor(context, type)) {
    if (node.arguments == nullptr) {
      context
          .report(Problem::InvalidNew, range, "'{}' has a constructor, so 'new' needs parentheses",
                  type)
          .note(constructor->location, "it is declared here");
    } else {
      call = context.make(make_call(context, *constructor, nullptr, arguments, range));
    }
  } else if (!arguments.empty()) {
    const bool ignored = context.has(Feature::LooseNew);
    context
        .report(ignored ? Problem::IgnoredArguments : Problem::InvalidNew,
                {arguments.first->range.begin, arguments.last->range.end},
                "'{}' has no constructor to take these arguments", type)
        .hint("write 'new {}', and then set its fields", type);
    if (!ignored) check_each(context, arguments);
  }
  return context.value(checked::NewObject{call}, type.pointer, range);
}

}  // namespace ccs::compiler
