// The functions of all of a game's objects, linked as AGS's engine would link them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ags/project/build_plan.h"
#include "ccscript/script.h"

namespace ccs::project {

struct Module;

struct Function {
  const Module* module;
  std::string_view name;  // "f" or "T::f".
  std::uint32_t parameters;
  std::uint32_t begin;
  std::uint32_t end = 0;
  std::uint32_t line = 0;                  // That of its name.
  std::vector<const Function*> callers{};  // Not itself.
  std::vector<std::uint32_t> imports{};    // Those that it uses, and that no script defines.
};

// One unit of the plan, and its object.
struct Module {
  bool is(UnitKind kind) const { return unit->kind == kind; }
  const SourceFile& source() const { return unit->script.file; }
  // Whether the object has all that the author wrote.
  bool is_whole() const { return script != nullptr && !unit->script.is_missing; }
  // These give null if there is none.
  const Function* find(std::string_view name) const;
  const Function* function_at(std::uint32_t position) const;

  const Unit* unit;
  const Script* script;               // Null if it failed.
  std::vector<Function> functions{};  // In the order of the code.
  std::unordered_map<std::string_view, const Function*> by_name{};
  std::vector<FixupType> fixups{};  // For each word of the code.

  // What a script defines for an import. Both are null for the API, and `function` for a variable.
  struct Definition {
    const Module* module = nullptr;
    const Function* function = nullptr;
  };
  std::vector<Definition> definitions{};  // For each import.
};

class GameCode {
 public:
  GameCode(const Game& game, const BuildPlan& plan, std::span<const std::optional<Script>> scripts);
  GameCode(const GameCode&) = delete;
  GameCode& operator=(const GameCode&) = delete;

  const Game& game() const { return game_; }
  const BuildPlan& plan() const { return plan_; }
  const std::vector<Module>& modules() const { return modules_; }
  // That of the API header, as in 362 for AGS 3.6.2.
  int ags_version() const { return ags_version_; }
  // Whether no script has failed or is missing. A room's missing script counts as empty.
  bool is_whole() const { return is_whole_; }
  // The values of eBlock and eNoBlock in the API header.
  std::int32_t block() const { return block_; }
  std::int32_t no_block() const { return no_block_; }

  // By the name that an element's `script` has. Null if the project has no such script.
  const Module* script_called(std::string_view file) const;
  // Whether any script uses this import, whose name has no number of parameters.
  bool uses(std::string_view name) const { return imported_.contains(name); }
  // Whether one uses it with another number of parameters than its definition has.
  bool is_unmatched(std::string_view name) const { return unmatched_.contains(name); }
  // Null if no module exports the name.
  const Module* exporter_of(std::string_view name) const;

  // These underline `name`, or the part of it that a script spells, if the line has it.
  Place place_in(const SourceFile& file, std::uint32_t line, std::string_view name) const;
  Place place_in(const Module& module, std::uint32_t position, std::uint32_t line,
                 std::string_view name) const;
  Place place_of(const Function& function) const;

 private:
  void read_blocking_styles(std::string_view header);
  void link();
  static void note_uses(Module& module, std::vector<Module>& modules);

  const Game& game_;
  const BuildPlan& plan_;
  std::vector<Module> modules_;
  int ags_version_ = 0;
  bool is_whole_ = true;
  std::int32_t block_ = 919;
  std::int32_t no_block_ = 920;
  std::unordered_map<std::string_view, Module::Definition> exported_;
  std::unordered_set<std::string_view> unmatched_;
  std::unordered_map<std::string, const Module*> by_file_;
  std::unordered_map<std::string_view, const SourceFile*> headers_;  // By their names in objects.
  std::unordered_set<std::string_view> imported_;
  mutable std::unordered_map<const SourceFile*, std::vector<std::string_view>> lines_;
};

// Whether an element's `script` means the global script.
bool is_global_script(std::string_view file);

// "Character.SpeechView" for "Character::set_SpeechView".
std::string spelling_of(std::string_view name);

}  // namespace ccs::project
