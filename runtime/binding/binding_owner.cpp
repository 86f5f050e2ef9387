#include "runtime/binding/binding_owner.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "runtime/binding/context.h"

namespace ccs {
namespace {

// The host's bindings that have one of the owner's types could not be declared without it.
void list_bindings_on_types(const Declarations& declarations, const BindingOwner* owner,
                            std::vector<std::string>& users) {
  const auto check = [&](const std::string& name, raw::ScriptType type) {
    const auto found = declarations.types_by_key.find(type.key);
    if (found == declarations.types_by_key.end() || found->second->owner != owner) return;
    std::string user = fmt::format("the binding '{}' uses the type {}", name, found->second->name);
    if (users.empty() || users.back() != user) users.push_back(std::move(user));
  };
  const auto check_function = [&](const FunctionDeclaration& function) {
    check(function.name, function.result);
    for (const auto& parameter : function.parameters) check(function.name, parameter.type);
  };
  for (const FunctionDeclaration& function : declarations.functions) {
    if (function.owner == nullptr) check_function(function);
  }
  for (const VariableDeclaration& variable : declarations.variables) {
    if (variable.owner == nullptr) check(variable.name, variable.type);
  }
  for (const TypeDeclaration& type : declarations.types) {
    if (type.owner != nullptr) continue;
    for (const FunctionDeclaration& function : type.functions) check_function(function);
    for (const AttributeDeclaration& attribute : type.attributes)
      check(attribute.name, attribute.type);
  }
}

}  // namespace

BindingOwner* BindingOwner::current(raw::Context& context) {
  return BindingContext::of(context).bindings.owner;
}

std::optional<const BindingOwner*> BindingOwner::of_type(raw::Context& context,
                                                         std::string_view name) {
  const TypeDeclaration* type = BindingContext::of(context).declarations().find_type(name);
  return type != nullptr ? std::optional(type->owner) : std::nullopt;
}

BindingOwner::BindingOwner(raw::Context& context) : context_(BindingContext::of(context)) {}

BindingOwner::Recording::Recording(raw::Context& context, BindingOwner* owner)
    : context_(BindingContext::of(context)),
      previous_(std::exchange(context_.bindings.owner, owner)) {}

BindingOwner::Recording::~Recording() { context_.bindings.owner = previous_; }

BindingOwner::~BindingOwner() {
  if (context_.is_ending) return;
  // In reverse, so that the next to bind the same things gets the same slots.
  for (; !symbols_.empty(); symbols_.pop_back()) remove_symbol(symbols_.back());
  remove_declarations();
  context_.dispose_of_the_unreferenced();
}

void BindingOwner::add_symbol(std::string name, const Symbol& symbol, std::shared_ptr<void> data) {
  symbols_.push_back({std::move(name), symbol, std::move(data)});
}

void BindingOwner::add_alias(raw::TypeKey key, std::string_view type) {
  Declarations& declarations = context_.bindings.declarations;
  TypeDeclaration& target = declarations.type(declarations.find_type(type)->key);
  if (declarations.types_by_key.emplace(key, &target).first->second != &target) {
    throw std::invalid_argument(fmt::format("the class of '{}' is another type already", type));
  }
  if (key == target.key) return;
  target.aliases.push_back(key);
  aliases_.push_back(key);
}

std::string BindingOwner::script_header() const {
  return context_.declarations().script_header(this);
}

std::vector<std::string> BindingOwner::list_users() const {
  std::vector<std::string> users;
  for (const auto& module : context_.env.program.modules()) {
    if (module == nullptr) continue;
    const auto import = std::ranges::find_if(
        module->imports, [&](const Module::Import& used) { return owns(used.symbol); });
    if (import == module->imports.end()) continue;
    users.push_back(
        fmt::format("the module {} imports '{}'", module->script.name, import->resolved_name));
  }
  for (const TypeDeclaration& type : context_.declarations().types) {
    if (type.owner == this || type.base == nullptr || type.base->owner != this) continue;
    users.push_back(fmt::format("the type {} extends {}", type.name, type.base->name));
  }
  list_bindings_on_types(context_.declarations(), this, users);
  return users;
}

std::vector<std::shared_ptr<raw::ControlBlock>> BindingOwner::find_entities() const {
  // Nothing else has had a reason to free those of the pool.
  if (context_.pool.size() != 0 && context_.calls.is_idle()) context_.env.heap.sweep();
  std::vector<std::shared_ptr<raw::ControlBlock>> blocks;
  const auto add = [&](const TypeDeclaration& type, Address object) {
    if (type.owner == this) blocks.push_back(context_.control_block(object, nullptr));
  };
  context_.entities.for_each([&](EntityIndex::View view, Address object) {
    add(context_.declarations().type(view.type), object);
  });
  context_.pool.for_each([&](const TypeDeclaration& own, Address object) {
    for (const TypeDeclaration* type = &own; type != nullptr; type = type->base) add(*type, object);
  });
  return blocks;
}

bool BindingOwner::is_imported() const {
  const auto is_own = [&](const Module::Import& used) { return owns(used.symbol); };
  return std::ranges::any_of(context_.env.program.modules(), [&](const auto& module) {
    return module != nullptr && std::ranges::any_of(module->imports, is_own);
  });
}

bool BindingOwner::vacate() const {
  if (!list_users().empty()) return false;
  for (const auto& block : find_entities()) Object(block).destroy();
  return true;
}

bool BindingOwner::owns(const Symbol& symbol) const {
  return std::ranges::any_of(symbols_, [&](const OwnSymbol& own) { return own.is(symbol); });
}

void BindingOwner::remove_symbol(const OwnSymbol& own) {
  Environment& env = context_.env;
  // The host may have bound the name again.
  const auto current = env.program.resolve(own.name);
  if (current && own.is(*current->symbol)) env.program.undefine(own.name);

  if (own.symbol.kind == Symbol::Kind::HostFunction)
    context_.delegates.forget_native(own.symbol.value);
  context_.bindings.free_symbol(own.symbol);
}

void BindingOwner::remove_declarations() {
  Declarations& declarations = context_.bindings.declarations;
  for (const raw::TypeKey key : aliases_) {
    // Services are in one program, so several may have the same alias.
    std::vector<raw::TypeKey>& aliases = declarations.type(key).aliases;
    aliases.erase(std::ranges::find(aliases, key));
    if (std::ranges::count(aliases, key) == 0) declarations.types_by_key.erase(key);
  }
  const auto is_own = [&](const auto& declaration) { return declaration.owner == this; };
  // The heap knows a type by its name for good, and the next of that name may have no base.
  for (const TypeDeclaration& type : declarations.types) {
    if (is_own(type) && type.base != nullptr) context_.env.types.remove_parent(type.name);
  }
  std::erase_if(declarations.types_by_key,
                [&](const auto& entry) { return is_own(*entry.second); });
  std::erase_if(declarations.types, is_own);
  std::erase_if(declarations.enums, is_own);
  std::erase_if(declarations.delegates, is_own);
  std::erase_if(declarations.functions, is_own);
  std::erase_if(declarations.variables, is_own);
}

}  // namespace ccs
