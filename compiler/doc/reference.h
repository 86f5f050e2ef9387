// A module's reference: what it declares, with its `///` comments. It is read before the
// preprocessor, so it needs no API header, and has the declarations of every #ifdef.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/source_text.h"

namespace ccs::doc {

// All text is the author's, and not yet escaped.
struct Topic {
  std::string name;
  std::string declaration{};
  std::string comment{};             // Its lines, without their slashes.
  std::vector<std::string> notes{};  // Sentences of ours, with `code` in backticks.
  std::vector<Topic> values{};       // Of an enum.
  std::vector<Topic> members{};      // Of a struct, or of a group such as "Functions".
};

struct Reference {
  ScriptModuleInfo info;
  std::string introduction{};
  std::vector<Topic> sections{};
};

// Lists what the header declares, or without a header (an empty path) what the script defines. A
// function that has no comment in the header gets that of its definition. Fails as
// format::format_text() does.
Result<Reference> read_reference(const ScriptModule& module);

std::string to_markdown(std::span<const Reference> modules);
// The paragraphs of one comment, whose lines are without their slashes.
std::string comment_as_markdown(std::string_view comment);
// One page, which loads nothing else and has no script.
std::string to_html(std::span<const Reference> modules);

}  // namespace ccs::doc
