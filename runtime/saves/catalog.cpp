#include "runtime/saves/catalog.h"

#include <fmt/core.h>

#include <algorithm>

#include "linker/imports.h"
#include "runtime/saves/function_identity.h"
#include "support/name_notes.h"
#include "support/symbol_name.h"

namespace ccs::saves {

using enum Layout::Kind;

namespace {

std::uint64_t hash_with_imports(const Module& module, std::span<const std::string> imports) {
  const Script& script = module.script;
  Buffer text;
  const auto add = [&](const auto& list) {
    const auto bytes = std::as_bytes(std::span(list));
    text.put(static_cast<Word>(bytes.size()));
    text.put({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  };
  const BareCode bare = bare_code_of(module);
  add(bare.code);
  text.put(module.globals_size);
  add(script.globaldata);
  add(script.strings);
  add(bare.fixups);
  add(script.fixuptypes);
  add(bare.export_addr);
  for (const std::string& name : imports) add(name);
  for (const std::string& name : script.exports) add(name);
  return hash_of(text.bytes());
}

// With a count of parameters on every function that is not a member.
std::vector<std::string> counted_imports(const Module& module) {
  std::vector<std::string> names = module.script.imports;
  for (const Module::Import& import : module.imports) {
    if (import.symbol.kind == Symbol::Kind::Variable ||
        import.name.find_first_of("^:") != std::string::npos) {
      continue;
    }
    names[import.slot] = counted_import(
        import.name, SymbolName(import.resolved_name).arity().value_or(import.symbol.arity));
  }
  return names;
}

}  // namespace

std::uint64_t fingerprint_of(const Module& module) {
  return hash_with_imports(module, module.script.imports);
}

std::uint64_t counted_fingerprint_of(const Module& module) {
  return hash_with_imports(module, counted_imports(module));
}

std::vector<std::uint32_t> text_pointers_of(const Module& module) {
  std::vector<std::uint32_t> offsets;
  for (std::size_t i = 0; i < module.script.fixups.size(); ++i) {
    if (module.script.fixuptypes[i] == FixupType::DataData)
      offsets.push_back(module.script.fixups[i]);
  }
  return offsets;
}

std::vector<const Module*> modules_of(const Program& program) {
  std::vector<const Module*> modules;
  for (const auto& module : program.modules()) {
    if (module != nullptr) modules.push_back(module.get());
  }
  return modules;
}

Catalog::Catalog(EngineState& state, std::vector<const Module*> modules, Layouts& layouts,
                 UnlinkedRtti unlinked)
    : state_(state),
      modules_(std::move(modules)),
      layouts_(layouts),
      first_layout_(layouts.size()),
      types_(modules_.size()),
      unlinked_(std::move(unlinked)),
      unlinked_types_(unlinked_.size()) {
  for (std::uint32_t module = 0; module < modules_.size(); ++module) {
    numbers_[modules_[module]->index] = module;
    if (has_names(*modules_[module])) {
      add_named_globals(module);
    } else {
      add_nameless_globals(module);
    }
  }
  add_bound_variables();
}

std::uint32_t Catalog::place_of(const Module* module) const {
  return module != nullptr ? numbers_.at(module->index) : kHost;
}

ModuleLayouts* Catalog::types_of(std::uint32_t module) {
  if (const std::uint32_t index = module - kFirstUnlinked; index < unlinked_.size()) {
    std::unique_ptr<ModuleLayouts>& types = unlinked_types_[index];
    if (types == nullptr && unlinked_[index] != nullptr)
      types = std::make_unique<ModuleLayouts>(*unlinked_[index], nullptr, module, layouts_,
                                              state_.env.types);
    return types.get();
  }
  if (module >= modules_.size()) return nullptr;
  const Module& owner = *modules_[module];
  if (types_[module] == nullptr && owner.script.rtti) {
    types_[module] = std::make_unique<ModuleLayouts>(*owner.script.rtti, &owner, module, layouts_,
                                                     state_.env.types);
  }
  return types_[module].get();
}

void Catalog::add_named_globals(std::uint32_t module) {
  const Module& owner = *modules_[module];
  const ScriptToc& toc = owner.script.sctoc.value();
  std::vector<ScriptToc::Variable> own;
  std::ranges::copy_if(toc.globals, std::back_inserter(own), [&](const ScriptToc::Variable& v) {
    return (v.flags & ScriptToc::Variable::kImported) == 0 &&
           to_word(v.offset) <= owner.globals_size;
  });
  std::ranges::stable_sort(own, {}, &ScriptToc::Variable::offset);

  std::uint32_t end = 0;
  for (const ScriptToc::Variable& variable : own) {
    const auto next =
        std::ranges::upper_bound(own, variable.offset, {}, &ScriptToc::Variable::offset);
    const Word offset = to_word(variable.offset);
    const Word room = (next != own.end() ? to_word(next->offset) : owner.globals_size) - offset;
    const LayoutId layout = types_of(module)->describe(
        with_notes({variable.type_id, variable.field_flags, variable.element_count, {}, room},
                   toc.names, variable.name));
    const std::uint32_t size = layouts_[layout].size;
    if (size > room || (size != 0 && offset < end)) continue;
    end = std::max(end, offset + size);
    add({module, std::string(toc.names.at(variable.name)), layout, owner.data.address + offset,
         notes::find(toc.names, variable.name, notes::kReadonly).has_value()});
  }
}

// Only a global that has held a handle is known as one. The others are null, and need no care.
void Catalog::add_nameless_globals(std::uint32_t module) {
  const Module& owner = *modules_[module];
  std::vector<HandleRun> runs;
  for (const Address place : state_.env.heap.handle_places_in(owner.data)) {
    const std::uint32_t offset = place - owner.data.address;
    if (runs.empty() || runs.back().end() < offset) runs.push_back({offset, 0});
    if (runs.back().end() == offset) ++runs.back().count;
  }
  add({module, "", layouts_.add_opaque(owner.globals_size, runs), owner.data.address});
}

// The imported variables that a script declares as an enum, whatever their owner takes them for.
std::map<std::string_view, LayoutId> Catalog::find_imported_enums() {
  std::map<std::string_view, LayoutId> found;
  for (std::uint32_t module = 0; module < modules_.size(); ++module) {
    if (!has_names(*modules_[module])) continue;
    const ScriptToc& toc = modules_[module]->script.sctoc.value();
    for (const ScriptToc::Variable& variable : toc.globals) {
      if ((variable.flags & ScriptToc::Variable::kImported) == 0 || variable.field_flags != 0)
        continue;
      const std::uint32_t id = notes::declared_type_id(toc.names, variable.name, 0);
      if (id == 0) continue;
      const LayoutId layout = types_of(module)->element_with_id(id);
      if (layouts_[layout].is_enum()) found.emplace(toc.names.at(variable.name), layout);
    }
  }
  return found;
}

void Catalog::add_bound_variables() {
  if (state_.context.declarations().variables.empty()) return;
  const std::map<std::string_view, LayoutId> imported_enums = find_imported_enums();
  for (const VariableDeclaration& variable : state_.context.declarations().variables) {
    const auto entry = state_.env.program.resolve(variable.name);
    if (!entry || entry->symbol->kind != Symbol::Kind::Variable || variable.fixed_count == 0U) {
      continue;
    }
    LayoutId layout = layout_of(variable.type);
    if (const auto as_enum = imported_enums.find(variable.name);
        as_enum != imported_enums.end() && layouts_[layout].name == "int") {
      layout = as_enum->second;
    }
    if (variable.fixed_count) {
      layout = layouts_.add_array(layout, static_cast<Word>(*variable.fixed_count));
    }
    add({kHost, variable.name, layout, entry->symbol->value, variable.fixed_count.has_value()});
  }
}

void Catalog::add(Global global) {
  const auto index = static_cast<std::uint32_t>(globals_.size());
  if (!globals_by_name_.emplace(std::pair(global.module, global.name), index).second) return;
  if (layouts_[global.layout].size != 0) {
    globals_by_address_.emplace(global.address, index);
  } else {
    empty_globals_.emplace(global.address, index);
  }
  globals_.push_back(std::move(global));
}

std::uint32_t Catalog::find_global(std::uint32_t module, const std::string& name) const {
  const auto found = globals_by_name_.find({module, name});
  return found != globals_by_name_.end() ? found->second : kNone;
}

std::uint32_t Catalog::global_around(Address address) const {
  if (auto entry = globals_by_address_.upper_bound(address); entry != globals_by_address_.begin()) {
    const Global& global = globals_[(--entry)->second];
    if (address - global.address < layouts_[global.layout].size) return entry->second;
  }
  return empty_global_at(address);
}

std::uint32_t Catalog::empty_global_at(Address address) const {
  const auto found = empty_globals_.find(address);
  return found != empty_globals_.end() ? found->second : kNone;
}

const Catalog::FunctionIndex& Catalog::functions_of(std::uint32_t module) {
  const auto [entry, is_new] = functions_.try_emplace(module);
  FunctionIndex& index = entry->second;
  const Module& owner = *modules_[module];
  if (!is_new || !has_names(owner)) return index;
  const ScriptToc& toc = owner.script.sctoc.value();
  for (const ScriptToc::Function& declaration : toc.functions) {
    if ((declaration.flags & ScriptToc::Function::kImported) != 0) continue;
    index.declarations.emplace(declaration.scope_begin, &declaration);
  }
  for (const Function& function : owner.bodies) {
    const auto found = index.declarations.find(function.entry);
    if (found == index.declarations.end()) continue;
    index.by_name.emplace(toc.names.at(found->second->name), &function);
  }
  return index;
}

const ScriptToc::Function* Catalog::declaration_of(const Function& function) {
  const FunctionIndex& index = functions_of(place_of(function.module));
  const auto found = index.declarations.find(function.entry);
  return found != index.declarations.end() ? found->second : nullptr;
}

std::string Catalog::name_of(const Function& function) {
  const ScriptToc::Function* declaration = declaration_of(function);
  if (declaration == nullptr) return function.name();
  return std::string(function.module->script.sctoc.value().names.at(declaration->name));
}

const Function* Catalog::find_function(std::uint32_t module, const std::string& name) {
  const FunctionIndex& index = functions_of(module);
  const auto found = index.by_name.find(name);
  return found != index.by_name.end() ? found->second : nullptr;
}

LayoutId Catalog::owner_of(std::uint32_t module, std::string_view function) {
  const std::size_t end = function.find("::");
  if (types_of(module) == nullptr || end == std::string_view::npos) return LayoutId::AnyHandle;
  return types_of(module)->find_element(function.substr(0, end)).value_or(LayoutId::AnyHandle);
}

LayoutId Catalog::layout_of(raw::ScriptType type) {
  using Sort = raw::ScriptType::Kind;
  if (std::exchange(type.dimensions, 0) > 0) {
    return layouts_.add({.kind = DynamicArray, .module = kHost, .element = layout_of(type)});
  }
  if (type.kind == Sort::Anything) return LayoutId::AnyHandle;
  if (type.is_handle()) {
    const auto bound = state_.context.declarations().types_by_key.find(type.key);
    const bool is_bound = bound != state_.context.declarations().types_by_key.end();
    const LayoutId body = layouts_.add({.kind = Struct,
                                        .size = 0,
                                        .name = is_bound ? bound->second->name : "String",
                                        .module = kHost});
    return layouts_.add({.kind = Pointer, .module = kHost, .element = body});
  }
  if (type.kind == Sort::Float)
    return layouts_.add({.kind = Float, .name = "float", .module = kHost});
  if (type.kind == Sort::Enum) return layout_of_enum(type.key);
  const char* name = type.size() == 1 ? "char" : type.size() == 2 ? "short" : "int";
  return layouts_.add({.kind = Integer, .size = type.size(), .name = name, .module = kHost});
}

LayoutId Catalog::layout_of_enum(raw::TypeKey key) {
  const auto [entry, is_new] = bound_enums_.try_emplace(key);
  if (!is_new) return entry->second;
  Layout layout{.kind = Integer, .name = "int", .module = kHost};
  const auto& enums = state_.context.declarations().enums;
  if (const auto bound = std::ranges::find(enums, key, &EnumDeclaration::key);
      bound != enums.end()) {
    layout.name = bound->name;
    for (const auto& [name, value] : bound->enumerators)
      layout.enumerators.push_back({name, value});
  }
  return entry->second = layouts_.add(std::move(layout));
}

// The fields of an entity are the host's, so a script's enum in one that is bound as an int is just
// a number.
void Catalog::describe_enums_used_as_numbers() {
  for (std::uint32_t module = 0; module < modules_.size(); ++module) {
    ModuleLayouts* types = types_of(module);
    if (types == nullptr) continue;
    types->describe_enums_used_as_numbers();
    for (const auto& [key, bound] : state_.context.declarations().types_by_key) {
      const std::optional<LayoutId> declared =
          bound->fields.empty() ? std::nullopt : types->find(bound->name);
      if (!declared) continue;
      for (const Layout::Field& own : layouts_[fields_of(*bound)].fields) {
        const std::vector<Layout::Field>& fields = layouts_[*declared].fields;
        const auto same = std::ranges::find(fields, own.name, &Layout::Field::name);
        if (same == fields.end() || layouts_[layouts_.without_dimensions(own.layout)].is_enum())
          continue;
        Layout& element = layouts_[layouts_.without_dimensions(same->layout)];
        element.is_used_as_number = element.is_enum();
      }
    }
  }
}

LayoutId Catalog::fields_of(const TypeDeclaration& type) {
  if (const auto known = entity_fields_.find(&type); known != entity_fields_.end()) {
    return known->second;
  }
  Layout layout{.kind = Struct, .size = type.fields_size(), .name = type.name, .module = kHost};
  if (type.base != nullptr) layout.fields = layouts_[fields_of(*type.base)].fields;
  for (const auto& [name, field] : type.fields) {
    const LayoutId one = layout_of(field.type);
    layout.fields.push_back(
        {name, field.offset, field.count == 0 ? one : layouts_.add_array(one, field.count)});
  }
  return entity_fields_[&type] = layouts_.add(std::move(layout));
}

std::vector<std::pair<std::string, Address>> Catalog::fixed_entities() const {
  std::vector<std::pair<std::string, Address>> names;
  std::vector<std::pair<std::string, Address>> places;
  for (const VariableDeclaration& variable : state_.context.declarations().variables) {
    const auto entry = state_.env.program.resolve(variable.name);
    if (!variable.fixed_count || !entry || entry->symbol->kind != Symbol::Kind::Variable) continue;
    const auto entity = [&](Word i) {
      return state_.env.memory.load(entry->symbol->value + i * kWordSize);
    };
    if (variable.fixed_count == 0U) names.emplace_back(variable.name, entity(0));
    for (Word i = 0; i < variable.fixed_count; ++i) {
      places.emplace_back(fmt::format("{}[{}]", variable.name, i), entity(i));
    }
  }
  names.insert(names.end(), places.begin(), places.end());
  std::map<std::string, std::uint32_t> counts;
  for (const Address entity : state_.env.heap.fixed_objects()) {
    const std::string& type = state_.env.heap.type_of(entity).name;
    names.emplace_back(fmt::format("{}#{}", type, counts[type]++), entity);
  }
  return names;
}

}  // namespace ccs::saves
