#include "ags/stand_in/play/imports.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "ags/stand_in/play/steps.h"
#include "ags/stand_in/play/testing.h"
#include "ccscript/opcodes.h"
#include "runtime/engine/plugin_access.h"
#include "support/script_records.h"

namespace ccs::stand_in {
namespace {

using bundle::External;
using raw::Word;
using Words = std::span<const Word>;
using Role = External::Role;
using TypeKind = ForeignType::Kind;

constexpr const char* kStartOfVariable = ".start";

raw::ScriptType type_for_binding(const ForeignType& type) {
  return script_type_of(type.kind, type.dimensions);
}

raw::Signature signature_of(const External& call) {
  raw::Signature signature{type_for_binding(call.value), {}, call.is_variadic};
  for (const ForeignType& parameter : call.parameters)
    signature.parameters.push_back(type_for_binding(parameter));
  return signature;
}

// Whether the statement ends with the call whose import is at `position`.
bool drops_result(const Script& script, std::size_t position) {
  const auto is_at = [&](std::size_t at, auto word) {
    return at < script.code.size() && script.code[at] == static_cast<std::int32_t>(word);
  };
  std::size_t next = position + 3;
  if (is_at(next, Opcode::SubRealStack)) next += 2;
  if (is_at(next, Opcode::PopReg) && is_at(next + 1, Register::OP)) next += 2;
  return is_at(next, Opcode::LineNum) ||
         (is_at(next, Opcode::LitToReg) && is_at(next + 1, Register::AX));
}

// The line that begins at each position of the code.
std::map<std::size_t, std::uint32_t> line_starts(const Script& script) {
  std::map<std::size_t, std::uint32_t> lines{{0, 0}};
  for (std::size_t at = 0; at + 1 < script.code.size() && is_opcode(script.code[at]);) {
    const auto opcode = static_cast<Opcode>(script.code[at]);
    if (opcode == Opcode::LineNum)
      lines.insert_or_assign(lines.end(), at, static_cast<std::uint32_t>(script.code[at + 1]));
    at += info(opcode).length();
  }
  return lines;
}

// An extender's `this` can hardly be any other variable.
std::string owner_of(const External& access) {
  if (!access.object) return access.variable;
  return access.object->kind == TypeKind::Other ? "mouse" : access.object->lineage.front();
}

bool has_object(const External& access) {
  return access.object && access.object->kind != TypeKind::Other;
}

std::string accessor_name(std::string_view owner, std::string_view field, bool writes,
                          bool is_indexed) {
  return fmt::format("{}::{}{}_{}", owner, writes ? "set" : "get", is_indexed ? "i" : "", field);
}

}  // namespace

std::string_view struct_of(std::string_view owner) {
  if (owner == "game") return "GameState";
  if (owner == "mouse") return "Mouse";
  return owner == "system" ? "System" : owner;
}

void Imports::note_exports(Script& script) {
  for (std::size_t i = 0, count = script.exports.size(); i < count; ++i) {
    const std::string name = script.exports[i];
    exported_.emplace(SymbolName(name).bare, Export{script.name, SymbolName(name).arity()});
    if (export_kind(script.export_addr[i]) != ExportKind::Data || !program_.declared.has(name))
      continue;
    // Under its own name, only a variable of one word could be looked up.
    script.exports.push_back(name + kStartOfVariable);
    script.export_addr.push_back(script.export_addr[i]);
  }
}

void Imports::bind(Script& script) {
  for (std::string& import : script.imports) {
    const std::size_t space = import.find(' ');
    if (space == std::string::npos) {
      left_alone_.emplace(SymbolName(import).bare);
      continue;
    }
    const std::string text = import;
    import.resize(space);
    if (!bound_.insert(import).second) continue;
    const External external = bundle::parse_external(text);
    if (exported_.contains(SymbolName(import).bare)) {
      bind_adapter(external);
    } else if (external.role == Role::Call) {
      bind_call(external);
    } else if (external.role == Role::Read || external.role == Role::Write) {
      bind_access(external, script);
    } else {
      bind_counting(external);
    }
  }
  note_uses(script);
}

void Imports::note_uses(const Script& script) {
  const std::map<std::size_t, std::uint32_t> lines = line_starts(script);
  for (std::size_t i = 0; i < script.fixups.size(); ++i) {
    if (script.fixuptypes[i] != FixupType::Import) continue;
    const std::size_t position = script.fixups[i];
    const auto uses = uses_.find(script.imports[static_cast<std::size_t>(script.code[position])]);
    if (uses == uses_.end()) continue;
    auto& [with_result, without_result, has_guessed] = uses->second;
    (drops_result(script, position) ? without_result : with_result)
        .insert(std::prev(lines.upper_bound(position))->second);
  }
}

void Imports::note_guess(const Member& member, Uses& uses) {
  if (uses.has_guessed || (uses.with_result.empty() && !uses.without_result.empty())) return;
  const Place place = place_of_call(world_);
  if (uses.without_result.contains(place.line) && !uses.with_result.contains(place.line)) return;
  uses.has_guessed = true;
  if (std::ranges::count(guesses, member.spelling(), &Guess::name) == 0)
    guesses.push_back({member.spelling(), place});
}

void Imports::supply(const External& external, raw::Signature signature,
                     std::function<Word(Word, Words)> function) {
  for (const ForeignType* type : {&external.value, external.object ? &*external.object : nullptr}) {
    if (type != nullptr && type->lineage.size() > 1) world_.store.declare(type->lineage);
  }
  raw::NativeFunction native =
      world_.engine.context().make_function(std::move(signature), std::move(function));
  native.is_method = external.role == Role::Call && external.object;
  native.may_suspend = name_in_model(SymbolName(external.name).bare).starts_with("Play::");
  raw::bind_import(world_.engine, external.name, std::move(native));
}

// AGS 3 lets a script import a function with another number of parameters than it has.
void Imports::bind_adapter(const External& external) {
  const std::string name(SymbolName(external.name).bare);
  const Export& defined = exported_.at(name);
  if (program_.setup.dialect != Dialect::Ags3 || external.object || external.is_variadic ||
      !defined.arity || defined.arity->accepts(external.parameters.size()) ||
      std::ranges::count(program_.modules, defined.script, &Script::name) == 0)
    return;
  const raw::Signature signature = signature_of(external);
  supply(external, signature, [this, name, defined, signature](Word, Words words) {
    std::vector<Word> arguments(words.begin(), words.end());
    arguments.resize(defined.arity->parameters);
    const raw::ScriptType any{raw::ScriptType::Kind::Void};
    const raw::Function function =
        *raw::Function::find(world_.engine, world_.host.find_script(defined.script, name).value(),
                             name, {signature.result, std::vector(arguments.size(), any)});
    return function(arguments)->word;
  });
}

// Nobody can tell when an overlay goes, so pointers need no exact counts here.
void Imports::bind_counting(const External& external) {
  using enum raw::ScriptType::Kind;
  if (external.role == Role::Hold || external.role == Role::Unhold)
    return supply(external, {{Void}, {{Anything}}}, [](Word, Words) { return Word{0}; });
  supply(external, {{Void}, {{Int}, {Anything}}},
         [&context = world_.engine.context()](Word, Words words) {
           context.store(words[0], {Anything}, words[1]);
           return Word{0};
         });
}

std::vector<Value> Imports::take_arguments(const External& external, Words words) {
  const std::size_t count = external.parameters.size();
  std::vector<Value> arguments;
  arguments.reserve(words.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    arguments.push_back(i < count ? world_.store.from_word(words[i], external.parameters[i])
                                  : Value(words[i]));
  }
  if (external.is_variadic && count > 0 && external.parameters.back().kind == TypeKind::Text) {
    raw::Context& context = world_.engine.context();
    arguments.resize(count);
    arguments.back() = context.format(context.text_at(words[count - 1]), words.subspan(count));
  }
  return arguments;
}

Value Imports::run(const Member& member, Thing& self, const std::vector<Value>& arguments,
                   const ForeignType& result_type, Uses& uses) {
  const bool has_result = member.kind != Member::Kind::Setter && result_type.kind != TypeKind::Void;
  if (has_result && world_.ending) require_true_state(world_);
  if (records_calls && member.kind != Member::Kind::Getter) {
    std::deque<CallMade>& made = calls[member.key];
    if (made.size() == kMostCalls) made.pop_front();
    made.push_back({member.owner, self.shared_from_this(), arguments});
  }
  Call call{world_, member, self, arguments};
  Value result = call.run();
  if (!call.is_guess || !has_result) return result;
  note_guess(member, uses);
  if (!result.is_null()) return result;
  result = world_.store.harmless(result_type);
  if (member.kind == Member::Kind::Getter && result.thing() != nullptr)
    self.set(call.key(), result);
  return result;
}

void Imports::bind_call(const External& external) {
  const std::string_view bare = SymbolName(external.name).bare;
  const Member member = program_.model.find(name_in_model(bare));
  if (member.behaviour == nullptr) {
    // A plugin's functions may be declared anywhere.
    const bool is_engines = program_.declared.has(bare) || program_.has_plugins;
    if (!is_engines || member.owner == "Assert" || bare.starts_with("__Builtin_") ||
        is_library_import(world_.engine, external.name)) {
      left_alone_.emplace(bare);
      return;
    }
  }
  Thing* statics = &world_.store.statics(member.owner);
  supply(external, signature_of(external),
         [this, external, member, statics, &uses = uses_[external.name]](Word self, Words words) {
           const Value object =
               has_object(external) ? world_.store.from_word(self, *external.object) : Value();
           // Old functions give text in their last argument.
           const bool has_buffer = !words.empty() && !external.is_variadic &&
                                   external.parameters.back().kind == TypeKind::Buffer;
           const Word buffer = has_buffer ? words.back() : 0;
           const Value result = run(member, object.thing() != nullptr ? *object.thing() : *statics,
                                    take_arguments(external, words), external.value, uses);
           if (buffer != 0 && result.as<std::string>() != nullptr) {
             constexpr std::size_t kLongestOldString = 199;
             const std::string text = result.text().substr(0, kLongestOldString);
             std::memcpy(world_.engine.context().memory_at(buffer), text.c_str(), text.size() + 1);
           }
           return world_.store.to_word(result, external.value);
         });
}

std::optional<Thing*> Imports::find_variable(const External& external, Word offset) const {
  const std::string& name = external.variable;
  if (name == "player") return world_.player;
  if (const std::string_view type = type_in_array(name); !type.empty()) {
    const Word size =
        external.value.kind == TypeKind::Embedded ? external.value.size : sizeof(Word);
    return &world_.at(type, static_cast<int>(offset / std::max<Word>(size, 1)));
  }
  if (Thing* thing = world_.named(name)) return thing;
  for (const auto& [number, setup] : world_.setup.rooms) {
    if (std::ranges::count(setup.room.parts, name, &Part::name) == 0) continue;
    refuse(fmt::format("'{}' is in room {}, but the player is in room {}", name, number,
                       world_.room_number.value_or(-1)));
  }
  return std::nullopt;
}

Word Imports::access_in_script(const External& external, Words words) {
  raw::Context& context = world_.engine.context();
  const raw::Global start = detail::find_variable(context, {}, external.variable + kStartOfVariable,
                                                  {raw::ScriptType::Kind::Int});
  const Word address = start.address + words[0];
  const TypeKind kind = external.value.kind;
  if (kind == TypeKind::Text || kind == TypeKind::Embedded) return address;
  if (external.role == Role::Write)
    context.store(address, type_for_binding(external.value), words[1]);
  return context.load(address, type_for_binding(external.value));
}

// The words are an object unless there is a variable, an offset, and a value for a write.
Word Imports::access(const External& external, std::vector<Field>& fields, Words words) {
  if (exported_.contains(external.variable) && program_.declared.has(external.variable))
    return access_in_script(external, words);
  Store& store = world_.store;
  const bool writes = external.role == Role::Write;
  const Word offset = words[has_object(external) ? 1 : 0];
  if (!external.object && !external.value.lineage.empty()) {
    const Value written = writes ? store.from_word(words.back(), external.value) : Value();
    if (external.variable == "player" && written.thing() != nullptr)
      world_.player = written.thing();
    if (const auto thing = find_variable(external, offset)) return store.handle_of(**thing);
  }
  const std::string owner = owner_of(external);
  Thing* self = has_object(external) ? store.thing_at(words[0], owner) : &store.statics(owner);
  if (self == nullptr) throw_error(Problem::NullPointer, fmt::format("the {} is null", owner));

  Field& field = *std::prev(std::ranges::upper_bound(fields, offset, {}, &Field::offset));
  const Word size = type_for_binding(external.value).size();
  const bool is_indexed =
      external.value.kind != TypeKind::Text && (field.is_array || offset != field.offset);
  std::vector<Value> arguments;
  if (is_indexed)
    arguments.emplace_back((offset - field.offset) / (field.name == "value" ? 1 : size));
  if (writes) arguments.push_back(store.from_word(words.back(), external.value));
  std::optional<Accessor>& accessor = field.accessors.at(is_indexed ? 1 : 0);
  if (!accessor)
    accessor = Accessor{program_.model.find(accessor_name(owner, field.name, writes, is_indexed))};
  const Value result = run(accessor->member, *self, arguments, external.value, accessor->uses);
  return writes ? words.back() : store.to_word(result, external.value);
}

void Imports::bind_access(const External& external, const Script& script) {
  using enum raw::ScriptType::Kind;
  // What has no name is known by its offset.
  std::vector<Field> fields{{"value", 0, true}};
  const std::string owner = owner_of(external);
  const Rtti& rtti = script.rtti.value();
  for (const Rtti::Type& type : rtti.types) {
    if (rtti.names.at(type.name) != struct_of(owner)) continue;
    for (const Rtti::Field& field : records_from(rtti.fields, type.first_field, type.field_count))
      fields.push_back(
          {std::string(rtti.names.at(field.name)), field.offset, field.element_count > 0});
  }
  std::ranges::stable_sort(fields, {}, &Field::offset);

  const raw::ScriptType value = type_for_binding(external.value);
  raw::Signature signature{value.is_handle() || value.kind == Float ? value : raw::ScriptType{Int},
                           {{Int}}};
  if (has_object(external)) signature.parameters.insert(signature.parameters.begin(), {Anything});
  if (external.role == Role::Write) signature.parameters.push_back(signature.result);
  supply(external, std::move(signature), [this, external, fields](Word, Words words) mutable {
    return access(external, fields, words);
  });
}

}  // namespace ccs::stand_in
