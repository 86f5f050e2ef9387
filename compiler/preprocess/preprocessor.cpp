#include "compiler/preprocess/preprocessor.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "compiler/base/limits.h"
#include "compiler/base/portability.h"
#include "compiler/preprocess/comments.h"
#include "compiler/preprocess/portable_lines.h"
#include "compiler/preprocess/predefined.h"
#include "support/ascii.h"
#include "support/nearest_name.h"

namespace ccs::compiler {
namespace {

constexpr std::array<std::string_view, 14> kDirectives = {
    "define", "undef", "ifdef",  "ifndef", "ifver",     "ifnver",       "else",
    "endif",  "error", "module", "region", "endregion", "sectionstart", "sectionend"};

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

class Preprocessor {
 public:
  Preprocessor(Source& source, const Version& version, Names& names, Arena& arena,
               const std::function<bool(const std::string&)>& has_read, Reporter& reporter)
      : source_(source),
        version_(version),
        names_(names),
        arena_(arena),
        has_read_(has_read),
        reporter_(reporter) {}

  Preprocessed run() && {
    const auto [text, ends_in_comment] = blank_comments(source_, reporter_);
    out_.ends_open = ends_in_comment;
    out_.text.reserve(text.size() + text.size() / 8);
    const Source file = source_.take_text();
    read(file, text);
    if (checks_portability_ && file.ends_in_control_z()) portable_lines_.check_control_z();
    return std::move(out_);
  }

 private:
  // The file being read. It is added to the source in parts, each up to its next #include.
  struct OpenFile {
    const Source* source = nullptr;
    std::size_t depth = 0;
    std::size_t outer_conditionals = 0;
    bool names_module = false;
    std::string_view part{};
    std::uint32_t part_offset = 0;  // In the source.
  };

  struct Conditional {
    Range range;
    bool holds;              // Whether the current branch is the one taken.
    bool in_skipped_text;    // Then no branch is.
    std::string_view macro;  // Empty for a test of the version.
    std::uint32_t branch_begin;
    bool tests_own_macro;  // Or one around it does. AGS then takes the other branch.
    bool needs_ags4;       // Likewise for AGS 3.
  };

  // `text` is the file's, without its comments.
  void read(const Source& file, std::string_view text) {
    read_bytes_ += text.size();
    const OpenFile outer = std::exchange(file_, {&file, file_.depth + 1, conditionals_.size()});
    for (std::size_t at = 0; at < text.size() && out_.complete; at += file_.part.size()) {
      const std::size_t directive = std::min(text.find("#include", at), text.size());
      const std::size_t end = std::min(text.find('\n', directive), text.size() - 1) + 1;
      file_.part = text.substr(at, end - at);
      file_.part_offset = source_.append(file, {to_u32(at), to_u32(end)});
      read_lines(file_.part);
    }
    for (; conditionals_.size() > file_.outer_conditionals; conditionals_.pop_back()) {
      if (!out_.complete) continue;
      out_.ends_open = true;
      reporter_.report(Problem::UnbalancedConditional, conditionals_.back().range,
                       "this has no #endif");
    }
    file_ = outer;
  }

  void read_lines(std::string_view rest) {
    while (!rest.empty() && out_.complete) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      const std::string_view content = trim(line);
      const bool is_directive = content.starts_with('#');
      const bool was_skipping = index_ != nullptr && skipping();
      if (is_hidden_from_ags()) reporter_.hide_from_ags(range_of(line));
      if (needs_ags4()) reporter_.hide_from_ags3(range_of(line));
      if (checks_portability_) portable_lines_.check(range_of(line), skipping());
      if (!is_directive && !skipping() && !content.empty()) {
        copy_line(line.substr(0, line.find_last_not_of(' ') + 1));
      }
      out_.text += '\n';
      if (is_directive) obey(content);
      if (was_skipping && skipping()) index_->inactive_lines.push_back(range_of(line));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
  }

  Range range_of(std::string_view words) const {
    const auto begin =
        file_.part_offset + static_cast<std::uint32_t>(words.data() - file_.part.data());
    return {begin, begin + to_u32(words.size())};
  }

  // The text starts with the macro's name.
  void note_macro(const Identifier& name, std::string_view text,
                  Occurrence::Role role = Occurrence::Role::Use) {
    if (index_ == nullptr || skipping()) return;
    index_->occurrences.push_back({.range = range_of(text.substr(0, name.key.size())),
                                   .name = name.key,
                                   .role = role,
                                   .macro = name.macro});
  }

  bool skipping() const {
    return !conditionals_.empty() &&
           (conditionals_.back().in_skipped_text || !conditionals_.back().holds);
  }

  bool is_hidden_from_ags() const {
    return !conditionals_.empty() && conditionals_.back().tests_own_macro;
  }

  bool needs_ags4() const { return !conditionals_.empty() && conditionals_.back().needs_ags4; }

  void obey(std::string_view line) {
    const std::string_view name = leading_word(line.substr(1));
    const std::string_view rest = trim(line.substr(1 + name.size()));
    const Range range = range_of(line);
    if (name == "ifdef" || name == "ifndef") {
      open_macro_test(range, rest, name == "ifdef");
    } else if (name == "ifver" || name == "ifnver") {
      open_version_test(range, rest, name == "ifver");
    } else if (name == "else" || name == "endif") {
      close_branch(range, name);
    } else if (skipping()) {
      return;
    } else if (name == "define") {
      define(range, rest);
      out_.changes_macros = true;
    } else if (name == "undef") {
      undefine(range, rest);
      out_.changes_macros = true;
    } else if (name == "error") {
      reporter_.report(Problem::ErrorDirective, range, "{}", rest.empty() ? line : rest);
    } else if (name == "module") {
      reporter_.require(Feature::ModuleDirective, range);
      name_module(leading_word(rest));
    } else if (name == "include" && reporter_.options().resolve_include) {
      warn_unportable(reporter_, Unportable::Include, range);
      include(range, rest);
    } else if (std::ranges::count(kDirectives, name) == 0) {
      refuse_directive(line.substr(0, 1 + name.size()), rest);
    }
  }

  void name_module(std::string_view name) {
    if (name.empty() || std::exchange(file_.names_module, true)) return;
    if (name.size() > kMaxNameLength) {
      reporter_.report(Problem::NameTooLong, range_of(name),
                       "a name can have at most {} characters", kMaxNameLength);
    } else if (file_.depth == 1) {
      out_.module = name;
    } else {
      source_.set_home(file_.source->path(), std::string(name));
    }
  }

  void include(Range directive, std::string_view quoted) {
    if (quoted.size() < 3 || quoted.front() != '"' || quoted.find('"', 1) != quoted.size() - 1) {
      reporter_.report(Problem::InvalidDirective, directive,
                       "expected a file's name in quotes, as in #include \"items.ash\"");
      return;
    }
    // Without the file, whatever it declares would be reported as missing.
    out_.complete = false;
    const std::optional<Source> file = resolve(quoted);
    if (!file) return;
    if (has_read_(file->path())) {
      out_.complete = true;
    } else if (file_.depth > kMaxIncludeDepth) {
      reporter_.report(Problem::NestingTooDeep, directive,
                       "files include each other more than {} deep", kMaxIncludeDepth);
    } else if (file->too_large() || read_bytes_ + file->text().size() > kMaxFileSize) {
      reporter_.report(Problem::SourceTooLarge, directive,
                       "with what it includes, the file is larger than {} MiB",
                       kMaxFileSize / kMebibyte);
    } else {
      out_.complete = true;
      source_.set_home(file->path(), file->name());
      read(*file, blank_comments(*file, reporter_).text);
    }
  }

  std::optional<Source> resolve(std::string_view quoted) {
    if (++include_count_ > kMaxIncludes) {
      reporter_.report(Problem::SourceTooLarge, range_of(quoted),
                       "a file can have at most {} #include directives", kMaxIncludes);
      return std::nullopt;
    }
    const std::string name(quoted.substr(1, quoted.size() - 2));
    Result<SourceFile> file = reporter_.options().resolve_include(name, file_.source->path());
    if (file) resolved_bytes_ += file->text.size();
    if (resolved_bytes_ > kMaxIncludedBytes) {
      reporter_.report(Problem::SourceTooLarge, range_of(quoted),
                       "the #include directives have read more than {} MiB, counting repeats",
                       kMaxIncludedBytes / kMebibyte);
      return std::nullopt;
    }
    if (file) return Source(*std::move(file));

    const Diagnostics& reasons = file.diagnostics();
    const Diagnostic reason =
        reasons.empty() ? Diagnostic{.id = {}, .message = "it was refused"} : reasons.front();
    const Report report = reporter_.report(Problem::CannotInclude, range_of(quoted),
                                           "cannot include '{}': {}", name, reason.message);
    for (const Note& note : reason.notes) report.hint("{}", note.message);
    return std::nullopt;
  }

  void refuse_directive(std::string_view directive, std::string_view rest) {
    const Report report = reporter_.report(Problem::UnknownDirective, range_of(directive),
                                           "there is no directive '{}'", directive);
    if (directive == "#include") {
      report.hint("a script sees every header that comes before it, without naming any");
    } else if (directive == "#if" || directive == "#elif") {
      report.hint("the only tests are #ifdef, #ifndef, #ifver and #ifnver");
      // Its #endif is not an error of its own.
      if (directive == "#if") open(range_of(directive), true, {});
    } else if (directive == "#" && !rest.empty()) {
      report.hint("the name must follow the '#' without a space");
    } else if (report) {
      NearestName nearest(directive.substr(1));
      for (const std::string_view known : kDirectives) nearest.consider(known);
      if (reporter_.options().resolve_include) nearest.consider("include");
      if (!nearest.best().empty())
        reporter_.suggest(report, range_of(directive), '#' + nearest.best());
    }
  }

  // Null, after an error, if the text does not start with a name.
  Identifier* macro_name(Range directive, std::string_view rest) {
    const std::string_view name = leading_word(rest);
    if (!name.empty()) return &names_.intern(name);
    reporter_.report(Problem::InvalidDirective, directive, "expected the name of a macro");
    return nullptr;
  }

  void define(Range directive, std::string_view rest) {
    Identifier* name = macro_name(directive, rest);
    if (name == nullptr) return;
    const Range range = range_of(rest.substr(0, name->key.size()));
    if (ascii::is_digit(name->key.front())) {
      reporter_.report(Problem::InvalidDirective, range, "a name cannot start with a digit");
    } else if (name->macro != nullptr && !name->macro->location.is_replaceable()) {
      reporter_
          .report(Problem::MacroRedefined, range, "the macro '{}' is already defined", name->key)
          .note(name->macro->location, "it is defined here")
          .hint("put '#undef {}' first to replace it", name->key);
    } else {
      const std::string_view text = arena_.copy(trim(rest.substr(name->key.size())));
      name->macro = arena_.make(MacroDefinition{text, {&source_, range}});
      note_macro(*name, rest, Occurrence::Role::Definition);
      if (index_ != nullptr) index_->macro_texts.push_back(range_of(rest.substr(name->key.size())));
    }
  }

  void undefine(Range directive, std::string_view rest) {
    Identifier* name = macro_name(directive, rest);
    if (name == nullptr) return;
    if (name->macro == nullptr) {
      reporter_.report(Problem::UndefinedMacro, range_of(leading_word(rest)),
                       "there is no macro '{}' to undefine", name->key);
    }
    note_macro(*name, rest);
    name->macro = nullptr;
  }

  void open(Range directive, bool holds, std::string_view macro, bool tests_ags4 = false) {
    conditionals_.push_back({directive, holds, skipping(), macro, directive.end,
                             macro == kOwnMacro || is_hidden_from_ags(),
                             tests_ags4 || needs_ags4()});
  }

  void open_macro_test(Range directive, std::string_view rest, bool wanted) {
    const Identifier* name = macro_name(directive, rest);
    if (name == nullptr) return open(directive, false, {});
    note_macro(*name, rest);
    open(directive, (name->macro != nullptr) == wanted, name->key,
         name->macro != nullptr && is_macro_of_ags4(name->key));
  }

  void open_version_test(Range directive, std::string_view rest, bool wanted) {
    const std::optional<Version> version = parse_version(rest.substr(0, rest.find(' ')));
    if (!version && !skipping()) {
      reporter_.report(Problem::InvalidDirective, directive, "expected a version, such as 3.6.1");
    }
    open(directive, version && (version_ >= *version) == wanted, {},
         version && *version >= kFirstAgs4Version && version_ >= *version);
  }

  void close_branch(Range directive, std::string_view name) {
    if (conditionals_.size() == file_.outer_conditionals) {
      reporter_.report(Problem::UnbalancedConditional, directive,
                       "this #{} has no #ifdef or #ifver", name);
      return;
    }
    Conditional& last = conditionals_.back();
    if (!last.holds && !last.in_skipped_text && !last.macro.empty()) {
      out_.skipped.push_back({{last.branch_begin, directive.begin},
                              std::string(last.macro),
                              names_.intern(last.macro).macro == nullptr});
    }
    last.holds = !last.holds;
    last.branch_begin = directive.end;
    if (name == "endif") conditionals_.pop_back();
  }

  void start_segment(std::string_view source, bool is_expansion) {
    out_.segments.push_back({to_u32(out_.text.size()), range_of(source), is_expansion});
  }

  struct MacroUse {
    std::size_t position;
    Identifier* name;  // Null, at the end of the text, if there are no more.
  };

  MacroUse find_macro(std::string_view text, std::size_t at) {
    while (at < text.size()) {
      if (ascii::is_word(text[at])) {
        const std::string_view word = leading_word(text.substr(at));
        if (!ascii::is_digit(word.front()) && (at == 0 || text[at - 1] != '.')) {
          Identifier& name = names_.intern(word);
          if (name.macro != nullptr && !name.being_expanded) return {at, &name};
        }
        at += word.size();
      } else {
        at += text[at] == '"' || text[at] == '\'' ? literal_length(text, at) : 1;
      }
    }
    return {text.size(), nullptr};
  }

  void copy_line(std::string_view line) {
    for (std::size_t at = 0; at < line.size() && out_.complete;) {
      const auto [position, name] = find_macro(line, at);
      start_segment(line.substr(at), false);
      out_.text += line.substr(at, position - at);
      if (name == nullptr) return;

      const std::string_view use = line.substr(position, name->key.size());
      start_segment(use, true);
      note_macro(*name, use);
      use_ = {range_of(use), expanded_bytes_};
      expand(*name, 1);
      at = position + use.size();
    }
  }

  void expand(Identifier& macro, std::uint32_t depth) {
    const std::string_view text = macro.macro->text;
    expanded_bytes_ += text.size();
    if (!within_limits(depth)) return;
    // `a-N` subtracts, also when N is negative.
    if (out_.text.ends_with('-') && text.size() > 1 && text[0] == '-' && ascii::is_digit(text[1])) {
      warn_unportable(reporter_, Unportable::NegativeMacro, use_.range, macro.key);
      out_.text += ' ';
    }
    macro.being_expanded = true;
    for (std::size_t at = 0; at < text.size() && out_.complete;) {
      const auto [position, name] = find_macro(text, at);
      out_.text += text.substr(at, position - at);
      if (name == nullptr) break;
      expand(*name, depth + 1);
      at = position + name->key.size();
    }
    macro.being_expanded = false;
  }

  bool within_limits(std::uint32_t depth) {
    if (depth > kMaxNesting) {
      reporter_.report(Problem::NestingTooDeep, use_.range, "macros nest more than {} deep here",
                       kMaxNesting);
    } else if (expanded_bytes_ - use_.bytes_before > kMaxMacroExpansion) {
      reporter_.report(Problem::MacroTooLarge, use_.range, "this macro expands to more than {} MiB",
                       kMaxMacroExpansion / kMebibyte);
    } else if (read_bytes_ + expanded_bytes_ > kMaxFileSize) {
      reporter_.report(Problem::SourceTooLarge, use_.range,
                       "with its macros expanded, the file is larger than {} MiB",
                       kMaxFileSize / kMebibyte);
    } else {
      return true;
    }
    out_.complete = false;
    return false;
  }

  Source& source_;
  const Version& version_;
  Names& names_;
  Arena& arena_;
  const std::function<bool(const std::string&)>& has_read_;
  Reporter& reporter_;

  NameIndex* const index_ = reporter_.index();
  const bool checks_portability_ = reporter_.wants(Problem::NotInAgs);
  PortableLines portable_lines_{source_, names_, reporter_};
  OpenFile file_;
  Preprocessed out_;
  std::vector<Conditional> conditionals_;

  std::size_t include_count_ = 0;
  std::size_t resolved_bytes_ = 0;
  std::size_t read_bytes_ = 0;
  std::size_t expanded_bytes_ = 0;
  struct {
    Range range;
    std::size_t bytes_before;
  } use_{};  // The outermost macro being expanded.
};

}  // namespace

Preprocessed preprocess(Source& source, const Version& version, Names& names, Arena& arena,
                        const std::function<bool(const std::string&)>& has_read,
                        Reporter& reporter) {
  if (source.too_large()) {
    reporter.report(Problem::SourceTooLarge, Range{}, "the file is larger than {} MiB",
                    kMaxFileSize / kMebibyte);
  }
  return Preprocessor(source, version, names, arena, has_read, reporter).run();
}

}  // namespace ccs::compiler
