// Writes the script header of a host's bindings.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/declarations.h"

namespace ccs {
namespace {

using detail::ScriptType;
using Kind = ScriptType::Kind;

class HeaderWriter {
 public:
  explicit HeaderWriter(const Declarations& declarations) : declarations_(declarations) {}

  std::string write() && {
    out_ =
        "// Generated from the host's bindings.\n\n#ifdef SCRIPT_EXT_AGS4\n#module ags\n#endif\n";
    for (const EnumDeclaration& declaration : declarations_.enums) write_enum(declaration);
    out_ += '\n';
    for (const TypeDeclaration& type : declarations_.types) {
      out_ += fmt::format("builtin managed struct {};\n", type.name);
    }
    for (const TypeDeclaration& type : declarations_.types) write_type(type);
    out_ += '\n';
    for (const FunctionDeclaration& function : declarations_.functions) {
      write_function(function, "import ");
    }
    for (const VariableDeclaration& variable : declarations_.variables) write_variable(variable);
    return std::move(out_);
  }

 private:
  // Without the brackets of an array, whose place depends on what is declared.
  std::string name_of(ScriptType type) const {
    switch (type.kind) {
      case Kind::Void: return "void";
      case Kind::Bool: return "bool";
      case Kind::Char: return "char";
      case Kind::Short: return "short";
      case Kind::Int: return "int";
      case Kind::Float: return "float";
      case Kind::Text:
      case Kind::String: return "String";
      case Kind::Entity: return declarations_.type(type.key).name + '*';
      case Kind::Anything: return "Anything*";
      case Kind::Enum: break;
    }
    const auto found = std::ranges::find(declarations_.enums, type.key, &EnumDeclaration::key);
    return found != declarations_.enums.end() ? found->name : "int";
  }

  static std::string brackets_of(ScriptType type) {
    std::string brackets;
    for (std::uint32_t i = 0; i < type.dimensions; ++i) brackets += "[]";
    return brackets;
  }

  static bool needs_dialect_4(ScriptType type) {
    return type.kind == Kind::Anything || type.dimensions > 1;
  }

  void write_line(bool is_for_dialect_4, const std::string& line) {
    out_ += is_for_dialect_4 ? "#ifdef SCRIPT_EXT_AGS4\n" + line + "\n#endif\n" : line + '\n';
  }

  void write_enum(const EnumDeclaration& declaration) {
    out_ += fmt::format("\nenum {} {{", declaration.name);
    std::string_view separator = "\n";
    for (const auto& [name, value] : declaration.enumerators) {
      out_ += fmt::format("{}  {} = {}", std::exchange(separator, ",\n"), name, value);
    }
    out_ += "\n};\n";
  }

  void write_type(const TypeDeclaration& type) {
    out_ += fmt::format("\nbuiltin managed struct {}{} {{\n", type.name,
                        type.base != nullptr ? " extends " + type.base->name : "");
    write_fields(type);
    for (const AttributeDeclaration& attribute : type.attributes) {
      write_line(
          needs_dialect_4(attribute.type),
          fmt::format("  {}import {}attribute {} {}{};", attribute.is_readonly ? "readonly " : "",
                      attribute.is_static ? "static " : "", name_of(attribute.type), attribute.name,
                      attribute.is_indexed ? "[]" : ""));
    }
    for (const FunctionDeclaration& function : type.functions) {
      write_function(function, function.is_method ? "  import " : "  import static ");
    }
    out_ += "};\n";
  }

  // Script packs its fields, so the gaps that C++ leaves are spelt out.
  void write_fields(const TypeDeclaration& type) {
    std::uint32_t offset = type.base != nullptr ? type.base->declared_size() : 0;
    const auto skip_to = [&](std::uint32_t next) {
      if (next > offset) {
        out_ += fmt::format("  protected char reserved{}[{}];\n", offset, next - offset);
      }
      offset = next;
    };
    for (const auto& [name, field] : type.fields) {
      skip_to(field.offset);
      out_ +=
          fmt::format("  {}{} {}{};\n", field.is_readonly ? "readonly " : "", name_of(field.type),
                      name, field.count != 0 ? fmt::format("[{}]", field.count) : "");
      offset += field.type.size() * std::max(field.count, 1U);
    }
    skip_to(type.declared_size());
  }

  void write_function(const FunctionDeclaration& function, std::string_view start) {
    bool is_for_dialect_4 = needs_dialect_4(function.result);
    std::string list;
    for (const auto& [type, name, default_value] : function.parameters) {
      is_for_dialect_4 = is_for_dialect_4 || needs_dialect_4(type);
      // Unlike a String, this takes a literal without making an object of it.
      const bool is_text = type.kind == Kind::Text && type.dimensions == 0;
      list += fmt::format("{}{} {}{}{}", list.empty() ? "" : ", ",
                          is_text ? "const string" : name_of(type), name, brackets_of(type),
                          default_value.empty() ? "" : " = " + default_value);
    }
    if (function.is_variadic) list += list.empty() ? "..." : ", ...";
    write_line(is_for_dialect_4, fmt::format("{}{}{} {}({});", start, name_of(function.result),
                                             brackets_of(function.result), function.name, list));
  }

  void write_variable(const VariableDeclaration& variable) {
    if (!variable.fixed_count) {
      return write_line(
          needs_dialect_4(variable.type),
          fmt::format("import {}{} {}{};", variable.is_readonly ? "readonly " : "",
                      name_of(variable.type), variable.name, brackets_of(variable.type)));
    }
    const std::size_t count = *variable.fixed_count;
    out_ += fmt::format(
        "#ifdef SCRIPT_EXT_AGS4\nimport readonly {0}* {1};\n#else\nimport {0} {1};\n#endif\n",
        declarations_.type(variable.type.key).name,
        count != 0 ? fmt::format("{}[{}]", variable.name, count) : variable.name);
  }

  const Declarations& declarations_;
  std::string out_;
};

}  // namespace

std::string Declarations::script_header() const { return HeaderWriter(*this).write(); }

}  // namespace ccs
