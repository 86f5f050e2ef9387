// Sorts a module's declarations into the sections of its reference.
#include "compiler/doc/reference.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "compiler/doc/declarations.h"
#include "support/diagnostics.h"

namespace ccs::doc {
namespace {

constexpr auto kGroups = std::to_array<std::pair<Kind, std::string_view>>({
    {Kind::Function, "Functions"},
    {Kind::Variable, "Variables"},
    {Kind::Delegate, "Delegates"},
    {Kind::Enum, "Enums"},
    {Kind::Macro, "Macros"},
});

std::string full_name(const Declaration& declaration) {
  const std::string& name = declaration.topic.name;
  return declaration.owner.empty() ? name : declaration.owner + '.' + name;
}

void borrow_comments(Declarations& header, Declarations script) {
  std::map<std::string, std::string> comments;
  for (Declaration& definition : script.list) {
    if (definition.topic.comment.empty()) continue;
    comments.emplace(full_name(definition), std::move(definition.topic.comment));
  }
  for (Declaration& declaration : header.list) {
    if (!declaration.topic.comment.empty()) continue;
    if (auto found = comments.extract(full_name(declaration))) {
      declaration.topic.comment = std::move(found.mapped());
    }
  }
  if (header.introduction.empty()) header.introduction = std::move(script.introduction);
  append(header.warnings, script.warnings);
}

// A script's variables and macros are its own business, unless their author says otherwise.
void drop_private(Declarations& script) {
  std::erase_if(script.list, [](const Declaration& declaration) {
    return (declaration.kind == Kind::Variable || declaration.kind == Kind::Macro) &&
           declaration.owner.empty() && declaration.topic.comment.empty();
  });
}

// The module's structs, then the types that it extends, and then the groups.
std::vector<Topic> into_sections(std::vector<Declaration> list) {
  std::vector<Topic> sections;
  std::map<std::string, std::size_t> types;
  for (Declaration& declaration : list) {
    if (declaration.kind != Kind::Struct) continue;
    if (types.emplace(declaration.topic.name, sections.size()).second) {
      sections.push_back(std::move(declaration.topic));
    }
  }
  for (Declaration& declaration : list) {
    if (declaration.owner.empty()) continue;
    const auto [type, is_new] = types.emplace(declaration.owner, sections.size());
    if (is_new) sections.push_back({declaration.owner + " extenders"});
    Topic& section = sections[type->second];
    declaration.topic.name = full_name(declaration);
    std::erase_if(declaration.topic.notes, [&](const std::string& note) {
      return std::ranges::count(section.notes, note) > 0;
    });
    section.members.push_back(std::move(declaration.topic));
  }
  for (const auto& [kind, heading] : kGroups) {
    Topic group{std::string(heading)};
    for (Declaration& declaration : list) {
      if (declaration.kind != kind || !declaration.owner.empty()) continue;
      group.members.push_back(std::move(declaration.topic));
    }
    if (!group.members.empty()) sections.push_back(std::move(group));
  }
  return sections;
}

// A script has a struct's functions twice: where they are declared, and where they are defined.
void merge_definitions(Declarations& script) {
  std::map<std::string, Topic*> first;
  for (Declaration& declaration : script.list) {
    if (declaration.kind != Kind::Function) continue;
    const auto [known, is_new] = first.emplace(full_name(declaration), &declaration.topic);
    if (is_new) continue;
    if (known->second->comment.empty()) known->second->comment = declaration.topic.comment;
    declaration.topic.name.clear();
  }
  std::erase_if(script.list, [](const Declaration& each) { return each.topic.name.empty(); });
}

}  // namespace

Result<Reference> read_reference(const ScriptModule& module) {
  return as_result([&]() -> Result<Reference> {
    Declarations found = find_declarations(module.script);
    if (module.header.path.empty()) {
      drop_private(found);
      merge_definitions(found);
    } else {
      Declarations script = std::exchange(found, find_declarations(module.header));
      borrow_comments(found, std::move(script));
    }
    return {{module.info, std::move(found.introduction), into_sections(std::move(found.list))},
            std::move(found.warnings)};
  });
}

}  // namespace ccs::doc
