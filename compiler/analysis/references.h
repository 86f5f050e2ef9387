// Finds all the places in a game that mean one thing. Each script has symbols of its own, so those
// are matched by where they were first declared, and imports by name, as the linker does.
#pragma once

#include <vector>

#include "compiler/analysis/checked_file.h"

namespace ccs::analysis {

struct Mention {
  const CheckedFile* file;
  const Occurrence* name;

  Span span() const { return file->span_of(name->range); }
};

std::vector<Mention> find_mentions(Files files, const Occurrence& target);

// Its definitions, or else its declarations. Some may lie in text that is no file.
std::vector<Span> find_definitions(Files files, const Occurrence& target);

// The calls between one function and another.
struct Calls {
  Mention function;  // Its definition, or else a declaration or a call.
  std::vector<Span> places;
};
std::vector<Calls> find_callers(Files files, const Occurrence& function);
std::vector<Calls> find_callees(Files files, const Occurrence& function);

// The definition of what is mentioned, or else a declaration, or else the mention itself.
Mention defining_mention(Files files, Mention mention);

}  // namespace ccs::analysis
