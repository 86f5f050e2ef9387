// Some headers and scripts, one of which has `$0` for the cursor.
#pragma once

#include <gmock/gmock.h>

#include <deque>
#include <string>
#include <vector>

#include "compiler/analysis/references.h"

namespace ccs::test {

using Words = std::vector<std::string>;

class MarkedGame {
 public:
  // "api.sh" is the API header, in place of the standard ones. No other script can import from one
  // whose name starts with "room".
  explicit MarkedGame(std::vector<SourceFile> sources, CompileOptions options = {});
  explicit MarkedGame(const std::string& script, Dialect dialect = Dialect::Ags4)
      : MarkedGame({{"a.asc", script}}, {.dialect = dialect}) {}

  const analysis::CheckedFile& file() const { return *marked_; }
  std::uint32_t offset() const { return offset_; }
  analysis::Files files() const { return files_; }
  // It throws if there is no name at the cursor.
  analysis::Mention name() const;

  // The texts of the files that the edits change, with a '|' between them.
  std::string after(std::vector<analysis::Edit> edits) const;

 private:
  std::deque<analysis::CheckedFile> checked_;
  std::vector<const analysis::CheckedFile*> files_;
  const analysis::CheckedFile* marked_ = nullptr;
  std::uint32_t offset_ = 0;
};

// "a.asc:2:5", both from 1.
std::string place_text(const analysis::Span& span);

}  // namespace ccs::test
