#include "ags/project/engine_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "ags/project/source_tokens.h"
#include "support/ascii.h"

namespace ccs::project {
namespace {

std::vector<std::string_view> split_tokens(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (auto token = take_token(text); !token.empty(); token = take_token(text))
    tokens.push_back(token);
  return tokens;
}

std::string member(std::string_view type, std::string_view name) {
  return type.empty() ? std::string(name) : fmt::format("{}::{}", type, name);
}

}  // namespace

void EngineNames::add_header(std::string_view text) {
  const std::vector<std::string_view> tokens = split_tokens(text);
  const auto at = [&](std::size_t i) { return i < tokens.size() ? tokens[i] : std::string_view(); };

  std::string_view type;  // The struct that the tokens are in.
  bool in_parameters = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view token = tokens[i];
    if (token == "struct" && at(i + 2) != ";") type = at(i + 1);
    if (token == "}") type = {};
    if (token == "(" || token == ")") in_parameters = token == "(";
    if (in_parameters || !ascii::is_word(token[0])) continue;
    const bool is_extender = at(i + 1) == "(" && (at(i + 2) == "this" || at(i + 2) == "static");
    words_.insert(member(is_extender ? at(i + 3) : type, token));
  }
}

bool EngineNames::has(std::string_view import) const {
  if (import.starts_with("__Builtin_") || words_.contains(std::string(import))) return true;
  for (const std::string_view accessor : {"::get_", "::set_", "::geti_", "::seti_"}) {
    if (const std::size_t at = import.find(accessor); at != std::string_view::npos) {
      return words_.contains(member(import.substr(0, at), import.substr(at + accessor.size())));
    }
  }
  return false;
}

// The word that names a struct already counts as part of it.
bool EngineNames::has_struct(std::string_view name) const {
  return words_.contains(member(name, name));
}

bool declares_structs_without_module(std::string_view text) {
  const std::vector<std::string_view> tokens = split_tokens(text);
  const auto names_module = [](std::string_view a, std::string_view b) {
    return a == "#" && b == "module";
  };
  return std::ranges::count(tokens, "struct") > 0 &&
         std::ranges::adjacent_find(tokens, names_module) == tokens.end();
}

}  // namespace ccs::project
