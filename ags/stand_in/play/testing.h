// What a test sees besides the game: `Play`, the assertions about the game, the names of all rooms,
// and an API in which nothing is read-only.
#pragma once

#include "ags/stand_in/play/session.h"

namespace ccs::stand_in {

// In case a game has a `Play` or an `Assert` of its own, they also have a name that starts so.
inline constexpr std::string_view kSecondNamePrefix = "Ccs";
inline std::string second_name(std::string_view name) {
  return std::string(kSecondNamePrefix).append(name);
}

// Without that prefix, and without what tells overloads apart.
std::string name_in_model(std::string_view import);
void model_testing(Model& model);

// The members of `Play`, and those that `Assert` gains, one a line.
std::string play_members();
std::string_view assert_members();
// Leaves out the members whose types the headers lack, and everything if the name is taken.
void add_struct(Compiler& compiler, std::string_view name, std::string_view members);
// Leaves out those that are taken.
void add_room_names(Compiler& compiler, const Program& program);

// In it, every attribute and field can be set, and `new` makes built-in types.
SourceFile open_api_header(SourceFile header, bool allows_new = true);
// With all the game's headers. A console shows a type that `new` makes by its fields, not its name.
Compiler compiler_for_tests(const Program& program, bool allows_new = true);

// Takes the steps that script asks for through `Play`.
class ScriptPlayer final : public Player {
 public:
  // `more` calls start(), or returns false if there is nothing more to run.
  explicit ScriptPlayer(std::function<bool(ScriptPlayer&)> more) : more_(std::move(more)) {}

  // Runs a function up to its first step.
  Result<void> start(Engine& engine, ModuleId module, std::string_view function);
  // Gives up the function, after an error of the game.
  void abandon(Session& session);
  std::optional<Step> next_step(Session& session) override;

 private:
  std::function<bool(ScriptPlayer&)> more_;
  TaskId task_ = TaskId::None;
  bool is_done_ = false;
};

}  // namespace ccs::stand_in
