#include "debugger/values/functions.h"

#include <algorithm>

#include "debugger/refusal.h"
#include "linker/imports.h"
#include "support/script_records.h"
#include "support/wording.h"

namespace ccs::debugger {
namespace {

Sort sort_of_type(raw::ScriptType type) {
  if (type.is_handle()) return Sort::Pointer;
  return type.kind == raw::ScriptType::Kind::Float ? Sort::Float : Sort::Integer;
}

Sort sort_of_parameter(const syntax::Parameter& parameter) {
  const std::string_view type = parameter.type.name.text();
  if (parameter.type.has_star || !parameter.dimensions.empty()) return Sort::Pointer;
  if (type == "string" || type == "String") return Sort::Text;
  return type == "float" ? Sort::Float : Sort::Integer;
}

// The debug data does not say which member functions are static.
bool uses_this(const Function& function) {
  for (std::uint32_t at = function.entry; at < function.end; at = function.at(at).end()) {
    const Instruction next = function.at(at);
    if (next.opcode() == Opcode::RegToReg && next.a() == Register::OP) return true;
  }
  return false;
}

[[noreturn]] void refuse_count(const std::string& name, std::size_t wanted, std::size_t given) {
  refuse("'{}' takes {}, but has {}{}", name, count_of(wanted, "argument"), given,
         given < wanted ? "; the debugger may not know their default values" : "");
}

}  // namespace

Functions::Functions(FrameReader& frames, Values& values, std::chrono::nanoseconds time_limit)
    : catalog_(frames.catalog()),
      state_(catalog_.engine_state()),
      values_(values),
      time_limit_(time_limit) {}

void Functions::index_names() {
  if (!names_.empty()) return;
  for (const Native& native : state_.env.natives) names_.try_emplace(native.name);
  for (const Module* module : catalog_.modules()) {
    if (!saves::has_names(*module)) continue;
    const ScriptToc& toc = module->script.sctoc.value();
    for (const ScriptToc::Function& function : toc.functions)
      names_.try_emplace(std::string(toc.names.at(function.name)));
  }
}

// The host may have defined it under any count of parameters, or just as a module spells it.
std::vector<Symbol> Functions::natives_named(const std::string& name) {
  constexpr std::uint32_t kMostParameters = 16;
  std::vector<Symbol> found;
  const auto add = [&](const Symbol& symbol) {
    if (symbol.kind == Symbol::Kind::HostFunction && !symbol.is_missing &&
        std::ranges::count(found, symbol.value, &Symbol::value) == 0)
      found.push_back(symbol);
  };
  for (std::uint32_t count = 0; count < 2 * kMostParameters; ++count) {
    const std::string counted = counted_import(name, {count / 2, count % 2 != 0});
    if (const auto entry = state_.env.program.resolve(counted)) add(*entry->symbol);
  }
  for (const Module* module : catalog_.modules()) {
    for (const Module::Import& import : module->imports) {
      if (SymbolName(import.name).bare == name) add(import.symbol);
    }
  }
  return found;
}

std::optional<Callee> Functions::find(const std::string& name, const Module* near) {
  index_names();
  const auto known = names_.find(name);
  if (known == names_.end()) return std::nullopt;
  const Function* function =
      near != nullptr ? catalog_.find_function(catalog_.place_of(near), name) : nullptr;
  for (std::uint32_t module = 0; function == nullptr && module < catalog_.modules().size();)
    function = catalog_.find_function(module++, name);
  if (function != nullptr) return Callee{name, function};
  if (!known->second) known->second = natives_named(name);
  if (known->second->empty()) return std::nullopt;
  return Callee{name, nullptr, *known->second};
}

std::optional<Callee> Functions::find_member(std::span<const std::string> lineage,
                                             const std::string& name, const Module* near) {
  for (const std::string& type : lineage) {
    if (std::optional<Callee> found = find(type + "::" + name, near)) return found;
  }
  return std::nullopt;
}

std::vector<std::string> Functions::names_with(const std::string& prefix) {
  index_names();
  std::vector<std::string> names;
  for (auto next = names_.lower_bound(prefix);
       next != names_.end() && next->first.starts_with(prefix); ++next)
    names.push_back(next->first);
  return names;
}

const LibraryDeclarations::Declaration* Functions::library_declaration(const Callee& callee) {
  if (callee.function != nullptr || !state_.context.bindings.is_builtin(callee.natives[0].value))
    return nullptr;
  if (!library_) library_.emplace();
  return library_->find(callee.name);
}

bool Functions::needs_object(const Callee& callee) const {
  return callee.function != nullptr ? uses_this(*callee.function) : callee.natives[0].is_method;
}

bool Functions::is_plain_getter(const Callee& callee) const {
  if (callee.function != nullptr) return false;
  if (state_.context.bindings.is_builtin(callee.natives[0].value)) return true;
  const std::size_t end = callee.name.find("::");
  const TypeDeclaration* type = state_.context.declarations().find_type(callee.name.substr(0, end));
  return type != nullptr && std::ranges::count(type->attributes, callee.name.substr(end + 2),
                                               &AttributeDeclaration::getter_name) > 0;
}

TypedValue Functions::call(const Callee& callee, const TypedValue* object,
                           std::span<const TypedValue> arguments) {
  if (object == nullptr && needs_object(callee)) refuse("'{}' needs an object", callee.name);
  Address self = 0;
  if (object != nullptr) {
    const bool is_text = values_.sort_of(*object) == Sort::Text;
    self = is_text ? values_.convert(*object, Sort::Text) : object->word;
    if (state_.env.heap.is_unusable(self)) state_.env.heap.raise_unusable(self);
    if (object->stack != 0 && self < state_.env.arena.pages_begin())
      refuse("'{}' cannot be called for a local of a waiting script", callee.name);
  }
  return callee.function != nullptr ? call_script(*callee.function, self, arguments)
                                    : call_native(callee, self, arguments);
}

TypedValue Functions::call_script(const Function& function, Address object,
                                  std::span<const TypedValue> arguments) {
  if (state_.context.calls.refusals != 0) refuse("script cannot be called after an error");
  const ScriptToc& toc = function.module->script.sctoc.value();
  const ScriptToc::Function& declaration = *catalog_.declaration_of(function);
  saves::ModuleLayouts& types = *catalog_.types_of(catalog_.place_of(function.module));
  const auto parameters = ccs::parameters_of(toc, declaration);
  if (parameters.size() != arguments.size())
    refuse_count(function.name(), parameters.size(), arguments.size());
  std::vector<Word> words;
  for (const ScriptToc::Parameter& parameter : parameters) {
    const LayoutId type = types.describe(
        saves::with_notes({parameter.type_id, parameter.flags}, toc.names, parameter.name));
    words.push_back(values_.convert(arguments[words.size()], type));
  }
  const LayoutId result = types.describe(saves::with_notes(
      {declaration.return_type_id, declaration.return_field_flags}, toc.names, declaration.name));

  std::optional<Watchdog::Alarm> alarm;
  if (time_limit_.count() != 0) alarm.emplace(state_.machine.watchdog(), time_limit_);
  return values_.keep({result, state_.machine.call(function.id, words, object)});
}

TypedValue Functions::call_native(const Callee& callee, Address object,
                                  std::span<const TypedValue> arguments) {
  const auto symbol = std::ranges::find_if(
      callee.natives, [&](const Symbol& each) { return each.arity.accepts(arguments.size()); });
  if (symbol == callee.natives.end())
    refuse_count(callee.name, callee.natives.back().arity.parameters, arguments.size());
  if (symbol->yields) refuse("'{}' may wait, which an expression cannot", callee.name);
  const std::vector<Sort> parameters = parameters_of(callee, symbol->value);
  std::vector<Word> words;
  for (const TypedValue& argument : arguments) {
    const Sort own = std::clamp(values_.sort_of(argument), Sort::Integer, Sort::Pointer);
    words.push_back(values_.convert(
        argument, words.size() < parameters.size() ? parameters[words.size()] : own));
  }
  const Native& native = state_.env.natives[symbol->value];
  return result_of(callee, symbol->value, native.code(native.context, object, words));
}

std::vector<Sort> Functions::parameters_of(const Callee& callee, std::uint32_t native) {
  std::vector<Sort> sorts;
  if (!state_.context.bindings.is_builtin(native)) {
    for (const raw::ScriptType type :
         state_.context.bindings.details_of(native).signature.parameters)
      sorts.push_back(sort_of_type(type));
  } else if (const auto* declaration = library_declaration(callee)) {
    for (const syntax::Parameter& parameter : *declaration->parameters) {
      if (parameter.kind == syntax::Parameter::Kind::Normal)
        sorts.push_back(sort_of_parameter(parameter));
    }
  }
  return sorts;
}

TypedValue Functions::result_of(const Callee& callee, std::uint32_t native, Word word) {
  switch (state_.env.natives[native].result) {
    case ValueKind::None: return values_.nothing();
    case ValueKind::Float: return values_.real(word);
    case ValueKind::Handle: return values_.object(word);
    case ValueKind::Integer: break;
  }
  std::string_view name;
  if (!state_.context.bindings.is_builtin(native)) {
    const raw::ScriptType type = state_.context.bindings.details_of(native).signature.result;
    if (type.kind == raw::ScriptType::Kind::Bool) name = "bool";
    if (const EnumDeclaration* bound = state_.context.declarations().enum_or_null(type.key))
      name = bound->name;
  } else if (const auto* declaration = library_declaration(callee)) {
    name = declaration->result->name.text();
  }
  const std::optional<LayoutId> type = name.empty() ? std::nullopt : values_.reader.find_type(name);
  return type && catalog_.layouts()[*type].is_enum() ? TypedValue{*type, word}
                                                     : values_.integer(word);
}

}  // namespace ccs::debugger
