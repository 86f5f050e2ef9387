// Works out a rename within scripts and headers. It would rather refuse than change what a game
// does.
#pragma once

#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/analysis/references.h"

namespace ccs::analysis {

// what() says why, to the author.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Renaming {
  std::vector<Mention> mentions;
  std::set<Span> spans;     // Each has the old name.
  std::set<Span> doubtful;  // In inactive lines or unused macros, where it may mean something else.
};

// Throws a Refusal if no new name would do.
void require_renameable(Mention target);

// An attribute takes its accessors along, and a struct its constructor. Throws a Refusal.
Renaming plan_rename(Files files, Mention target, std::string_view new_name);

// "file.asc:12", for messages.
std::string describe(const Span& span);

}  // namespace ccs::analysis
