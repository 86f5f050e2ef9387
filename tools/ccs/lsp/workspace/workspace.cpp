#include "tools/ccs/lsp/workspace/workspace.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "ccscript/project.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "support/utf8.h"
#include "tools/cli/console.h"

namespace ccs::lsp {
namespace {

std::size_t bytes_of_characters(std::string_view text, std::size_t count) {
  std::size_t at = 0;
  while (at < text.size() && (!utf8::starts_character(text[at]) || count-- > 0)) ++at;
  return at;
}

bool clashes_with_header(const CheckedFile& file) {
  return has(file.diagnostics(), Problem::Redefinition) ||
         has(file.diagnostics(), Problem::ConflictingDeclaration) ||
         has(file.diagnostics(), Problem::MacroRedefined);
}

}  // namespace

void Workspace::set_text(const std::string& path, Text text) {
  open_.insert_or_assign(path, std::move(text));
  edited_.insert(path);
}

void Workspace::close(const std::string& path) {
  open_.erase(path);
  edited_.insert(path);
  needs_load_ = needs_load_ || !stamps_.contains(path);
}

std::map<std::string, std::uint64_t> Workspace::stamp_files() {
  std::map<std::string, std::uint64_t> stamps;
  for (const std::string& path : files_on_disk()) stamps[path] = change_stamp(path);
  return stamps;
}

bool Workspace::look_at_disk() {
  if (needs_load_) return true;
  std::map<std::string, std::uint64_t> now = stamp_files();
  if (now == stamps_) return false;
  needs_load_ = now.size() != stamps_.size();
  for (const auto& [path, stamp] : now) {
    const auto known = stamps_.find(path);
    if (known != stamps_.end() && known->second == stamp) continue;
    edited_.insert(path);
    // Only a script can change without changing how the files belong together.
    const auto slot =
        std::ranges::find(slots_, path, [](const Slot& each) { return each.file.path; });
    needs_load_ = needs_load_ || known == stamps_.end() || known->second == 0 || stamp == 0 ||
                  slot == slots_.end() || extension_of(path) != ".asc";
  }
  stamps_ = std::move(now);
  return true;
}

void Workspace::update() {
  for (const std::string& path : std::exchange(edited_, {})) {
    closed_.erase(path);
    if (!take_edit(path)) needs_load_ = true;
  }
  if (std::exchange(needs_load_, false)) reload();
}

// False if the file is not simply the text of some slots.
bool Workspace::take_edit(const std::string& path) {
  bool is_taken = false;
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    Slot& slot = slots_[i];
    if (slot.file.path == path) {
      if (slot.kind == CheckedFile::Kind::ApiHeader || slot.file.is_foreign) return false;
      Result<SourceFile> file = read(path);
      if (!file || !slot.problems.empty()) return false;
      is_taken = true;
      if (file->text == slot.file.text) continue;
      slot.file.text = std::move(file->text);
      invalidate(i);
    } else if (slot.checked != nullptr && slot.checked->unit().source.includes(path)) {
      is_taken = true;
      invalidate(i);
    }
  }
  return is_taken;
}

void Workspace::invalidate(std::size_t slot) {
  slots_[slot].base.reset();
  slots_[slot].is_ready = false;
  for (Slot& later : std::span(slots_).subspan(slot)) {
    if (later.after && !slots_[*later.after].is_ready) later.is_ready = false;
  }
}

// After a failure the old slots stay, so that a project file can be edited in peace.
void Workspace::reload() {
  problems.clear();
  closed_.clear();
  const std::map<std::string, std::uint64_t> earlier = stamp_files();
  try {
    std::vector<Slot> fresh = load();
    std::map<std::string_view, const Slot*> before;
    for (const Slot& slot : slots_) before.emplace(slot.file.path, &slot);
    for (Slot& slot : fresh) {
      const auto old = before.find(slot.file.path);
      if (old == before.end() || slot.prepare || old->second->kind != slot.kind ||
          old->second->file.text != slot.file.text) {
        continue;
      }
      slot.checked = old->second->checked;
      slot.base = old->second->base;
    }
    slots_ = std::move(fresh);
  } catch (const Error& error) {
    problems = error.diagnostics();
  } catch (const tools::Failure& failure) {
    problems = failure.diagnostics;
    if (problems.empty()) {
      problems = tools::bad_call("a header from the command line has errors").diagnostics;
    }
  }
  // A file that was written meanwhile must still count as changed.
  stamps_ = stamp_files();
  for (auto& [path, stamp] : stamps_) {
    if (const auto old = earlier.find(path); old != earlier.end()) stamp = old->second;
  }
}

Result<SourceFile> Workspace::read(const std::string& path) const {
  if (const auto open = open_.find(path); open != open_.end()) {
    return SourceFile{path, open->second.whole()};
  }
  const Result<std::string> bytes = read_file(path);
  Result<SourceFile> file = bytes ? decode(path, *bytes) : bytes.diagnostics();
  // An editor does not count the mark.
  if (file && file->text.starts_with("\xEF\xBB\xBF")) file->text.erase(0, 3);
  return file;
}

Workspace::Slot Workspace::read_slot(const std::string& path, CheckedFile::Kind kind,
                                     std::optional<std::size_t> after) const {
  Result<SourceFile> file = read(path);
  Diagnostics errors = file.diagnostics();
  return {file ? *std::move(file) : SourceFile{path, ""}, kind, after, {}, std::move(errors)};
}

void Workspace::add_test(const std::string& path, Slot like, std::vector<Slot>& slots) const {
  if (const std::string own = with_extension(path, ".ash"); is_open(own) || is_regular_file(own)) {
    slots.push_back(read_slot(own, CheckedFile::Kind::Header, like.after));
    like.after = slots.size() - 1;
    like.otherwise.reset();
  }
  slots.push_back(read_slot(path, like.kind, like.after));
  slots.back().otherwise = like.otherwise;
}

const Text& Workspace::text_of(const std::string& path) {
  if (const auto open = open_.find(path); open != open_.end()) return open->second;
  const auto [known, is_new] = closed_.try_emplace(path);
  if (!is_new) return known->second;
  if (Result<SourceFile> file = read(path)) known->second = Text(std::move(file->text));
  return known->second;
}

bool Workspace::has_file(const std::string& path) const {
  return stamps_.contains(path) || open_.contains(path);
}

void Workspace::check(Slot& slot) {
  const auto headers = [&](std::optional<std::size_t> last) {
    return last ? slots_[*last].checked->compiler() : *root;
  };
  const Compiler base = headers(slot.after);
  if (!slot.base || !CheckedFile::is_same(*slot.base, base)) {
    Compiler prepared = base;
    if (slot.prepare) slot.prepare(prepared);
    slot.checked = std::make_shared<const CheckedFile>(prepared, slot.file, slot.kind);
    if (slot.otherwise && clashes_with_header(*slot.checked)) {
      slot.checked =
          std::make_shared<const CheckedFile>(headers(*slot.otherwise), slot.file, slot.kind);
    }
    slot.base = base;
  }
  slot.is_ready = true;
}

const CheckedFile& Workspace::checked(std::size_t slot) {
  std::vector<std::size_t> needed;
  for (std::optional at = slot; at && !slots_[*at].is_ready; at = slots_[*at].after) {
    needed.push_back(*at);
  }
  for (; !needed.empty(); needed.pop_back()) check(slots_[needed.back()]);
  return *slots_[slot].checked;
}

std::optional<std::size_t> Workspace::slot_of(const std::string& path) {
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (slots_[i].file.path == path) return i;
  }
  return std::nullopt;
}

const CheckedFile* Workspace::checked_file(const std::string& path) {
  const std::optional<std::size_t> slot = slot_of(path);
  return slot ? &checked(*slot) : nullptr;
}

std::optional<Workspace::Cursor> Workspace::cursor_at(const std::string& path, Position position) {
  const CheckedFile* file = checked_file(path);
  const auto offset = file != nullptr ? file->offset_of(path, position) : std::nullopt;
  return offset ? std::optional(Cursor{file, *offset}) : std::nullopt;
}

std::vector<const CheckedFile*> Workspace::all_files() {
  for (std::size_t i = 0; i < slots_.size(); ++i) checked(i);
  return ready_files();
}

std::vector<const CheckedFile*> Workspace::ready_files() const {
  std::vector<const CheckedFile*> files;
  for (const Slot& slot : slots_) {
    if (slot.is_ready) files.push_back(slot.checked.get());
  }
  return files;
}

bool Workspace::check_next() {
  const auto slot = std::ranges::find(slots_, false, &Slot::is_ready);
  if (slot != slots_.end()) check(*slot);
  return slot != slots_.end();
}

bool Workspace::is_text_file(const std::string& path) const {
  const auto stamp = stamps_.find(path);
  const bool exists =
      stamp != stamps_.end() ? stamp->second != 0 : is_absolute(path) && is_regular_file(path);
  return open_.contains(path) || (exists && extension_of(path) != ".crm");
}

std::optional<Span> Workspace::locate(const Span& span) {
  return is_text_file(span.path) ? std::optional(span) : std::nullopt;
}

analysis::Renaming Workspace::rename(analysis::Mention target, std::string_view new_name) {
  if (const Diagnostic* error = find_error(problems)) throw analysis::Refusal(error->message);
  for (const Slot& slot : slots_) {
    const Diagnostic* error = find_error(slot.problems);
    if (error == nullptr || !is_absolute(error->place.file)) continue;
    throw analysis::Refusal(fmt::format("{} may have the name too, but {}",
                                        file_name(error->place.file), error->message));
  }
  const std::string_view old_name = target.name->name;
  analysis::Renaming renaming = analysis::plan_rename(all_files(), target, new_name);
  extend_renaming(*target.name, new_name, renaming);
  for (const Span& span : std::exchange(renaming.spans, {})) {
    const std::optional<Span> found = locate(span);
    const std::string_view line = found ? text_of(found->path).line(found->begin.line) : "";
    if (!found || found->end.column > line.size() || found->end.line != found->begin.line ||
        line.substr(0, found->end.column).substr(found->begin.column) != old_name) {
      throw analysis::Refusal(fmt::format("'{}' is also at {}, where it cannot be changed",
                                          old_name, analysis::describe(span)));
    }
    renaming.spans.insert(*found);
  }
  return renaming;
}

Span Workspace::span_in(const Text& text, const Place& place) {
  const std::uint32_t number = std::max(place.line, 1U) - 1;
  const std::string_view line = text.line(number);
  const auto at = [&](std::size_t column) {
    return text.position_of(text.offset_of({number, 0}) + column);
  };
  if (place.column == 0) {
    const std::string_view words = ascii::trim(line);
    const auto indent = static_cast<std::size_t>(words.data() - line.data());
    return {place.file, at(indent), at(indent + words.size())};
  }
  // In a line that is too long to quote, the compiler counts bytes.
  const std::size_t begin = place.source_line.empty()
                                ? std::min<std::size_t>(place.column - 1, line.size())
                                : bytes_of_characters(line, place.column - 1);
  return {place.file, at(begin), at(begin + bytes_of_characters(line.substr(begin), place.length))};
}

std::optional<Span> Workspace::locate_place(const Place& place) {
  if (!is_text_file(place.file)) return std::nullopt;
  return span_in(text_of(place.file), place);
}

Finding Workspace::finding_of(Diagnostic diagnostic) {
  Finding finding{{home_}, {}, {}};
  for (const Note& note : diagnostic.notes) finding.notes.push_back(locate_place(note.place));
  if (const std::optional<Span> own = locate_place(diagnostic.place)) {
    finding.span = *own;
  } else if (!diagnostic.place.file.empty()) {
    diagnostic.message.insert(0, std::string(file_name(diagnostic.place.file)) + ": ");
    const auto note =
        std::ranges::find_if(finding.notes, [](auto& span) { return span.has_value(); });
    if (note != finding.notes.end()) finding.span = **note;
  }
  finding.diagnostic = std::move(diagnostic);
  return finding;
}

std::optional<std::vector<Finding>> Workspace::quick_findings(const std::string& path) {
  const std::optional<std::size_t> slot = has_errors(problems) ? std::nullopt : slot_of(path);
  if (!slot) return std::nullopt;
  std::vector<Finding> findings;
  for (const Diagnostic& diagnostic : checked(*slot).diagnostics()) {
    if (diagnostic.place.file == path) findings.push_back(finding_of(diagnostic));
  }
  for (const Finding& old : of_whole_) {
    if (old.span.path == path &&
        text_of(path).line(old.span.begin.line) == old.diagnostic.place.source_line) {
      findings.push_back(old);
    }
  }
  return findings;
}

WholeCheck Workspace::whole_check() {
  if (has_errors(problems)) return [] { return Diagnostics(); };
  all_files();
  return make_whole_check();
}

WholeCheck Workspace::make_whole_check() {
  Diagnostics all;
  for (const Slot& slot : slots_) {
    if (slot.is_quiet && !is_open(slot.file.path)) continue;
    append(all, slot.problems);
    append(all, slot.checked->diagnostics());
  }
  return [all] { return all; };
}

std::vector<Finding> Workspace::all_findings(Diagnostics found) {
  std::vector<Finding> findings;
  for (const Diagnostic& problem : problems) {
    findings.push_back(finding_of(problem));
    const Finding first = findings.back();
    // The author must not take a file without errors for a good one.
    for (const auto& [path, text] : open_) {
      if (!is_error(problem) || path == first.span.path) continue;
      findings.emplace_back(first).span = span_in(text, {path});
    }
  }
  of_whole_.clear();
  // Entries share headers, and so their diagnostics.
  std::set<std::tuple<Span, std::string>> seen;
  for (Diagnostic& diagnostic : found) {
    Finding finding = finding_of(std::move(diagnostic));
    if (!seen.emplace(finding.span, finding.diagnostic.message).second) continue;
    findings.push_back(finding);
    if (std::ranges::count(project_warning_ids(), finding.diagnostic.id) == 0) continue;
    finding.diagnostic.place.source_line = text_of(finding.span.path).line(finding.span.begin.line);
    of_whole_.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace ccs::lsp
