// The token at which parsing fails is often not the mistake. This looks around it for the usual
// ones: a misspelt keyword, a macro that is written as in another language, a stray statement.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/base/reporter.h"
#include "compiler/syntax/token.h"

namespace ccs::compiler {

// Each `position` is that of the unexpected token.
class LikelyCauses {
 public:
  LikelyCauses(std::span<const Token> tokens, const Source& source, const Names& names)
      : tokens_(tokens), source_(source), names_(names) {}

  // As the parser saw it, which is after macros are expanded.
  std::string describe_token(std::uint32_t position) const;

  // Each of these adds its notes, and says whether it had any.
  bool blame_macro(const Report& report, std::uint32_t position) const;
  bool blame_keyword(const Report& report, std::uint32_t position, Reporter& reporter);

  // Whether what should be a declaration looks like a statement.
  bool is_statement(std::uint32_t position) const;

 private:
  const Identifier* macro_of(const Token& token) const;
  std::uint32_t statement_start(std::uint32_t position) const;

  std::span<const Token> tokens_;
  const Source& source_;
  const Names& names_;
  std::vector<std::string_view> keywords_;  // Collected when first needed.
};

}  // namespace ccs::compiler
