#include "ags/project/checks/declarations.h"

#include <algorithm>
#include <array>
#include <utility>

#include "ags/project/source_tokens.h"
#include "support/ascii.h"

namespace ccs::project {
namespace {

constexpr int kMostSteps = 32;  // Through aliases or parents, which may go round in a circle.

void add_alias(Declarations& found, std::string_view name, std::string_view meaning) {
  const auto [entry, is_new] = found.aliases.emplace(name, meaning);
  if (!is_new && entry->second != meaning) entry->second = {};
}

// It notes the macros, and leaves out all directives.
class RawTokens {
 public:
  RawTokens(std::string_view text, Declarations& found)
      : rest_(text.substr(0, text.find('\0'))), found_(found) {
    take();
  }

  std::string_view peek() const { return next_; }  // Empty at the end.
  std::uint32_t line() const { return line_; }
  std::size_t directives() const { return directives_; }  // So far.

  std::string_view take() {
    const std::string_view taken = std::exchange(next_, scan());
    while (next_ == "#") read_directive();
    return taken;
  }
  bool take(std::string_view token) { return next_ == token && !take().empty(); }

 private:
  void read_directive() {
    ++directives_;
    const std::uint32_t line = line_;
    std::array<std::string_view, 4> words{};
    for (std::size_t i = 0; !(next_ = scan()).empty() && line_ == line; ++i) {
      if (i < words.size()) words.at(i) = next_;
    }
    if (words[0] == "define") add_alias(found_, words[1], words[3].empty() ? words[2] : "");
  }

  std::string_view scan() {
    const std::string_view before = rest_;
    const std::string_view token = take_token(rest_);
    for (std::size_t i = 0; i < before.size() - rest_.size(); ++i) {
      if (before[i] == '\n' || (before[i] == '\r' && before.substr(i + 1, 1) != "\n")) ++line_;
    }
    return token;
  }

  std::string_view rest_;
  std::string_view next_;
  std::uint32_t line_ = 1;
  std::size_t directives_ = 0;
  Declarations& found_;
};

class DeclarationReader {
 public:
  DeclarationReader(const SourceFile& file, Declarations& found)
      : file_(file), found_(found), in_(file.text, found) {}

  void read() && {
    while (!in_.peek().empty()) {
      read_qualifiers();
      if (in_.take("struct")) {
        read_struct();
      } else if (in_.take("enum")) {
        add_alias(found_, in_.take(), "int");
      } else if (at_word() && !in_.take("export")) {
        if (read_declarators()) continue;
      }
      skip_to(";");
      if (in_.take() == "{") skip_block(nullptr);
    }
  }

 private:
  bool at_word() const { return !in_.peek().empty() && ascii::is_word(in_.peek()[0]); }

  void read_struct() {
    const std::size_t directives = in_.directives();
    const std::string_view name = in_.take();
    Declarations::Struct found{in_.take("extends") ? in_.take() : "", is_managed_};
    if (!in_.take("{")) return;
    owner_ = name;
    while (!in_.peek().empty() && !in_.take("}")) {
      read_qualifiers();
      if (at_word() && !in_.take("attribute")) read_declarators(&found.fields);
      skip_to("}");
      if (in_.peek() != "}" && in_.take() == "{") skip_block(nullptr);
    }
    owner_ = {};
    found.has_directives = in_.directives() != directives;
    found_.structs.emplace(name, std::move(found));
  }

  void read_qualifiers() {
    is_import_ = is_managed_ = false;
    constexpr auto kOthers =
        std::to_array<std::string_view>({"static", "protected", "writeprotected", "readonly",
                                         "const", "builtin", "autoptr", "internalstring"});
    for (;; in_.take()) {
      if (in_.peek() == "import" || in_.peek() == "_tryimport") {
        is_import_ = true;
      } else if (in_.peek() == "managed") {
        is_managed_ = true;
      } else if (std::ranges::count(kOthers, in_.peek()) == 0) {
        return;
      }
    }
  }

  // To one of the signs outside parentheses, or to the end of the declaration.
  void skip_to(std::string_view signs) {
    for (int depth = 0; !in_.peek().empty() && in_.peek() != "{" && in_.peek() != ";"; in_.take()) {
      if (depth <= 0 && signs.find(in_.peek()) != std::string_view::npos) return;
      if (in_.peek() == "(") ++depth;
      if (in_.peek() == ")") --depth;
    }
  }

  // From after its opening brace. It notes which of the parameters it uses.
  void skip_block(std::vector<WrittenParameter>* parameters) {
    std::unordered_map<std::string_view, WrittenParameter*> by_name;
    if (parameters != nullptr) {
      for (WrittenParameter& parameter : *parameters) by_name.emplace(parameter.name, &parameter);
    }
    std::string_view token;
    for (int depth = 1; depth > 0 && !in_.peek().empty();) {
      const bool is_member = std::exchange(token, in_.take()) == ".";
      if (token[0] == '{') ++depth;
      if (token[0] == '}') --depth;
      if (is_member || !ascii::is_word(token[0])) continue;
      if (const auto found = by_name.find(token); found != by_name.end()) {
        found->second->is_used = true;
        if (in_.peek() == ".") found->second->is_dereferenced = true;
      }
    }
  }

  void read_sizes(WrittenType& type) {
    while (in_.take("[")) {
      std::string_view size = in_.peek() == "]" ? "" : in_.take();
      if (in_.peek() != "]") size = "...";
      skip_to("]");
      in_.take("]");
      type.sizes.push_back(size);
    }
  }

  // True if that was a function with its body, which nothing ends.
  bool read_declarators(std::vector<WrittenType>* fields = nullptr) {
    const std::string_view type_name = in_.take();
    do {
      WrittenType type{type_name, in_.take("*")};
      read_sizes(type);
      in_.take("noloopcheck");
      if (!at_word()) break;
      Declaration declaration{&file_, in_.line(), is_import_, std::move(type)};
      std::string name(in_.take());
      if (in_.take(":") && in_.take(":")) name.append("::").append(in_.take());
      if (!owner_.empty()) name.insert(0, "::").insert(0, owner_);
      if (in_.take("(")) return read_function(std::move(name), std::move(declaration));
      read_sizes(declaration.type);
      if (fields == nullptr) {
        found_.by_name[name].push_back(std::move(declaration));
      } else if (!is_import_) {
        fields->push_back(std::move(declaration.type));
      }
      skip_to(",");
    } while (in_.take(","));
    return false;
  }

  bool read_function(std::string name, Declaration declaration) {
    std::vector<WrittenParameter>& parameters = declaration.parameters.emplace();
    do {
      if (in_.take("this") || in_.take("static")) {
        name.insert(0, "::").insert(0, in_.take());
      } else if (at_word()) {
        while (in_.take("const") || in_.take("readonly") || in_.take("__format")) continue;
        WrittenParameter parameter{{in_.take(), in_.take("*")}};
        read_sizes(parameter.type);
        if (at_word()) parameter.name = in_.take();
        read_sizes(parameter.type);
        if (parameter.type.name != "void") parameters.push_back(std::move(parameter));
      }
      skip_to(",)");
    } while (in_.take(","));
    in_.take(")");
    const bool has_body = in_.take("{");
    if (has_body) skip_block(&parameters);
    if (has_body || is_import_) found_.by_name[name].push_back(std::move(declaration));
    return has_body;
  }

  const SourceFile& file_;
  Declarations& found_;
  RawTokens in_;
  std::string_view owner_;  // The struct that is being read.
  bool is_import_ = false;
  bool is_managed_ = false;
};

}  // namespace

std::string WrittenType::text() const {
  std::string text = std::string(name).append(has_star ? "*" : "");
  for (const std::string_view size : sizes) text.append("[").append(size).append("]");
  return text;
}

void Declarations::read(const SourceFile& file) { DeclarationReader(file, *this).read(); }

const Declarations& GameDeclarations::of_headers() {
  if (headers_) return *headers_;
  headers_.emplace();
  for (const Input& header : plan_.headers) headers_->read(header.file);
  return *headers_;
}

const Declarations& GameDeclarations::of(const SourceFile& script) {
  const auto [entry, is_new] = scripts_.try_emplace(&script);
  if (is_new) entry->second.read(script);
  return entry->second;
}

const Declaration* GameDeclarations::definition_of(const Function& function) {
  const auto& by_name = of(function.module->source()).by_name;
  const auto found = by_name.find(std::string(function.name));
  if (found == by_name.end()) return nullptr;
  for (auto each = std::ranges::lower_bound(found->second, function.line, {}, &Declaration::line);
       each != found->second.end() && each->line == function.line; ++each) {
    if (!each->is_import && each->parameters) return &*each;
  }
  return nullptr;
}

std::string_view GameDeclarations::expand(const SourceFile& script, std::string_view word) {
  const auto& own = of(script).aliases;
  const auto& shared = of_headers().aliases;
  for (int step = 0; step < kMostSteps; ++step) {
    const auto& aliases = own.contains(word) ? own : shared;
    const auto found = aliases.find(word);
    if (found == aliases.end()) return word;
    word = found->second;
  }
  return {};
}

const Declarations::Struct* GameDeclarations::find_struct(const SourceFile& script,
                                                          std::string_view name) {
  for (const Declarations* declarations : {&of(script), &of_headers()}) {
    const auto found = declarations->structs.find(name);
    if (found != declarations->structs.end()) return &found->second;
  }
  return nullptr;
}

Representation GameDeclarations::representation(const SourceFile& script, const WrittenType& type) {
  using enum Representation::Kind;
  constexpr auto kPrimitives =
      std::to_array<std::pair<std::string_view, Representation::Kind>>({{"void", Void},
                                                                        {"int", Int},
                                                                        {"long", Int},
                                                                        {"short", Short},
                                                                        {"char", Char},
                                                                        {"float", Float},
                                                                        {"string", OldString}});
  const std::string_view name = expand(script, type.name);
  for (const auto& [primitive, kind] : kPrimitives) {
    if (name == primitive) return {kind};
  }
  const Declarations::Struct* found = find_struct(script, name);
  if (found == nullptr) return {};
  return {found->is_managed ? Pointer : Struct, name};
}

bool GameDeclarations::are_related(const SourceFile& script, std::string_view one,
                                   std::string_view other) {
  const auto extends = [&](std::string_view name, std::string_view ancestor) {
    for (int step = 0; step < kMostSteps && name != ancestor; ++step) {
      const Declarations::Struct* found = find_struct(script, name);
      if (found == nullptr) return false;
      name = found->parent;
    }
    return true;
  };
  return extends(one, other) || extends(other, one);
}

}  // namespace ccs::project
