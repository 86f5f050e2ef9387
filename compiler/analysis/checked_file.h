// One header or script after the compiler's own passes, with the index that they have filled. It
// never changes: an edit makes a new one, from the same headers.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "ccscript/compiler.h"
#include "compiler/analysis/places.h"
#include "compiler/base/name_index.h"
#include "compiler/check/unit.h"

namespace ccs::analysis {

using compiler::Location;
using compiler::NameIndex;
using compiler::Occurrence;
using compiler::Range;

// Empty for what the compiler itself declares.
Span span_of(Location location);

class CheckedFile {
 public:
  // No other script can import what a PrivateScript defines, as with a room's.
  enum class Kind { ApiHeader, Header, Script, PrivateScript };

  CheckedFile(const Compiler& before, SourceFile file, Kind kind);
  CheckedFile(const CheckedFile&) = delete;
  CheckedFile& operator=(const CheckedFile&) = delete;

  Kind kind() const { return kind_; }
  bool is_header() const { return kind_ == Kind::ApiHeader || kind_ == Kind::Header; }
  const Diagnostics& diagnostics() const { return diagnostics_; }
  // With this file, if it is a header.
  const Compiler& compiler() const { return after_; }
  // Whether they have the very same headers.
  static bool is_same(const Compiler& a, const Compiler& b) { return a.state_ == b.state_; }
  bool has(compiler::Feature feature) const;
  // Of a script. It fails if the script or one of its headers has an error.
  Result<Script> emit() const;

  const compiler::Unit& unit() const { return *unit_; }
  const NameIndex& index() const { return index_; }
  std::string_view text() const { return unit_->source.text(); }
  std::string_view text(Range range) const { return unit_->source.text(range); }

  // Whether it is that file, or includes it.
  bool has_file(std::string_view path) const {
    return unit_->source.find_line(path, 1).has_value();
  }
  // A column past the end of its line counts as that end.
  std::optional<std::uint32_t> offset_of(std::string_view path, Position position) const;
  Span span_of(Range range) const { return analysis::span_of({&unit_->source, range}); }
  bool is_in(std::string_view path, Range range) const;

  // Those that touch the offset. Where a macro is used, it comes first.
  std::span<const Occurrence> occurrences_at(std::uint32_t offset) const;
  // The last of those at the token that is no macro, or null.
  const Occurrence* symbol_at(std::size_t token) const;
  // False for what a macro has brought in.
  bool is_written(const Occurrence& found) const { return text(found.range) == found.name; }

  // How many tokens end at or before the offset.
  std::size_t tokens_before(std::uint32_t offset) const;
  // Outside the file, that is the kind of its end.
  int token_kind(std::size_t token) const;
  Range token_range(std::size_t token) const { return index_.tokens[token].range; }
  // The bracket that opens what this one closes.
  std::optional<std::size_t> opener_of(std::size_t token) const;

  bool is_in_scope(Range scope, std::uint32_t offset) const;
  // The function whose head or body has the offset, or null.
  const NameIndex::Scope* function_at(std::uint32_t offset) const;

 private:
  Kind kind_;
  Compiler after_;
  std::shared_ptr<const compiler::Unit> unit_;
  NameIndex index_;
  Diagnostics diagnostics_;
};

// All the files of a game, headers included.
using Files = std::span<const CheckedFile* const>;

}  // namespace ccs::analysis
