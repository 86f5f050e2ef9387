// Writes the script header of a host's bindings.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "runtime/binding/declarations.h"

namespace ccs {
namespace {

using raw::ScriptType;
using Kind = ScriptType::Kind;

constexpr std::string_view kForOtherCompilers = R"(
#ifndef SCRIPT_EXT_TEMPORARIES
#ifndef __temporary
#define __temporary
#define __mutating
#endif
#endif
)";

// Whether script can change an entity of this type, which one that only holds an id does not allow.
bool has_writable_state(const TypeDeclaration& type) {
  return std::ranges::any_of(type.attributes, &AttributeDeclaration::is_mutating) ||
         std::ranges::any_of(type.fields,
                             [](const auto& field) { return !field.second.is_readonly; }) ||
         (type.base != nullptr && has_writable_state(*type.base));
}

class HeaderWriter {
 public:
  HeaderWriter(const Declarations& declarations, const BindingOwner* owner)
      : declarations_(declarations), owner_(owner) {}

  std::string write() && {
    out_ =
        "// Generated from the host's bindings.\n\n#ifdef SCRIPT_EXT_AGS4\n#module ags\n#endif\n";
    const std::size_t place_of_macros = out_.size();
    for (const auto* declaration : chosen(declarations_.enums)) write_enum(*declaration);
    out_ += '\n';
    for (const auto* type : chosen(declarations_.types)) {
      out_ += fmt::format("builtin managed struct {};\n", type->name);
    }
    const std::size_t place_of_delegates = out_.size();
    for (const auto* delegate : chosen(declarations_.delegates)) declare_delegate(*delegate);
    for (const auto* type : chosen(declarations_.types)) write_type(*type);
    out_ += '\n';
    for (const auto* function : chosen(declarations_.functions)) {
      write_function(*function, "import ");
    }
    for (const auto* variable : chosen(declarations_.variables)) write_variable(*variable);
    out_.insert(place_of_delegates, delegates_);
    if (has_marks_) out_.insert(place_of_macros, kForOtherCompilers);
    return std::move(out_);
  }

 private:
  bool includes(const BindingOwner* owner) const { return owner_ == nullptr || owner == owner_; }

  template <typename List>
  std::vector<const typename List::value_type*> chosen(const List& all) const {
    std::vector<const typename List::value_type*> some;
    for (const auto& declaration : all) {
      if (includes(declaration.owner)) some.push_back(&declaration);
    }
    return some;
  }

  // Without the brackets of an array, whose place depends on what is declared.
  std::string name_of(ScriptType type) {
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
      case Kind::Delegate: return declare_delegate(delegate_of(type));
      case Kind::Enum: break;
    }
    const EnumDeclaration* found = declarations_.enum_or_null(type.key);
    return found != nullptr && includes(found->owner) ? found->name : "int";
  }

  // The qualifiers with which the compiler finds a change to a copy. An owner's header must not
  // depend on what the host has bound.
  std::string marks_of(ScriptType result, raw::ResultCopy copy, bool is_mutating) {
    const bool is_temporary =
        owner_ != nullptr ? copy != raw::ResultCopy::Never : declarations_.is_copied(result, copy);
    has_marks_ = has_marks_ || is_temporary || is_mutating;
    return std::string(is_temporary ? "__temporary " : "") + (is_mutating ? "__mutating " : "");
  }

  static std::string brackets_of(ScriptType type) {
    std::string brackets;
    for (std::uint32_t i = 0; i < type.dimensions; ++i) brackets += "[]";
    return brackets;
  }

  bool needs_dialect_4(ScriptType type) const {
    return type.kind == Kind::Anything || type.dimensions > 1 ||
           (type.kind == Kind::Delegate && needs_dialect_4(delegate_of(type).signature));
  }

  bool needs_dialect_4(const raw::Signature& signature) const {
    return needs_dialect_4(signature.result) ||
           std::ranges::any_of(signature.parameters,
                               [&](ScriptType type) { return needs_dialect_4(type); });
  }

  static std::string guarded(bool is_for_dialect_4, const std::string& line) {
    return is_for_dialect_4 ? "#ifdef SCRIPT_EXT_AGS4\n" + line + "\n#endif\n" : line + '\n';
  }

  void write_line(bool is_for_dialect_4, const std::string& line) {
    out_ += guarded(is_for_dialect_4, line);
  }

  // Without a name, unless the host has given it one.
  DelegateDeclaration delegate_of(ScriptType type) const {
    const auto named =
        std::ranges::find(declarations_.delegates, type.key, &DelegateDeclaration::key);
    if (named != declarations_.delegates.end()) return *named;
    if (type.delegate_signature != nullptr) return {type.key, {}, type.delegate_signature()};
    throw std::invalid_argument("a delegate's key is used, but was not given to bind_delegate");
  }

  // Gives its name. It is declared when it is first mentioned, and so after those that it mentions.
  std::string declare_delegate(const DelegateDeclaration& delegate) {
    const raw::Signature& signature = delegate.signature;
    std::string made_up_name = "Delegate";
    const auto mention = [&](ScriptType type) {
      std::string name = name_of(type);
      made_up_name += '_' + name.substr(0, name.find('*'));
      for (std::uint32_t i = 0; i < type.dimensions; ++i) made_up_name += "Array";
      return name;
    };
    const std::string result = mention(signature.result) + brackets_of(signature.result);
    std::string list;
    for (std::size_t number = 0; const ScriptType type : signature.parameters) {
      list += fmt::format("{}{} argument{}{}", list.empty() ? "" : ", ", mention(type), ++number,
                          brackets_of(type));
    }
    std::string name = delegate.name.empty() ? made_up_name : delegate.name;
    if (delegate_names_.insert(name).second) {
      delegates_ += guarded(needs_dialect_4(signature),
                            fmt::format("delegate {} {}({});", result, name, list));
    }
    return name;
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
          fmt::format("  {}import {}attribute {}{} {}{};", attribute.is_readonly ? "readonly " : "",
                      attribute.is_static ? "static " : "",
                      marks_of(attribute.type, attribute.copy, attribute.is_mutating),
                      name_of(attribute.type), attribute.name, attribute.is_indexed ? "[]" : ""));
    }
    const bool is_writable = has_writable_state(type);
    for (FunctionDeclaration function : type.functions) {
      // Any other method may well be called on a copy, for its result or for what it does
      // elsewhere.
      function.is_mutating =
          function.is_mutating && is_writable && function.result.kind == Kind::Void;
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
      offset = field.end();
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
    write_line(
        is_for_dialect_4,
        fmt::format("{}{}{}{} {}({});", start,
                    marks_of(function.result, function.copy, function.is_mutating),
                    name_of(function.result), brackets_of(function.result), function.name, list));
    write_for_dialect_3(function, start);
  }

  // An object that can be left out need not keep the function from dialect 3.
  void write_for_dialect_3(FunctionDeclaration function, std::string_view start) {
    if (function.parameters.empty()) return;
    auto& [type, name, default_value] = function.parameters.back();
    if (type.kind != Kind::Anything || default_value != "0") return;
    type = {Kind::Int};
    out_ += "#ifndef SCRIPT_EXT_AGS4\n";
    write_function(function, start);
    out_ += "#endif\n";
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
  const BindingOwner* owner_;
  std::string out_;
  std::string delegates_;
  std::set<std::string> delegate_names_;
  bool has_marks_ = false;
};

}  // namespace

std::string Declarations::script_header(const BindingOwner* owner) const {
  return HeaderWriter(*this, owner).write();
}

}  // namespace ccs
