#include "ags/plugin/measuring.h"

#include "ags/bundle/bundle.h"
#include "framework/profiling/profile_file.h"
#include "support/os/files.h"
#include "support/os/process.h"
#include "support/symbol_name.h"

namespace ccs::plugin {

bool Measuring::begin(Engine& engine) {
  path_ = environment_variable(bundle::kProfileVariable);
  if (path_.empty()) return false;
  const bool samples = !environment_variable(bundle::kSamplesVariable).empty();
  const bool counts = !environment_variable(bundle::kCountsVariable).empty();
  if (samples) sampled_.sample(engine).check();
  if (counts) count_runs(engine).check();
  if (!samples && !counts) attach(engine, exact_.emplace()).check();
  return true;
}

void Measuring::note_blocking(const std::string* function) {
  if (exact_) {
    exact_->note_blocking();
  } else if (!path_.empty() && function != nullptr) {
    sampled_.leave_out(std::string(SymbolName(*function).bare));
  }
}

Result<void> Measuring::end(Engine& engine) {
  if (path_.empty()) return {};
  if (exact_) exact_->end_calls();
  sampled_.add(run_counts(engine));
  return replace_file(path_, encode_profile(exact_ ? exact_->profile() : sampled_.profile()));
}

}  // namespace ccs::plugin
