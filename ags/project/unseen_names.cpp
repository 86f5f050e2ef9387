// Files that have errors, or were never compiled, count too. So this reads their words, and knows
// just enough of the grammar to find what they declare outside functions.
#include "ags/project/unseen_names.h"

#include <fmt/core.h>

#include <algorithm>

#include "ags/project/source_tokens.h"
#include "compiler/base/limits.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/os/paths.h"
#include "support/utf8.h"

namespace ccs::project {
namespace {

std::string_view spanning(std::string_view first, std::string_view last) {
  return {first.data(), last.data() + last.size()};
}

// On one line, without comments, and without what only a definition can have.
std::string as_import(std::string_view text) {
  std::string line;
  const char* end = text.data();
  for (std::string_view token = take_token(text); !token.empty(); token = take_token(text)) {
    if (token == "noloopcheck") continue;
    line.append(line.empty() || token.data() == end ? "" : " ").append(token);
    end = text.data();
  }
  return line;
}

Place place_of_word(const SourceFile& file, std::string_view word) {
  const std::string_view text = file.text;
  const auto offset = static_cast<std::size_t>(word.data() - text.data());
  Place place{file.path, 1, 1, static_cast<std::uint32_t>(word.size())};
  std::size_t start = 0;
  for (std::size_t at = 0; at < offset; ++at) {
    if (text[at] != '\n' && (text[at] != '\r' || text[at + 1] == '\n')) continue;
    ++place.line;
    start = at + 1;
  }
  place.column +=
      static_cast<std::uint32_t>(utf8::count_characters(text.substr(start, offset - start)));
  place.source_line = text.substr(start, text.find_first_of("\r\n", start) - start);
  return place;
}

}  // namespace

class UnseenNames::Scanner {
 public:
  Scanner(UnseenNames& names, const Declared& file)
      : names_(names), file_(file), rest_(file.file->text) {}

  void run() {
    for (std::string_view token = next(); !token.empty(); token = next()) {
      if (token != ";" && token != "{") {
        head_.push_back(token);
        continue;
      }
      // A list of initial values does not end its declaration.
      const bool is_value = token == "{" && !head_.empty() && head_.back() == "=";
      if (token == "{") pass_body(find("enum") < head_.size());
      if (is_value) continue;
      read_head(token == "{");
      head_.clear();
    }
  }

 private:
  using Kind = Declared::Kind;

  std::string_view next() {
    std::string_view token = take_token(rest_);
    for (; token == "#"; token = take_token(rest_)) {
      if (rest_.starts_with("define") && take_token(rest_) == "define")
        add(Kind::Other, take_token(rest_));
      // A comment that starts on the directive's line may go on.
      const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
      const std::size_t comment = line.rfind("/*");
      const bool stays_open = comment < line.find("//") && line.find("*/", comment) > line.size();
      rest_.remove_prefix(stays_open ? comment : line.size());
    }
    return token;
  }

  std::size_t find(std::string_view token) const {
    return static_cast<std::size_t>(std::ranges::find(head_, token) - head_.begin());
  }
  std::string_view at(std::size_t index) const { return index < head_.size() ? head_[index] : ""; }

  void add(Kind kind, std::string_view name, std::string_view owner = {},
           std::string_view type = {}, std::string_view head = {}) {
    // What a script imports is defined elsewhere.
    const bool is_import = kind != Kind::Other && (at(0) == "import" || at(0) == "_tryimport");
    const bool is_script =
        file_.home == Declared::Home::Module || file_.home == Declared::Home::Room;
    if (!ascii::is_identifier(name) || (is_import && is_script)) return;
    names_.declared_.emplace(name, Declared{file_.home, file_.file, file_.header_count, file_.unit,
                                            kind, name, owner, type, head});
  }

  void pass_body(bool is_enum) {
    std::string_view before = "{";
    for (std::size_t depth = 1; depth > 0 && !before.empty();) {
      const std::string_view token = next();
      if (is_enum && (before == "{" || before == ",")) add(Kind::Other, token);
      if (token == "{") ++depth;
      if (token == "}") --depth;
      before = token;
    }
  }

  void read_head(bool has_body) {
    const std::size_t keyword = std::min(find("struct"), find("enum"));
    const std::size_t open = find("(");
    if (keyword < head_.size()) {
      add(Kind::Other, at(keyword + 1));
      if (at(keyword + 2) == "extends") names_.parents_[at(keyword + 1)] = at(keyword + 3);
    } else if (at(0) == "export") {
      for (const std::string_view name : head_) names_.exported_.emplace(file_.file, name);
    } else if (open >= find("=")) {
      read_variables();
    } else if (open > 1 && at(open - 2) != ":") {  // A method is declared in its struct.
      const bool extends = at(open + 1) == "this" || at(open + 1) == "static";
      add(has_body || at(0) == "import" ? Kind::Function : Kind::Other, at(open - 1),
          extends ? at(open + 2) : "", {}, spanning(head_.front(), head_.back()));
    }
  }

  void read_variables() {
    std::string_view type;
    for (std::size_t i = 1; i < head_.size(); ++i) {
      const std::string_view after = at(i + 1);
      if (!after.empty() && after != "," && after != "=" && after != "[") continue;
      if (type.empty()) type = spanning(head_.front(), head_[i - 1]);
      const std::string_view name = head_[i];
      std::string_view last = name;
      int depth = 0;
      for (bool in_value = false; ++i < head_.size() && (depth > 0 || head_[i] != ",");) {
        if (head_[i] == "(" || head_[i] == "[") ++depth;
        if (head_[i] == ")" || head_[i] == "]") --depth;
        in_value = in_value || head_[i] == "=";
        if (!in_value) last = head_[i];
      }
      add(type.starts_with("const") ? Kind::Other : Kind::Variable, name, {}, type,
          spanning(name, last));
    }
  }

  UnseenNames& names_;
  Declared file_;
  std::string_view rest_;
  std::vector<std::string_view> head_;  // The declaration so far.
};

void UnseenNames::read_game() {
  using enum Declared::Home;
  for (std::size_t i = 0; i < plan_.headers.size(); ++i) {
    const SourceFile& file = plan_.headers[i].file;
    headers_seen_[file.path] = i + 1;
    Scanner(*this, {Header, &file, i + 1, nullptr}).run();
  }
  for (const Unit& unit : plan_.units) {
    const SourceFile& file = unit.script.file;
    headers_seen_[file.path] = unit.header_count;
    if (unit.kind == UnitKind::Dialogs) continue;
    Scanner(*this, {unit.kind == UnitKind::Room ? Room : Module, &file, unit.header_count, &unit})
        .run();
    if (unit.room_header) Scanner(*this, {RoomObjects, &*unit.room_header, 0, &unit}).run();
  }
}

bool UnseenNames::is_or_extends(std::string_view type, std::string_view base) const {
  for (std::size_t depth = 0; type != base && depth < compiler::kMaxNesting; ++depth) {
    const auto parent = parents_.find(type);
    if (parent == parents_.end()) return false;
    type = parent->second;
  }
  return type == base;
}

std::vector<Note> UnseenNames::explain(const Declared& found, const std::string& user,
                                       std::size_t seen) const {
  using enum Declared::Home;
  if (found.home == RoomObjects) {
    const bool is_hotspot = found.type.find("Hotspot") != std::string_view::npos;
    const std::string_view what = is_hotspot ? "hotspot" : "object";
    return {
        {fmt::format("only {} knows this name, as the {} is in its room",
                     file_name(found.unit->script.file.path), what)},
        {fmt::format("while the player is in that room, other scripts can use '{}[ID]'", what)}};
  }
  const Place place = place_of_word(*found.file, found.name);
  if (found.home == Room) {
    return {{"it is defined here, but other scripts cannot use what a room defines", place},
            {"move it to a script module, and declare it in that module's header"}};
  }
  const std::string module = with_extension(file_name(found.file->path), "");
  const std::string user_module = with_extension(file_name(user), "");
  // The Editor keeps the global script below all modules.
  const bool is_global = ascii::lower(module) == "globalscript";
  const std::string reorder =
      is_global ? fmt::format("{} comes last, so move it to a module above {}", module, user_module)
                : fmt::format("move {} above {} in the list of scripts", module, user_module);
  if (found.home == Header) {
    return {{fmt::format("it is declared in the header of {}, which comes after {}", module,
                         user_module),
             place},
            {reorder}};
  }

  std::vector<Note> notes;
  if (found.kind == Declared::Kind::Other) {
    notes = {{"it is declared here, but other files see only what is in a header", place},
             {fmt::format("move it to {}.ash", module)}};
  } else {
    const bool is_variable = found.kind == Declared::Kind::Variable;
    notes = {{"it is defined here, but no header imports it", place},
             {fmt::format("add 'import {}{}{};' to {}.ash", as_import(found.type),
                          is_variable ? " " : "", as_import(found.head), module)}};
    if (is_variable && !exported_.contains({found.file, found.name})) {
      notes.back().message += fmt::format(", and 'export {};' below the definition", found.name);
    }
  }
  if (found.header_count <= seen) return notes;
  if (is_global) notes.pop_back();
  notes.push_back(
      {is_global ? reorder + ", and declare it in that module's header" : "also, " + reorder});
  return notes;
}

void UnseenNames::amend(Diagnostic& diagnostic) {
  const bool is_member = is(diagnostic, Problem::UnknownMember);
  if (!is_member && !is(diagnostic, Problem::UndeclaredName) &&
      !is(diagnostic, Problem::UnknownType))
    return;
  if (headers_seen_.empty()) read_game();

  // The message quotes the name last, and a member's struct first.
  const std::string_view message = diagnostic.message;
  const auto quoted_at = [&](std::size_t quote) {
    return message.substr(quote + 1, message.find('\'', quote + 1) - quote - 1);
  };
  const std::string_view name = quoted_at(message.rfind('\'', message.rfind('\'') - 1));
  const std::string_view owner = is_member ? quoted_at(message.find('\'')) : "";
  // A dialog's lines have a path of their own.
  const std::string& user = diagnostic.place.file;
  const auto known = headers_seen_.find(user);
  const std::size_t seen = known != headers_seen_.end() ? known->second : plan_.headers.size();

  const Declared* best = nullptr;
  for (auto [entry, end] = declared_.equal_range(name); entry != end; ++entry) {
    const Declared& found = entry->second;
    if (!is_or_extends(owner, found.owner)) continue;
    // The compiler has read that file, and knows better. A script may reuse an obsolete name.
    const bool is_read = found.home == Declared::Home::Header
                             ? found.header_count <= seen
                             : found.unit->script.file.path == user;
    if (is_read && found.file != &plan_.headers.front().file) return;
    if (!is_read && (best == nullptr || found.home < best->home)) best = &found;
  }
  if (best == nullptr) return;
  std::erase_if(diagnostic.notes,
                [](const Note& note) { return note.message.starts_with("did you mean"); });
  for (Note& note : explain(*best, user, seen)) diagnostic.notes.push_back(std::move(note));
}

}  // namespace ccs::project
