// The requests that help with writing code.
#include <fmt/core.h>

#include "compiler/analysis/calls.h"
#include "compiler/doc/reference.h"
#include "tools/ccs/lsp/requests.h"

namespace ccs::lsp {
namespace {

Json markup(const char* kind, std::string value) {
  Json json;
  json["kind"] = kind;
  json["value"] = std::move(value);
  return json;
}

Json documentation_json(const std::string& comment, bool is_markdown) {
  return is_markdown ? markup("markdown", doc::comment_as_markdown(comment)) : Json(comment);
}

// A header's import often has no comment where the definition has one. Hovering must not wait for
// the whole game, so only the scripts that are checked are searched.
std::string comment_of(Workspace& workspace, const analysis::Occurrence& name) {
  std::string comment = analysis::documentation_of(name);
  if (!comment.empty() || name.symbol == nullptr || !name.symbol->has(compiler::kAnyImport) ||
      name.symbol->is_api()) {
    return comment;
  }
  for (const analysis::Mention& mention : analysis::find_mentions(workspace.ready_files(), name)) {
    if (comment.empty() && mention.name->declares())
      comment = analysis::documentation_of(*mention.name);
  }
  return comment;
}

std::string body_after(const std::string& head, bool is_snippet) {
  return is_snippet ? head + "\n{\n\t$0\n}" : head;
}

}  // namespace

Json answer_completion(Session& session, const Json& params) {
  const std::optional<Target> target = target_of(session, params);
  if (!target) return nullptr;
  // A ':' that ends a `case` is no wish for names.
  if (field(params, "/context/triggerCharacter") == ":" &&
      !target->file.text().substr(0, target->offset).ends_with("::")) {
    return nullptr;
  }
  const analysis::Completions found = analysis::complete(
      target->file, target->offset, target->workspace().handlers_of(target->subject.path));

  const std::string capability = "/textDocument/completion/completionItem/";
  const bool has_snippets = session.can(capability + "snippetSupport");
  const bool has_markdown = session.lists(capability + "documentationFormat", "markdown");
  const bool has_tags = session.lists(capability + "tagSupport/valueSet", 1);
  Json items = Json::array();
  for (const analysis::Completion& each : found.items) {
    Json item = Json::object();
    item["label"] = each.label;
    item["kind"] = completion_kind(session, each.kind);
    item["sortText"] = fmt::format("{:04}", items.size());
    if (!each.detail.empty()) item["detail"] = each.detail;
    if (!each.documentation.empty())
      item["documentation"] = documentation_json(each.documentation, has_markdown);
    if (each.is_deprecated && has_tags) item["tags"] = Json::array({1});
    if (!each.head.empty()) {
      const Position end = target->position;
      const Span typed{target->subject.path, {end.line, end.column - found.typed}, end};
      item["textEdit"] = {{"range", session.range_of(target->workspace(), typed)},
                          {"newText", body_after(each.head, has_snippets)}};
      if (has_snippets) item["insertTextFormat"] = 2;
    }
    items.push_back(std::move(item));
  }
  Json list;
  list["isIncomplete"] = found.is_partial;
  list["items"] = std::move(items);
  return list;
}

Json answer_signature_help(Session& session, const Json& params) {
  const std::optional<Target> target = target_of(session, params);
  const auto call = target ? analysis::call_at(target->file, target->offset) : std::nullopt;
  if (!call) return nullptr;
  const std::string capability = "/textDocument/signatureHelp/signatureInformation/";
  const bool has_offsets = session.can(capability + "parameterInformation/labelOffsetSupport");
  Json signatures = Json::array();
  for (const compiler::Function* function = call->function; function != nullptr;
       function = function->earlier_variant) {
    const auto [label, parts] = analysis::signature_of(*function);
    const Text text(label);
    Json parameters = Json::array();
    for (const auto [begin, end] : parts) {
      const Json offsets = {text.column_in(Units::Utf16, {0, begin}),
                            text.column_in(Units::Utf16, {0, end})};
      parameters.push_back(
          {{"label", has_offsets ? offsets : Json(label.substr(begin, end - begin))}});
    }
    Json signature = {{"label", label}, {"parameters", parameters}};
    const std::string comment = comment_of(target->workspace(), analysis::occurrence_of(*function));
    if (!comment.empty()) {
      signature["documentation"] = documentation_json(
          comment, session.lists(capability + "documentationFormat", "markdown"));
    }
    signatures.insert(signatures.begin(), std::move(signature));
  }
  return {{"signatures", signatures}, {"activeSignature", 0}, {"activeParameter", call->parameter}};
}

Json answer_hover(Session& session, const Json& params) {
  const std::optional<Target> target = target_of(session, params);
  if (!target || target->name == nullptr) return nullptr;
  const analysis::Occurrence& name = *target->name;
  const std::string declaration = analysis::declaration_of(name);
  std::string comment = comment_of(target->workspace(), name);
  if (const std::string advice = analysis::deprecation_of(target->file, name); !advice.empty()) {
    comment += fmt::format("{}It is deprecated; {}.", comment.empty() ? "" : "\n\n", advice);
  }
  const bool is_markdown = session.lists("/textDocument/hover/contentFormat", "markdown");
  // A declaration is one line, so it cannot close its fence.
  std::string text = is_markdown ? fmt::format("```ags\n{}\n```", declaration) : declaration;
  if (!comment.empty())
    text += "\n\n" + (is_markdown ? doc::comment_as_markdown(comment) : comment);
  Json hover = {{"contents", markup(is_markdown ? "markdown" : "plaintext", text)}};
  if (const auto span = target->workspace().locate(target->file.span_of(name.range))) {
    hover["range"] = session.range_of(target->workspace(), *span);
  }
  return hover;
}

}  // namespace ccs::lsp
