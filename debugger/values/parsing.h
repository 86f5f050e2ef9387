// The compiler's own parser, for what a user types and for the library's declarations. The checker
// is of no use here: it needs a script's headers, and a running program has only its debug data.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/syntax/tree.h"

namespace ccs::debugger {

namespace syntax = compiler::syntax;

struct ParsedFile;

class ParsedExpression {
 public:
  // It bounds the depth of the tree.
  static constexpr std::size_t kLongest = 2000;

  // Refuses all but one expression or assignment.
  ParsedExpression(std::string_view text, Dialect dialect);

  const syntax::Expression& tree() const { return *tree_; }

 private:
  std::shared_ptr<const ParsedFile> file_;
  const syntax::Expression* tree_ = nullptr;
};

// What the runtime does not know of the library's functions: their types and default arguments.
class LibraryDeclarations {
 public:
  struct Declaration {
    const syntax::TypeName* result;
    const compiler::List<syntax::Parameter>* parameters;
  };

  LibraryDeclarations();

  // For a name such as "String::StartsWith" or "String::get_Length". Null if there is none.
  const Declaration* find(std::string_view name) const;

 private:
  void add(const std::string& prefix, const syntax::Declaration& declaration);

  std::shared_ptr<const ParsedFile> file_;
  std::map<std::string, Declaration, std::less<>> declarations_;
};

}  // namespace ccs::debugger
