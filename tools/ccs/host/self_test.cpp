#include "tools/ccs/host/self_test.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/ascii.h"
#include "support/json.h"

namespace ccs::tools {

void SelfTest::fail(std::string_view stage, const Diagnostic& error) {
  const std::string text = to_text(error);
  write("failed", stage, std::string_view(text).substr(0, text.find('\n')));
}

bool SelfTest::conclude(const ScriptHost& host, const Diagnostics& errors) {
  const std::vector<EntryInfo> entries = host.entries();
  for (const EntryInfo& entry : entries) {
    if (entry.errors.empty()) continue;
    fail(ascii::lower(to_string(entry.stage)), entry.errors.front());
    return false;
  }
  const auto waiting = std::ranges::find(entries, EntryState::Starting, &EntryInfo::state);
  if (!errors.empty()) {
    fail(host.frame_index() == 0 ? "discovery" : "run", errors.front());
  } else if (waiting != entries.end()) {
    write("failed", "start", fmt::format("'{}' has not finished starting", waiting->manifest.id));
  } else {
    write("ok", "done", fmt::format("entries checked: {}", entries.size()));
  }
  return errors.empty() && waiting == entries.end();
}

void SelfTest::write(std::string_view status, std::string_view stage, std::string_view message) {
  if (path_.empty()) return;
  console_.write(
      path_, json_text(Json{{"status", status}, {"stage", stage}, {"message", message}}) + '\n');
}

}  // namespace ccs::tools
