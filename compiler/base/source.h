// A file's text, and the way from an offset in it to a line and column. Every later pass knows
// positions only as offsets in this text. The preprocessor splices included files into it, so
// offsets are always in the order of reading.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/compiler.h"

namespace ccs::compiler {

// Byte offsets, from `begin` up to but without `end`.
struct Range {
  std::uint32_t begin;
  std::uint32_t end;
};

// AGS's preprocessor joins files into one text, with this literal and a name on a line before each.
inline constexpr std::string_view kSectionMarker = "\"__NEWSCRIPTSTART_";

// One line of the text, as messages and objects should name it.
struct Line {
  Range range{};  // With its line end.
  std::uint32_t number = 0;
  const LineOrigin* origin = nullptr;
};

class Source {
 public:
  explicit Source(SourceFile file);

  const std::string& path() const { return file_.path; }
  const std::string& name() const { return file_.name; }
  bool too_large() const { return too_large_; }
  // Whether more than white space followed a NUL, at which the text ends.
  bool is_cut_short() const { return is_cut_short_; }

  bool ends_in_control_z() const { return ends_in_control_z_; }
  // Empty if the file is too large.
  std::string_view text() const { return file_.text; }
  std::string_view text(Range range) const {
    return text().substr(range.begin, range.end - range.begin);
  }

  // What an earlier input at a console has declared can be declared again.
  void allow_replacing() { is_replaceable_ = true; }
  bool is_replaceable() const { return is_replaceable_; }
  // A standard header, or AGS's own.
  void mark_as_api() { is_api_ = true; }
  bool is_api() const { return is_api_; }
  bool is_foreign() const { return file_.is_foreign; }

  Line line_at(std::uint32_t offset) const;
  Place place(Range range) const;
  // The line that messages give the wanted path and this number, with its line end.
  std::optional<Range> find_line(std::string_view wanted, std::uint32_t number) const;
  const std::string& path_of(const Line& line) const {
    return line.origin != nullptr ? line.origin->path : path();
  }

  // Gives the text away, as a source of its own.
  Source take_text();
  // Adds whole lines of a file, which keep their path and numbers. Returns where they start.
  std::uint32_t append(const Source& file, Range lines);

  // The structs of an included file have its `home`, so that all who include it share them.
  void set_home(const std::string& included_path, std::string home);
  bool includes(const std::string& path) const { return homes_.contains(path); }
  // Null outside included files.
  const std::string* home_at(std::uint32_t offset) const;

 private:
  void add_marked_origins();

  SourceFile file_;
  bool too_large_ = false;
  bool is_cut_short_ = false;
  bool ends_in_control_z_ = false;
  bool is_replaceable_ = false;
  bool is_api_ = false;
  std::vector<std::uint32_t> line_starts_;
  std::map<std::string, std::string> homes_;
};

struct Location {
  const Source* source = nullptr;  // Null for what the compiler itself declares.
  Range range{};

  bool is_replaceable() const { return source != nullptr && source->is_replaceable(); }
  bool is_api() const { return source != nullptr && source->is_api(); }
  bool is_foreign() const { return source != nullptr && source->is_foreign(); }
};

// For sizes and positions that the limits keep far below 2^32.
constexpr std::uint32_t to_u32(std::size_t value) { return static_cast<std::uint32_t>(value); }

}  // namespace ccs::compiler
