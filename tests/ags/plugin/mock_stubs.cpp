#include "tests/ags/plugin/mock_stubs.h"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <sstream>
#include <utility>

#include "ags/bundle/stub_protocol.h"
#include "ccscript/compiler.h"
#include "ccscript/object_file.h"
#include "ccscript/raw_calls.h"
#include "runtime/engine/plugin_access.h"
#include "support/symbol_name.h"
#include "tests/ags/plugin/mock_ags.h"

namespace ccs::test {
namespace {

constexpr raw::ScriptType kStubInt{raw::ScriptType::Kind::Int};
constexpr raw::Word kFirstObjectWord = 0x5EED0000;

bool gives_object(const std::string& name) {
  return name.starts_with(bundle::kTake + std::string("_"));
}

Script variables_of_ags() {
  const Compiler compiler({.dialect = Dialect::Ags3, .standard_headers = false});
  const SourceFile source{"ags", "int game[1024]; int system[1024]; export game, system;"};
  return *read_object(write_object(*compiler.compile(source)), "ags");
}

}  // namespace

MockStubs::MockStubs(MockAgs& ags)
    : ags_(ags), engine_({.kind = EngineKind::Interpreter, .memory_limit = std::size_t{4} << 20}) {
  std::vector<Script> scripts;
  std::istringstream list(ags.game_file("ScriptModules.lst") + "GlobalScript.o");
  for (std::string name; std::getline(list, name);) {
    scripts.push_back(open(name));
    layout_ += fmt::format("{}={} ", name, scripts.back().globaldata.size());
  }
  scripts.push_back(open(ags.options.is_ags4 ? "DialogScripts.o" : "__DialogScripts.o"));
  engine_.link({variables_of_ags()}).check();
  modules_ = *engine_.link(std::move(scripts));
  dialogs_ = modules_.back();
  modules_.pop_back();
}

Script MockStubs::open(const std::string& name) {
  Script script = *read_object(ags_.game_file(name), name);
  script.name = name;
  for (const std::string& import : script.imports) {
    if (ags_.offered.contains(std::string(SymbolName(import).bare)) && bound_.insert(import).second)
      bind(import);
    if (SymbolName(import).bare == "RunAGSGame") bind(import);
  }
  return script;
}

void MockStubs::bind(const std::string& import) {
  const std::string name(SymbolName(import).bare);
  raw::Signature signature{
      gives_object(name) ? raw::ScriptType{raw::ScriptType::Kind::Anything} : kStubInt,
      std::vector(SymbolName(import).arity()->parameters, kStubInt)};
  raw::bind_import(
      engine_, import,
      engine_.context().make_function(std::move(signature),
                                      [this, name](raw::Word, std::span<const raw::Word> words) {
                                        return call_plugin(name, words);
                                      }));
}

raw::Word MockStubs::call_plugin(const std::string& name, std::span<const raw::Word> words) {
  using Word = std::intptr_t;
  if (name == "RunAGSGame") {
    ags_.say(fmt::format("run {} {} {}", engine_.context().text_at(words[0]), words[1],
                         static_cast<std::int32_t>(words[2])));
    return 0;
  }
  std::array<Word, 6> values{};
  for (std::size_t i = 0; i < words.size(); ++i) {
    const raw::Word index = words[i] - kFirstObjectWord;
    values.at(i) = index < passed_objects_.size() ? reinterpret_cast<Word>(passed_objects_[index])
                                                  : static_cast<std::int32_t>(words[i]);
  }
  if (name == bundle::kEnter || name == bundle::kResetRoom)
    values[0] = reinterpret_cast<Word>(engine_.context().text_at(words[0]).data());
  if (name == bundle::kResume) take_fields_back();

  const auto [a, b, c, d, e, f] = values;
  void* const function = ags_.offered.at(name);
  if (gives_object(name)) {
    void* object = reinterpret_cast<void* (*)()>(function)();
    if (ags_.pool.at(object).type != "Character") ags_.quit("the stub has got no character");
    return lend_fields(*static_cast<MockCharacter*>(object));
  }
  const Word result =
      reinterpret_cast<Word (*)(Word, Word, Word, Word, Word, Word)>(function)(a, b, c, d, e, f);
  // With any upper bit set it counts as a pointer, whose value as a number is 0.
  const std::uint64_t bits = static_cast<std::uintptr_t>(result);
  return bits > UINT32_MAX ? 0 : static_cast<raw::Word>(bits);
}

raw::Word MockStubs::lend_fields(MockCharacter& character) {
  lender_ = &character;
  lent_fields_.emplace(new_struct(engine_, "", sizeof(CharacterFields)));
  std::memcpy(engine_.context().memory_at(*lent_fields_), &character.fields(),
              sizeof(CharacterFields));
  return *lent_fields_;
}

void MockStubs::take_fields_back() {
  if (lender_ == nullptr) return;
  CharacterFields& fields = std::exchange(lender_, nullptr)->fields();
  const auto inventory = fields.inventory;
  std::memcpy(&fields, engine_.context().memory_at(*lent_fields_), sizeof fields);
  if (fields.inventory != inventory) ags_.say("the inventory is redrawn");
  lent_fields_.reset();
}

void MockStubs::load_room(int number, int data) {
  Script script = open(fmt::format("room{}.o", number));
  if (script.globaldata.size() != sizeof data) ags_.quit("the room's data has another size");
  std::memcpy(script.globaldata.data(), &data, sizeof data);
  script.exports.emplace_back("data");
  script.export_addr.push_back(export_address(ExportKind::Data, 0));
  room_ = engine_.link({std::move(script)}, Scope())->front();
}

void MockStubs::unload_room() {
  if (room_) engine_.unlink({*std::exchange(room_, std::nullopt)}).check();
}

int MockStubs::room_data() { return engine_.find_variable<int>(*room_, "data")->get(); }

int MockStubs::call(ModuleId module, const std::string& function,
                    std::span<const MockArgument> arguments) {
  if (!engine_.has_function(module, function)) return 0;
  std::vector<raw::Word> words;
  const std::size_t outer_objects = passed_objects_.size();
  for (const MockArgument& argument : arguments) {
    words.push_back(argument.object == nullptr
                        ? static_cast<raw::Word>(argument.number)
                        : kFirstObjectWord + static_cast<raw::Word>(passed_objects_.size()));
    if (argument.object != nullptr) passed_objects_.push_back(argument.object);
  }
  const raw::Function found = *raw::Function::find(engine_, module, function,
                                                   {kStubInt, std::vector(words.size(), kStubInt)});
  const raw::Word result = found(words)->word;
  passed_objects_.resize(outer_objects);
  return static_cast<int>(result);
}

}  // namespace ccs::test
