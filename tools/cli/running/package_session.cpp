#include "tools/cli/running/package_session.h"

#include <algorithm>

#include "tools/cli/running/host_setup.h"

namespace ccs::tools {

bool need_script_host(const std::vector<PackageInfo>& packages) {
  return std::ranges::any_of(packages, &PackageInfo::needs_script_host);
}

PackageSession::PackageSession(Engine& engine, Console& console, PackageOptions options) {
  if (options.script_host == nullptr &&
      need_script_host(console.take(resolve_packages(options.search, options.load_at_start),
                                    ExitStatus::BadInput))) {
    ScriptHostOptions settings = options_without_entries(console);
    settings.report = [this, &console](const Diagnostic& diagnostic) {
      if (diagnostic.severity == Severity::Warning) return console.report(diagnostic);
      errors_.push_back(diagnostic);
    };
    options.script_host = &own_host_.emplace(engine, std::move(settings));
  }
  try {
    manager_.emplace(engine, std::move(options));
  } catch (const Error& error) {
    throw Failure{ExitStatus::BadInput, error.diagnostics()};
  }
  if (own_host_) own_host_->start();
}

void PackageSession::frame() {
  own_host_->frame();
  if (!errors_.empty()) throw Error(std::exchange(errors_, {}));
}

}  // namespace ccs::tools
