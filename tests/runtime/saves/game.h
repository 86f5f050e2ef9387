// A host for the tests of saves. Scripts can call Ask, which waits, and make Lamps.
#pragma once

#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <vector>

#include "ccscript/saves.h"
#include "tests/harness/test_host.h"

namespace ccs::test {

struct Lamp {
  struct Fields {
    int watts;
  };

  Lamp(std::string name_of_lamp, int& counter) : name(std::move(name_of_lamp)), count(counter) {
    ++count;
  }
  Lamp(const Lamp&) = delete;
  ~Lamp() { --count; }

  std::string serialise() const { return name; }

  std::string name;
  int& count;
  Object tag{};
};

// How scripts are compiled and run.
struct Setting {
  Dialect dialect = Dialect::Ags4;
  EngineKind kind = EngineKind::Interpreter;
  bool has_names = true;
};

class Game : TestHost {
 public:
  explicit Game(Setting setting = {}, EngineOptions options = {});
  // With one script, game.asc.
  explicit Game(const std::string& text, Setting setting = {});
  // Its Lamps count themselves in a member, so they must go first.
  ~Game() { engine_.reset(); }

  std::vector<Script> compile(const std::vector<SourceFile>& files) const;
  void link(const std::vector<SourceFile>& files);

  // These give what is displayed, a line each, and then the id of an error if there is one.

  // Runs the function as a task, in each module that has it.
  std::string run(std::string_view function);
  // Answers each task's Ask with 1, until none is left.
  std::string finish();
  // They go on despite losses, which come first, a line each.
  std::string restore(const std::string& bytes, RestoreOptions options = {});
  std::string reload(const std::vector<SourceFile>& files, RestoreOptions options = {});

  std::string save(const HostState& host = {});

  int lamps = 0;
  std::string& output = output_;
  Engine& engine = *engine_;
  std::vector<ModuleId> modules;
  RestoreReport report;

 private:
  std::string take_report(Result<RestoreReport> result);

  Setting setting_;
  std::vector<std::string> names_;
};

// Runs game_start of the first scripts. Then carries the state over to the second, lets waiting
// tasks finish, and calls `show`. Gives the losses and what was displayed. It does all that by a
// save and by a reload, in these dialects and on each tier, and throws unless they all agree.
std::string carry_over(const std::vector<SourceFile>& before, const std::vector<SourceFile>& after,
                       const RestoreOptions& options = {},
                       const std::vector<Dialect>& dialects = {Dialect::Ags3, Dialect::Ags4});
std::string carry_over(const std::string& before, const std::string& after,
                       const RestoreOptions& options = {});
std::string carry_over_in_ags4(const std::string& before, const std::string& after,
                               const RestoreOptions& options = {});

}  // namespace ccs::test
