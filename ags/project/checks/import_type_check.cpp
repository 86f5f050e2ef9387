#include "ags/project/checks/import_type_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <tuple>

#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/wording.h"

namespace ccs::project {
namespace {

class ImportTypeCheck {
 public:
  ImportTypeCheck(const GameCode& code, GameDeclarations& declarations)
      : code_(code), declarations_(declarations) {}

  Diagnostics run() && {
    for (const Module& module : code_.modules()) {
      user_ = &module;
      // Few scripts have imports of their own, and the others need not be read.
      if (module.is_whole() && has_imports(module)) check_all(declarations_.of(module.source()));
    }
    // For what headers import, any script that sees them all will do as the user.
    const auto last = std::ranges::max_element(
        code_.modules(), {}, [](const Module& module) { return module.unit->header_count; });
    if (last != code_.modules().end()) {
      user_ = &*last;
      check_all(declarations_.of_headers());
    }
    return std::move(found_);
  }

 private:
  using Kind = Representation::Kind;
  using List = std::vector<const Declaration*>;
  enum class Role { Global, Result, Argument };

  // With more than this under different #ifdefs, a name is left alone.
  static constexpr std::size_t kMostVariants = 8;

  static List named(const Declarations& declarations, const std::string& name, bool imports) {
    List list;
    const auto found = declarations.by_name.find(name);
    if (found == declarations.by_name.end() || found->second.size() > kMostVariants) return list;
    for (const Declaration& declaration : found->second) {
      if (declaration.is_import == imports) list.push_back(&declaration);
    }
    return list;
  }

  static bool has_imports(const Module& module) {
    return module.source().text.find("import") != std::string::npos;
  }

  void check_all(const Declarations& declarations) {
    std::vector<std::pair<const Declaration*, const std::string*>> imports;
    for (const auto& [name, list] : declarations.by_name) {
      const auto import = std::ranges::find_if(list, &Declaration::is_import);
      if (import != list.end() && code_.exporter_of(name) != nullptr)
        imports.emplace_back(&*import, &name);
    }
    std::ranges::sort(imports, {}, [](const auto& each) {
      return std::tie(each.first->file->path, each.first->line, *each.second);
    });
    for (const auto& [import, name] : imports) {
      definer_ = code_.exporter_of(*name);
      check(*name, declarations);
    }
  }

  bool sees(const Module& module, const Declaration& in_header) const {
    return std::less_equal<>()(in_header.file,
                               &code_.plan().headers[module.unit->header_count - 1].file);
  }

  void check(const std::string& name, const Declarations& declarations) {
    const List imports = named(declarations, name, true);
    if (imports.empty()) return;
    // The compiler compares a function with an import that it sees, which spares reading most
    // scripts. AGS 3 lets a variable have another type.
    const bool is_seen = &declarations == &declarations_.of_headers()
                             ? sees(*definer_, *imports.front())
                             : user_ == definer_;
    if (is_seen && imports.front()->parameters) return;
    const List definitions = named(declarations_.of(definer_->source()), name, false);
    if (definitions.empty()) return;
    for (const Declaration* import : imports) {
      for (const Declaration* definition : definitions) {
        if (conflict(*import, *definition).empty()) return;
      }
    }
    const Declaration& import = *imports.front();
    if (code_.is_unmatched(name)) return;  // That is an undefined import.
    const Declaration& definition = *definitions.front();
    found_.push_back(
        diagnose(Problem::ConflictingImport,
                 fmt::format("'{}' {}", spelling_of(name), conflict(import, definition)),
                 code_.place_in(*import.file, import.line, name)));
    found_.back().notes.push_back({"make the import agree with this definition",
                                   code_.place_in(*definition.file, definition.line, name)});
  }

  // Empty if there is none.
  std::string conflict(const Declaration& import, const Declaration& definition) {
    const auto both = [](const WrittenType& imported, const WrittenType& defined) {
      return fmt::format("'{}', but defined with '{}'", imported.text(), defined.text());
    };
    if (import.parameters.has_value() != definition.parameters.has_value()) {
      return fmt::format("is imported as a {}, but defined as a {}, so using it stops the game",
                         import.parameters ? "function" : "variable",
                         import.parameters ? "variable" : "function");
    }
    if (!import.parameters) {
      if (agree(import.type, definition.type, Role::Global)) {
        if (fields_agree(import.type)) return {};
        return fmt::format(
            "is imported with a struct '{}' that has other fields than where it is defined, so the "
            "scripts disagree about its memory",
            import.type.name);
      }
      return fmt::format("is imported with the type {}, so the scripts disagree about its memory",
                         both(import.type, definition.type));
    }
    if (!agree(import.type, definition.type, Role::Result)) {
      return fmt::format("is imported with the result type {}, so callers misread its result",
                         both(import.type, definition.type));
    }
    if (import.parameters->size() != definition.parameters->size()) {
      return fmt::format("is imported with {}, but defined with {}, so it misreads its arguments",
                         count_of(import.parameters->size(), "parameter"),
                         definition.parameters->size());
    }
    for (std::size_t i = 0; i < import.parameters->size(); ++i) {
      const WrittenType& imported = (*import.parameters)[i].type;
      const WrittenType& defined = (*definition.parameters)[i].type;
      if (agree(imported, defined, Role::Argument)) continue;
      return fmt::format("is imported with parameter {} as {}, so it misreads that argument", i + 1,
                         both(imported, defined));
    }
    return {};
  }

  // Two scripts may each declare a struct of one name. It is harmless to leave out its last fields.
  bool fields_agree(const WrittenType& type) {
    const Declarations::Struct* one = declarations_.find_struct(user_->source(), type.name);
    const Declarations::Struct* other = declarations_.find_struct(definer_->source(), type.name);
    if (one == other || one == nullptr || other == nullptr || one->has_directives ||
        other->has_directives || one->parent != other->parent) {
      return true;
    }
    const auto same = [&](const auto& a, const auto& b) { return agree(a, b, Role::Global); };
    const auto [imported, defined] = std::ranges::mismatch(one->fields, other->fields, same);
    return imported == one->fields.end() && (defined == other->fields.end() || type.sizes.empty());
  }

  bool sizes_agree(std::string_view imported, std::string_view defined) {
    if (imported.empty() || defined.empty()) return imported == defined;
    const auto one = ascii::parse_number(declarations_.expand(user_->source(), imported));
    const auto other = ascii::parse_number(declarations_.expand(definer_->source(), defined));
    return !one || !other || one == other;
  }

  bool agree(const WrittenType& imported, const WrittenType& defined, Role role) {
    const Representation one = declarations_.representation(user_->source(), imported);
    const Representation other = declarations_.representation(definer_->source(), defined);
    if (one.kind == Kind::Unknown || other.kind == Kind::Unknown || one.kind == Kind::Void) {
      return true;
    }
    const auto same_size = [&](auto a, auto b) { return sizes_agree(a, b); };
    if (!std::ranges::equal(imported.sizes, defined.sizes, same_size)) return false;
    if (one.kind == other.kind) {
      return one.name == other.name ||
             (one.kind == Kind::Pointer &&
              (declarations_.are_related(user_->source(), one.name, other.name) ||
               declarations_.are_related(definer_->source(), one.name, other.name)));
    }
    if (role == Role::Global || !imported.sizes.empty()) return false;
    // Every integer is passed as a word, and a String as its text.
    if (one.is_integer()) return other.is_integer() || other.kind == Kind::Void;
    const auto& [given, taken] =
        role == Role::Argument ? std::tie(one, other) : std::tie(other, one);
    return given.name == "String" && taken.kind == Kind::OldString;
  }

  const GameCode& code_;
  GameDeclarations& declarations_;
  const Module* user_ = nullptr;
  const Module* definer_ = nullptr;
  Diagnostics found_;
};

}  // namespace

Diagnostics check_import_types(const GameCode& code, GameDeclarations& declarations) {
  return ImportTypeCheck(code, declarations).run();
}

}  // namespace ccs::project
