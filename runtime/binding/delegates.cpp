#include "runtime/binding/delegates.h"

#include <fmt/core.h>

#include <algorithm>

#include "linker/imports.h"
#include "runtime/binding/context.h"
#include "runtime/binding/faults.h"
#include "support/diagnostics.h"
#include "support/script_records.h"
#include "support/wording.h"

namespace ccs {
namespace {

// The signature of a function of the library's, where AGS 3's objects get another than AGS 4's.
constexpr std::string_view kAgs3Variant = "AGS 3";

std::string type_text(const Rtti& rtti, std::uint32_t id, std::uint32_t field_flags) {
  const Rtti::Type* type = find_type(rtti, id);
  std::string text(type != nullptr ? rtti.names.at(type->name) : "?");
  return (field_flags & Rtti::Field::kArray) != 0 ? text + "[]" : text;
}

const Function* find_by_name(const Program& program, const Module& module,
                             const std::string& name) {
  if (const auto exported = module.functions.find(name); exported != module.functions.end()) {
    return &program.function(exported->second.id);
  }
  const auto found = std::ranges::find(module.bodies, name, &Function::name);
  return found != module.bodies.end() ? &*found : nullptr;
}

[[noreturn]] void throw_stale(const DelegateTarget& target, std::string_view reason) {
  throw_error(Problem::StaleDelegate,
              fmt::format("the delegate holds '{}' of {}, {}", SymbolName(target.function).bare,
                          target.module ? target.module_name : "the host", reason));
}

[[noreturn]] void throw_no_function() {
  throw_error(Problem::WrongType, "a delegate is made of something that is not a function");
}

bool is_current(const std::shared_ptr<const raw::Lifetime>& lifetime) {
  return lifetime != nullptr && lifetime->context != nullptr;
}

}  // namespace

std::string signature_of(const Function& function) {
  const Script& script = function.module->script;
  if (!script.sctoc || !script.rtti) return {};
  const ScriptToc::Function* found = find_declaration(*script.sctoc, function.entry);
  if (found == nullptr) return {};

  std::string parameters;
  for (const ScriptToc::Parameter& parameter : parameters_of(*script.sctoc, *found)) {
    if (!parameters.empty()) parameters += ", ";
    parameters += type_text(*script.rtti, parameter.type_id, parameter.flags);
  }
  return fmt::format("{}({})",
                     type_text(*script.rtti, found->return_type_id, found->return_field_flags),
                     parameters);
}

Delegates::Delegates(BindingContext& context) : context_(context), env_(context.env) {
  using Arguments = std::span<const Word>;
  using Kind = raw::ScriptType::Kind;
  const auto define = [&](std::string_view name, const raw::Signature& signature,
                          Native::Code code) {
    const bool is_call = signature.is_variadic;
    context.bindings.define_builtin(
        fmt::format("__Builtin_Delegate::{}", name),
        {code, {std::shared_ptr<void>(), this}, signature, is_call, is_call},
        is_call ? Intrinsic::CallDelegate : Intrinsic::None);
  };
  define("Make", {{Kind::Anything}, {{Kind::Int}, {Kind::Anything}}},
         [](void* self, Address, Arguments arguments) -> Word {
           return static_cast<Delegates*>(self)->make(arguments[0], arguments[1]);
         });
  define("Equal", {{Kind::Bool}, {{Kind::Anything}, {Kind::Anything}}},
         [](void* self, Address, Arguments arguments) -> Word {
           return static_cast<Delegates*>(self)->are_equal(arguments[0], arguments[1]) ? 1 : 0;
         });
  const Native::Code invoke = [](void* self, Address delegate, Arguments arguments) -> Word {
    Delegates& delegates = *static_cast<Delegates*>(self);
    const auto [function, native, object] = delegates.open(delegate, arguments.size());
    if (native != nullptr) return native->code(native->context, object, arguments);
    delegates.context_.machine.make_tail_call({function, delegates.index_in(delegate)}, object,
                                              arguments);
    return 0;
  };
  // A save must see from the code whether a result that is still pending is a handle.
  define("Call", {{Kind::Int}, {}, true}, invoke);
  define("CallForObject", {{Kind::Anything}, {}, true}, invoke);
}

const DelegateTarget* Delegates::find(Word index) const {
  return index < entries_.size() ? &entries_[index].target : nullptr;
}

Word Delegates::index_of(const DelegateTarget& target) {
  // Modules that are gone share an id.
  const std::string& distinction =
      target.module == DelegateTarget::kGone ? target.module_name : target.signature;
  const auto [found, is_new] = by_target_.try_emplace({target.module, target.function, distinction},
                                                      static_cast<Word>(entries_.size()));
  if (is_new) entries_.push_back({target});
  return found->second;
}

bool Delegates::is_gone(const DelegateTarget& target) const {
  const auto modules = env_.program.modules();
  return target.module && (*target.module >= modules.size() || modules[*target.module] == nullptr);
}

bool Delegates::is_stale(Address delegate) {
  if (index_in(delegate) >= entries_.size()) return true;
  Entry& entry = entries_[index_in(delegate)];
  return !is_current(entry.lifetime) && !as_result([&] { resolve(entry); });
}

void Delegates::forget_native(std::uint32_t native) {
  for (Entry& entry : entries_) {
    if (entry.code == (native | kHostFunctionMark)) entry.lifetime = nullptr;
  }
}

bool Delegates::is_delegate(Address object) const {
  return env_.heap.is_object(object) && env_.heap.header(object).type == TypeId::Delegate;
}

Word Delegates::index_in(Address delegate) const { return env_.memory.load(delegate); }

Address Delegates::object_in(Address delegate) const {
  return env_.memory.load(delegate + kWordSize);
}

bool Delegates::are_equal(Address a, Address b) const {
  return a == b || (is_delegate(a) && is_delegate(b) && index_in(a) == index_in(b) &&
                    object_in(a) == object_in(b));
}

Word Delegates::call(std::span<const Word> arguments) {
  const Callee callee = open_for_host(arguments);
  if (callee.native != nullptr) return call_native(callee, arguments.subspan(1));
  return context_.machine.call(callee.function->id, arguments.subspan(1), callee.object);
}

detail::RawProgress Delegates::start(std::span<const Word> arguments, std::uint64_t handles) {
  const Callee callee = open_for_host(arguments);
  if (callee.native != nullptr) return {{}, call_native(callee, arguments.subspan(1)), 0};
  return context_.machine.start(callee.function->id, arguments.subspan(1), callee.object,
                                handles >> 1U);
}

Delegates::Callee Delegates::open_for_host(std::span<const Word> arguments) {
  const Callee callee =
      with_faults_as_errors([&] { return open(arguments[0], arguments.size() - 1); });
  if (callee.function != nullptr) {
    const DeclaredFunction& declared = context_.modules.declaration_of(*callee.function);
    if (declared.has_narrow_parameter) declared.check_arguments(arguments.subspan(1));
  }
  return callee;
}

Word Delegates::call_native(const Callee& callee, std::span<const Word> arguments) const {
  const Native& native = *callee.native;
  return with_faults_as_errors([&] {
    if (native.yields) {
      throw Fault{Problem::CannotSuspend,
                  fmt::format("'{}' can wait, so only script can call it", native.name)};
    }
    return native.code(native.context, callee.object, arguments);
  });
}

Address Delegates::make(Word code, Address object) {
  return make_with(index_of_code(code), object);
}

Address Delegates::make_with(Word index, Address object) const {
  const Retained retained(env_.heap, object);
  const Address delegate = env_.heap.new_object(TypeId::Delegate, 2 * kWordSize);
  env_.memory.store(delegate, index);
  env_.heap.store_handle(delegate + kWordSize, object);
  return delegate;
}

Word Delegates::index_of_code(Word code) {
  if (const auto known = by_code_.find(code); known != by_code_.end()) {
    const Entry& entry = entries_[known->second];
    if (is_current(entry.lifetime) && entry.code == code) return known->second;
  }
  Word index = 0;
  if ((code & kHostFunctionMark) != 0) {
    index = enter_host_function(code);
  } else {
    const Function* function = env_.program.find_function(FunctionId{code});
    if (function == nullptr) throw_no_function();
    const Module& module = *function->module;
    index = index_of({module.index, module.script.name, function->name(), signature_of(*function)});
    attach(entries_[index], *function);
  }
  by_code_[code] = index;
  return index;
}

// Script can only have come by a function that some module imports.
Word Delegates::enter_host_function(Word code) {
  const Word number = code & ~kHostFunctionMark;
  for (const auto& module : env_.program.modules()) {
    if (module == nullptr) continue;
    for (const Module::Import& import : module->imports) {
      const Symbol& symbol = import.symbol;
      if (symbol.kind != Symbol::Kind::HostFunction ||
          (symbol.value != number && symbol.ags3_value != number))
        continue;
      const Word index = index_of({std::nullopt,
                                   {},
                                   import.resolved_name,
                                   std::string(symbol.value != number ? kAgs3Variant : "")});
      attach(entries_[index], symbol, code);
      return index;
    }
  }
  throw_no_function();
}

void Delegates::attach(Entry& entry, const Function& function) {
  entry.lifetime = context_.modules.lifetime_of(function.module);
  entry.code = number_of(function.id);
  entry.function = &function;
}

void Delegates::attach(Entry& entry, const Symbol& symbol, Word code) {
  // A delegate of Call would recurse on the C++ stack.
  if (env_.natives[code & ~kHostFunctionMark].context == this) throw_no_function();
  entry.lifetime = context_.modules.lifetime_of(nullptr);
  entry.code = code;
  entry.symbol = symbol;
}

void Delegates::resolve(Entry& entry) {
  const DelegateTarget& target = entry.target;
  if (!target.module) {
    const auto found = env_.program.resolve(target.function);
    if (!found || found->symbol->kind != Symbol::Kind::HostFunction)
      throw_stale(target, "which does not define it");
    const Symbol& symbol = *found->symbol;
    const Word number =
        target.signature == kAgs3Variant ? symbol.ags3_value.value_or(symbol.value) : symbol.value;
    return attach(entry, symbol, number | kHostFunctionMark);
  }
  if (is_gone(target)) throw_stale(target, "which is no longer linked");
  const Function* function =
      find_by_name(env_.program, context_.modules.at(*target.module), target.function);
  if (function == nullptr) throw_stale(target, "which no longer has that function");
  const std::string signature = signature_of(*function);
  if (signature != target.signature && !signature.empty() && !target.signature.empty()) {
    throw_stale(target, fmt::format("which was '{}' and is now '{}'", target.signature, signature));
  }
  attach(entry, *function);
}

Delegates::Callee Delegates::open(Address delegate, std::size_t argument_count) {
  if (!is_delegate(delegate) || index_in(delegate) >= entries_.size()) {
    throw_error(Problem::WrongType, "what is called is not a delegate");
  }
  Entry& entry = entries_[index_in(delegate)];
  if (!is_current(entry.lifetime)) resolve(entry);

  const Function* function = entry.function;
  if (function != nullptr ? argument_count < function->parameter_count
                          : !entry.symbol.arity.accepts(argument_count)) {
    throw_error(
        Problem::MissingArguments,
        fmt::format("the delegate holds '{}', which cannot be called with {}",
                    SymbolName(entry.target.function).bare, count_of(argument_count, "argument")));
  }
  const Address object = object_in(delegate);
  if ((object != 0 || entry.symbol.is_method) && env_.heap.is_unusable(object))
    env_.heap.raise_unusable(object);
  return {function, function != nullptr ? nullptr : &env_.natives[entry.code & ~kHostFunctionMark],
          object};
}

}  // namespace ccs
