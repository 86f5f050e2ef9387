#include "compiler/syntax/parser.h"

#include "compiler/syntax/braces.h"
#include "compiler/syntax/grammar.h"
#include "compiler/syntax/portable_tokens.h"
#include "compiler/syntax/token_reader.h"
#include "compiler/syntax/tree_builder.h"

namespace ccs::compiler {

List<syntax::Definition> parse(std::vector<Token> tokens, const Source& source, Names& names,
                               Arena& arena, Reporter& reporter) {
  if (NameIndex* index = reporter.index()) {
    index->tokens.reserve(tokens.size());
    for (const Token& token : tokens) index->tokens.push_back({token.kind, token.range});
  }
  balance_braces(tokens, source, reporter);
  TokenReader reader(tokens, source, names, reporter);
  TreeBuilder builder(tokens, arena, reporter);
  if (ccs_script_parse(reader, builder) != 0) return {};
  if (reporter.wants(Problem::NotInAgs)) check_portable_tokens(tokens, source, reporter);
  return builder.definitions();
}

}  // namespace ccs::compiler
