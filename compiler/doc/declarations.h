// Finds the declarations of one file, and their comments.
#pragma once

#include <string>
#include <vector>

#include "compiler/doc/reference.h"

namespace ccs::doc {

enum class Kind { Struct, Function, Variable, Delegate, Enum, Macro };

struct Declaration {
  Kind kind;
  std::string owner;  // The struct that it is a member of, or extends.
  Topic topic;
};

struct Declarations {
  std::string introduction;
  std::vector<Declaration> list;  // In order, but for those that the author has hidden.
  Diagnostics warnings;
};

// Throws Error if the file's brackets or directives do not pair up.
Declarations find_declarations(const SourceFile& file);

}  // namespace ccs::doc
