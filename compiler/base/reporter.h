// Collects the diagnostics of one file, and applies the options that concern warnings.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "ccscript/compiler.h"
#include "compiler/base/features.h"
#include "compiler/base/name_index.h"
#include "compiler/base/source.h"
#include "support/diagnostics.h"
#include "support/warning_filter.h"

namespace ccs::compiler {

// Adds notes to the diagnostic just reported. It is false if that one was dropped.
class Report {
 public:
  explicit Report(Diagnostic* diagnostic = nullptr) : diagnostic_(diagnostic) {}
  explicit operator bool() const { return diagnostic_ != nullptr; }

  // Points at a related place, unless that is no place in a file.
  template <typename... Args>
  Report note(Location location, fmt::format_string<Args...> message, Args&&... args) const {
    if (location.source != nullptr) add_note(location, message, fmt::make_format_args(args...));
    return *this;
  }

  template <typename... Args>
  Report hint(fmt::format_string<Args...> message, Args&&... args) const {
    add_note({}, message, fmt::make_format_args(args...));
    return *this;
  }

 private:
  void add_note(Location location, fmt::string_view message, fmt::format_args args) const;

  Diagnostic* diagnostic_;
};

class Reporter {
 public:
  Reporter(const CompileOptions& options, const Source& source, NameIndex* index = nullptr)
      : options_(options), source_(source), index_(index) {}

  const CompileOptions& options() const { return options_; }
  const Source& source() const { return source_; }
  // Null unless an editor wants one.
  NameIndex* index() const { return index_; }
  bool has(Feature feature) const { return compiler::has(options_.dialect, feature); }
  // Reports a feature that the dialect lacks, and says whether the dialect has it.
  bool require(Feature feature, Range range) { return has(feature) || refuse(feature, range); }

  template <typename... Args>
  Report report(Problem problem, Range range, fmt::format_string<Args...> message, Args&&... args) {
    return add(problem, {&source_, range}, message, fmt::make_format_args(args...));
  }
  template <typename... Args>
  Report report(Problem problem, Location location, fmt::format_string<Args...> message,
                Args&&... args) {
    return add(problem, location, message, fmt::make_format_args(args...));
  }

  // Tells the index that this text in place of the range would fix what was just reported.
  void offer_fix(const Report& report, Range range, std::string text);
  // Hints at the name that was meant, unless that is empty, and offers it as a fix.
  void suggest(const Report& report, Range written, std::string_view meant);

  // While it is muted, nothing is reported. Gives what it was before.
  bool mute(bool is_muted) { return std::exchange(is_muted_, is_muted); }
  // Whether the warning is on, so that a costly check for it can be skipped.
  bool wants(Problem warning) const {
    return !warnings_silenced_ && is_enabled(options_, id_of(warning), kind_of(warning));
  }
  // For text that the user does not own, or in which an error has left gaps.
  void silence_warnings() { warnings_silenced_ = true; }
  // For text that AGS's preprocessor skips. The ranges must come in order.
  void hide_from_ags(Range range) { hidden_from_ags_.push_back(range); }
  bool is_hidden_from_ags(std::uint32_t offset) const;
  // Likewise for text that only AGS 4 reads.
  void hide_from_ags3(Range range) { hidden_from_ags3_.push_back(range); }
  bool is_hidden_from_ags3(std::uint32_t offset) const;
  std::size_t error_count() const { return error_count_; }

  // In source order.
  Diagnostics take();

 private:
  struct Entry {
    std::uint32_t offset;
    Diagnostic diagnostic;
  };

  bool refuse(Feature feature, Range range);
  bool is_ignored_at(std::string_view id, Location location);
  Report add(Problem problem, Location location, fmt::string_view message, fmt::format_args args);

  const CompileOptions& options_;
  const Source& source_;
  NameIndex* index_;
  std::vector<Entry> entries_;
  std::map<const Source*, IgnoreComments> comments_;  // Read at a source's first warning.
  std::vector<Range> hidden_from_ags_;
  std::vector<Range> hidden_from_ags3_;
  std::size_t error_count_ = 0;
  std::size_t warning_count_ = 0;
  bool warnings_silenced_ = false;
  bool is_muted_ = false;
};

}  // namespace ccs::compiler
