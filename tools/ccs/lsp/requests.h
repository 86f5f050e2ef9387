// The requests about code. Each takes its parameters and gives its result, or throws a
// RequestError, a Refusal, or one of Json's exceptions for parameters of the wrong shape.
#pragma once

#include <optional>
#include <string>

#include "tools/ccs/lsp/session.h"

namespace ccs::lsp {

// In writing.cpp.
Json answer_completion(Session& session, const Json& params);
Json answer_signature_help(Session& session, const Json& params);
Json answer_hover(Session& session, const Json& params);

// In navigation.cpp.
Json answer_definition(Session& session, const Json& params);
Json answer_declaration(Session& session, const Json& params);
Json answer_references(Session& session, const Json& params);
Json answer_highlights(Session& session, const Json& params);
Json answer_document_symbols(Session& session, const Json& params);
Json answer_workspace_symbols(Session& session, const Json& params);
Json answer_call_item(Session& session, const Json& params);
Json answer_incoming_calls(Session& session, const Json& params);
Json answer_outgoing_calls(Session& session, const Json& params);

// In display.cpp.
Json semantic_token_legend();
Json answer_semantic_tokens(Session& session, const Json& params);
Json answer_inlay_hints(Session& session, const Json& params);
Json answer_folding(Session& session, const Json& params);

// In editing.cpp.
Json answer_prepare_rename(Session& session, const Json& params);
Json answer_rename(Session& session, const Json& params);
Json answer_code_actions(Session& session, const Json& params);
Json answer_formatting(Session& session, const Json& params);

// What they share, in requests.cpp.

struct Target {
  Subject subject;
  Position position;
  const CheckedFile& file;
  std::uint32_t offset;
  const analysis::Occurrence* name;  // Null if there is none at the position.

  Workspace& workspace() const { return subject.workspace; }
};

std::optional<Subject> subject_of(Session& session, const Json& params);
// For the document and position of most requests.
std::optional<Target> target_of(Session& session, const Json& params);
std::optional<Target> target_at(Session& session, const std::string& uri, const Json& position);

// The protocol's numbers for a kind of name.
int completion_kind(const Session& session, analysis::NameKind kind);
int symbol_kind(const Session& session, analysis::NameKind kind);

}  // namespace ccs::lsp
