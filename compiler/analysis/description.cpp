#include "compiler/analysis/description.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "compiler/check/replacements.h"
#include "support/ascii.h"

namespace ccs::analysis {
namespace {

using namespace compiler;

// Lines can be as long as a file, and each item of a completion looks at its own.
constexpr std::size_t kLongestReadLine = 1000;
constexpr std::size_t kMostCommentLines = 60;

const Parameter* parameter_of(const Occurrence& name) {
  return name.is_parameter() ? &name.symbol->as<Function>()->parameters[name.parameter] : nullptr;
}

struct LineParts {
  std::string_view before;
  std::string_view after;
};

LineParts line_around(Location location) {
  if (location.source == nullptr) return {};
  const Range line = location.source->line_at(location.range.begin).range;
  if (line.end - line.begin > kLongestReadLine) return {";", {}};
  return {location.source->text({line.begin, location.range.begin}),
          location.source->text({location.range.begin, line.end})};
}

std::string_view last_word(std::string_view text) {
  text = ascii::trim(text);
  std::size_t start = text.size();
  while (start > 0 && ascii::is_word(text[start - 1])) --start;
  return text.substr(start);
}

std::string type_text(const Type& type, std::string_view written) {
  const bool is_alias = &type == &kIntType && ascii::is_identifier(written) && written != "const" &&
                        written != "readonly" && written != "noloopcheck";
  return is_alias ? std::string(written) : to_string(type);
}

std::string type_of_parameter(const Parameter& parameter) {
  const std::string_view written = leading_word(line_around(parameter.location).after);
  return type_text(*parameter.type, parameter.name.empty() ? "" : written);
}

// "int scores[10]", from "int[10]".
std::string typed_name(std::string type, std::string_view name) {
  return name.empty() ? type
                      : type.insert(std::min(type.find('['), type.size()), ' ' + std::string(name));
}

std::string number_text(std::int32_t bits, const Type& type) {
  if (!type.is(TypeKind::Float)) return std::to_string(bits);
  const std::string text = fmt::format("{}", std::bit_cast<float>(bits));
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string default_text(const Parameter& parameter) {
  const std::string_view written = parameter.location.source->text(parameter.location.range);
  const std::size_t sign = written.find('=');
  if (sign != std::string_view::npos && written.find_first_of("\r\n/") == std::string_view::npos) {
    return std::string(ascii::trim(written.substr(sign + 1)));
  }
  for (const Constant* value : parameter.type->values) {
    if (value->bits == parameter.default_bits) return std::string(value->name);
  }
  return number_text(parameter.default_bits, *parameter.type);
}

std::string parameter_text(const Parameter& parameter) {
  const std::string text = typed_name(type_of_parameter(parameter), parameter.name);
  return parameter.has_default ? text + " = " + default_text(parameter) : text;
}

std::string qualifier_text(const Symbol& symbol) {
  using enum Qualifier;
  std::string text;
  for (const Qualifier shown : {Protected, WriteProtected, Static, Readonly, Attribute}) {
    if (symbol.has(shown)) (text += spelling(shown)) += ' ';
  }
  return text;
}

std::string type_declaration(const Type& type) {
  if (type.is_enum()) return fmt::format("enum {}", type.name);
  if (type.signature != nullptr) return "delegate " + signature_of(*type.signature).text;
  if (!type.is(TypeKind::Struct)) return std::string(type.name);
  const bool extends =
      type.parent != nullptr && !has_any(type.parent->qualifiers, Qualifier::ManagedBase);
  return fmt::format("{}struct {}{}{}", type.is_managed() ? "managed " : "", type.name,
                     extends ? " extends " : "", extends ? type.parent->name : "");
}

// Empty for a heading between rules, and for code that was commented out.
std::string_view comment_text(std::string_view line) {
  const bool is_documentation = line.starts_with("///");
  if (line.ends_with("*/")) line.remove_suffix(2);
  line = line.substr(0, line.find("$AUTOCOMPLETE"));
  line = ascii::trim(line.substr(std::min(line.find_first_not_of("/*!"), line.size())));
  const bool is_code = !is_documentation && (line.ends_with(");") || line.ends_with('{'));
  const bool has_words =
      std::ranges::any_of(line, [](char c) { return ascii::is_word(c) || (c & 0x80) != 0; });
  const bool is_banner = !is_documentation && (line.starts_with("===") || line.starts_with("---"));
  return is_code || is_banner || !has_words ? "" : line;
}

// The lines of the comments that end just above the line, last first.
std::vector<std::string_view> comment_lines_above(const Source& source, std::uint32_t offset) {
  std::vector<std::string_view> lines;
  bool is_in_block = false;
  for (Range range = source.line_at(offset).range;
       range.begin > 0 && lines.size() < kMostCommentLines;) {
    range = source.line_at(range.begin - 1).range;
    const std::string_view line = ascii::trim(source.text(range).substr(0, kLongestReadLine));
    // An #ifdef often lies between a comment and what it is about.
    if (lines.empty() && line.starts_with("#if")) continue;
    is_in_block = is_in_block || (line.ends_with("*/") && lines.empty());
    const bool opens = is_in_block && line.find("/*") != std::string_view::npos;
    if (opens && !line.starts_with("/*")) return {};
    if (!is_in_block && !line.starts_with("//")) break;
    lines.push_back(line);
    if (opens) break;
  }
  return lines;
}

// With `is_strict`, only `///` and `/**` count.
std::string comment_at(Location location, bool is_strict, bool only_trailing) {
  if (location.source == nullptr) return {};
  const auto [before, after] = line_around(location);
  std::vector<std::string_view> lines;
  if (before.find_first_of("{(;,") == std::string_view::npos && (is_strict || !only_trailing)) {
    lines = comment_lines_above(*location.source, location.range.begin);
  }
  const auto is_documentation = [](std::string_view line) {
    return line.starts_with("///") || line.starts_with("/**");
  };
  if (std::ranges::any_of(lines, is_documentation)) {
    std::erase_if(lines,
                  [&](auto line) { return line.starts_with("//") && !is_documentation(line); });
  } else if (const std::size_t trailing = after.find("///"); trailing != std::string_view::npos) {
    lines = {ascii::trim(after.substr(trailing))};
  } else if (const std::size_t plain = after.find("//"); !is_strict && plain != after.npos) {
    lines.insert(lines.begin(), ascii::trim(after.substr(plain)));
  } else if (is_strict) {
    return {};
  }
  std::string text;
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
    if (line->find("ccs-ignore") != std::string_view::npos) continue;
    const std::string_view words = comment_text(*line);
    if (!words.empty() || !text.ends_with("\n\n")) (text += words) += '\n';
  }
  return std::string(ascii::trim(text));
}

}  // namespace

NameKind kind_of(const Occurrence& name) {
  if (name.symbol == nullptr) return NameKind::Macro;
  if (name.is_parameter()) return NameKind::Parameter;
  const Symbol& symbol = *name.symbol;
  switch (symbol.kind) {
    case SymbolKind::Type:
      if (symbol.type->is_enum()) return NameKind::Enum;
      if (symbol.type->signature != nullptr) return NameKind::Delegate;
      return symbol.type->is(TypeKind::Struct) ? NameKind::Struct : NameKind::Keyword;
    case SymbolKind::Constant:
      return symbol.as<Constant>()->enumeration != nullptr ? NameKind::EnumValue
                                                           : NameKind::Constant;
    case SymbolKind::Field: return NameKind::Field;
    case SymbolKind::Attribute: return NameKind::Attribute;
    case SymbolKind::Function:
      return symbol.owner != nullptr ? NameKind::Method : NameKind::Function;
    default: return NameKind::Variable;
  }
}

Location location_of(const Occurrence& name) {
  if (name.symbol != nullptr) return name.symbol->location;
  return name.macro != nullptr ? name.macro->location : Location{};
}

Location origin_of(const Occurrence& name) {
  return name.symbol != nullptr ? name.symbol->first_declared : location_of(name);
}

std::string written_type_of(const Occurrence& name) {
  if (const Parameter* parameter = parameter_of(name)) return type_of_parameter(*parameter);
  const Symbol& symbol = *name.symbol;
  const Function* function = symbol.as<Function>();
  if (function != nullptr && function->is_untyped) return "function";
  return type_text(*symbol.type, last_word(line_around(symbol.location).before));
}

Signature signature_of(const Function& function) {
  Signature signature{fmt::format("{}{} {}(", qualifier_text(function),
                                  written_type_of(occurrence_of(function)), full_name(function)),
                      {}};
  const auto add = [&](const std::string& parameter) {
    if (!signature.parameters.empty()) signature.text += ", ";
    const std::uint32_t begin = to_u32(signature.text.size());
    signature.text += parameter;
    signature.parameters.push_back({begin, to_u32(signature.text.size())});
  };
  for (const Parameter& parameter : function.parameters) add(parameter_text(parameter));
  if (function.is_variadic) add("...");
  signature.text += ')';
  return signature;
}

std::string declaration_of(const Occurrence& name) {
  if (name.symbol == nullptr) {
    if (name.macro == nullptr) return fmt::format("#undef {}", name.name);
    return std::string(ascii::trim(fmt::format("#define {} {:.200}", name.name, name.macro->text)));
  }
  if (const Parameter* parameter = parameter_of(name)) return parameter_text(*parameter);
  const Symbol& symbol = *name.symbol;
  if (symbol.kind == SymbolKind::Type) return type_declaration(*symbol.type);
  if (const auto* function = symbol.as<Function>()) return signature_of(*function).text;
  if (const auto* constant = symbol.as<Constant>()) {
    const Type* enumeration = constant->enumeration;
    return fmt::format("{}{} {} = {}", enumeration != nullptr ? "" : "const ",
                       (enumeration != nullptr ? enumeration : symbol.type)->name,
                       full_name(symbol), number_text(constant->bits, *symbol.type));
  }
  const auto* attribute = symbol.as<Attribute>();
  return qualifier_text(symbol) + typed_name(written_type_of(name), full_name(symbol)) +
         (attribute != nullptr && attribute->is_indexed ? "[]" : "");
}

std::string documentation_of(const Occurrence& name) {
  if (name.is_parameter()) return {};
  // A plain comment above a variable is mostly about a group of them, or about the code.
  const NameKind kind = kind_of(name);
  const bool only_trailing = kind != NameKind::Function && kind != NameKind::Method &&
                             kind != NameKind::Struct && kind != NameKind::Enum &&
                             kind != NameKind::Attribute;
  for (const bool is_strict : {true, false}) {
    for (const Location location : {origin_of(name), location_of(name)}) {
      std::string text = comment_at(location, is_strict, only_trailing);
      if (!text.empty()) return text;
    }
  }
  return {};
}

bool is_marked(const Occurrence& name, std::string_view mark) {
  return line_around(origin_of(name)).after.find(mark) != std::string_view::npos;
}

std::string deprecation_of(const CheckedFile& file, const Occurrence& name) {
  if (name.symbol == nullptr || name.is_parameter() || !name.symbol->is_api()) return {};
  Replacement replacement = replacement_for(file.unit(), name.symbol->owner, name.name);

  return replacement.member != nullptr ? std::move(replacement.advice) : "";
}

std::string_view attribute_of_accessor(std::string_view method) {
  for (const std::string_view prefix : {"get_", "set_", "geti_", "seti_"}) {
    if (method.starts_with(prefix)) return method.substr(prefix.size());
  }
  return {};
}

}  // namespace ccs::analysis
