#include "tools/ccs/inspect/object_json.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "support/json.h"
#include "support/name_notes.h"

namespace ccs::tools {
namespace {

class TypeSpeller {
 public:
  explicit TypeSpeller(const Script& script) {
    if (!script.rtti) return;
    for (const Rtti::Type& type : script.rtti->types) {
      std::string name(script.rtti->names.at(type.name));
      const bool is_pointer =
          (type.flags & (Rtti::Type::kManaged | Rtti::Type::kArray)) == Rtti::Type::kManaged;
      if (is_pointer && name != "String") name += '*';
      names_.emplace(type.id, std::move(name));
    }
  }

  std::string operator()(std::uint32_t id, std::uint32_t flags, std::uint32_t count = 0) const {
    const auto found = names_.find(id);
    if (found == names_.end()) return "?";
    const std::string& name = found->second;
    if ((flags & Rtti::Field::kArray) == 0) return name;
    return (flags & Rtti::Field::kPointer) != 0 ? name + "[]" : fmt::format("{}[{}]", name, count);
  }

 private:
  std::map<std::uint32_t, std::string> names_;
};

template <typename Record>
std::span<const Record> part_of(const std::vector<Record>& all, std::size_t first,
                                std::size_t count) {
  const auto rest = std::span(all).subspan(std::min(first, all.size()));
  return rest.first(std::min(count, rest.size()));
}

Json describe_structs(const TypeSpeller& spell_type, const Rtti& rtti) {
  Json structs = Json::array();
  for (const Rtti::Type& type : rtti.types) {
    if (type.field_count == 0) continue;
    Json fields = Json::array();
    for (const Rtti::Field& field : part_of(rtti.fields, type.first_field, type.field_count)) {
      fields.push_back(
          {{"name", rtti.names.at(field.name)},
           {"type", spell_type(notes::declared_type_id(rtti.names, field.name, field.type_id),
                               field.flags, field.element_count)},
           {"offset", field.offset}});
    }
    structs.push_back(
        {{"name", rtti.names.at(type.name)}, {"size", type.size}, {"fields", std::move(fields)}});
  }
  return structs;
}

void describe_names(const TypeSpeller& spell_type, const ScriptToc& toc, Json& all) {
  for (const ScriptToc::Variable& global : toc.globals) {
    if ((global.flags & ScriptToc::Variable::kImported) != 0) continue;
    all["globals"].push_back(
        {{"name", toc.names.at(global.name)},
         {"type", spell_type(notes::declared_type_id(toc.names, global.name, global.type_id),
                             global.field_flags, global.element_count)},
         {"offset", global.offset}});
  }
  for (const ScriptToc::Function& function : toc.functions) {
    if ((function.flags & ScriptToc::Function::kImported) != 0) continue;
    Json parameters = Json::array();
    for (const auto& parameter :
         part_of(toc.parameters, function.first_parameter, function.parameter_count)) {
      parameters.push_back({{"name", toc.names.at(parameter.name)},
                            {"type", spell_type(notes::declared_type_id(toc.names, parameter.name,
                                                                        parameter.type_id),
                                                parameter.flags)}});
    }
    all["functions"].push_back(
        {{"name", toc.names.at(function.name)},
         {"type",
          spell_type(notes::declared_type_id(toc.names, function.name, function.return_type_id),
                     function.return_field_flags)},
         {"parameters", std::move(parameters)}});
  }
}

}  // namespace

Json describe_object(const Script& script, std::size_t size) {
  Json all = {{"kind", "object"},
              {"version", script.version},
              {"size", size},
              {"code_words", script.code.size()},
              {"global_bytes", script.globaldata.size()},
              {"literal_bytes", script.strings.size()},
              {"has_names", script.rtti && script.sctoc}};
  for (const char* list : {"sections", "imports", "exports", "globals", "functions", "structs"})
    all[list] = Json::array();
  for (const Section& section : script.sections) all["sections"].push_back(section.name);
  for (const std::string& name : script.imports)
    if (!name.empty()) all["imports"].push_back(name);
  all["exports"] = script.exports;
  const TypeSpeller spell_type(script);
  if (script.sctoc) describe_names(spell_type, *script.sctoc, all);
  if (script.rtti) all["structs"] = describe_structs(spell_type, *script.rtti);
  return all;
}

}  // namespace ccs::tools
