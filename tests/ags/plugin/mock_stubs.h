// Runs the real stubs for the mock of AGS's engine, as AGS's own VM would.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "ccscript/engine.h"

namespace ccs::test {

class MockAgs;
struct MockCharacter;

// A number, or a managed object.
struct MockArgument {
  MockArgument(int value) : number(value) {}
  MockArgument(void* value) : object(value) {}

  int number = 0;
  void* object = nullptr;
};

class MockStubs {
 public:
  // Links all but the rooms.
  explicit MockStubs(MockAgs& ags);

  // In the order of their calls. The global script's is the last.
  const std::vector<ModuleId>& modules() const { return modules_; }
  ModuleId dialogs() const { return dialogs_; }
  std::optional<ModuleId> room() const { return room_; }
  // What a save must agree with: the name of each module, and the size of its data.
  const std::string& layout() const { return layout_; }

  // A room's stub has one word of data.
  void load_room(int number, int data);
  void unload_room();
  int room_data();

  // 0 if the stub lacks the function.
  int call(ModuleId module, const std::string& function, std::span<const MockArgument> arguments);

  // The first field of `game`, which only scripts can reach by its offset.
  Variable<int> score() { return *engine_.find_variable<int>("game"); }

 private:
  Script open(const std::string& name);
  void bind(const std::string& import);
  raw::Word call_plugin(const std::string& name, std::span<const raw::Word> words);
  raw::Word lend_fields(MockCharacter& character);
  void take_fields_back();

  MockAgs& ags_;
  Engine engine_;
  std::set<std::string> bound_;
  std::vector<ModuleId> modules_;
  ModuleId dialogs_{};
  std::optional<ModuleId> room_;
  std::string layout_;
  std::vector<void*> passed_objects_;  // Our words are too small for pointers.
  MockCharacter* lender_ = nullptr;
  std::optional<raw::Rooted> lent_fields_;
};

}  // namespace ccs::test
