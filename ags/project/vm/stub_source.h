// The text of the stubs, which AGS's own VM runs. ags/bundle/stub_protocol.h has the protocol.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace ccs::project {

struct StubFunction {
  std::string script;              // The first word of its key.
  std::vector<std::string> types;  // Of its parameters, as words of a signature.
};

struct Stub {
  std::map<std::string, StubFunction> functions{};  // By name.
  std::string room{};                               // The key of a room's script.
  bool serves = false;                              // It carries out the requests of all stubs.
  bool serves_system = false;                       // Only AGS 3 has that variable.
  std::string package_to_run{};  // The game's own file, if its scripts may call RunAGSGame.
};

// For AGS 3's dialect without any header. AGS 4's engine runs such an object too.
std::string source_of(const Stub& stub);

}  // namespace ccs::project
