#include "framework/profiling/profiler.h"

namespace ccs {

void Profiler::on_enter(const CodeSite& function, bool is_resumed) {
  charge_elapsed_time();
  site_for(function).count += is_resumed ? 0 : 1;
  const bool stays_on_line = !function.module && !calls_.empty();
  const std::uint32_t caller = calls_.empty() ? 0 : calls_.back().chain;
  calls_.push_back({function.number, profile_.chain_to(caller, function.number, calls_.size()),
                    stays_on_line ? calls_.back().line : kNoLine, profile_.total});
  ++open_calls_[function.number];
}

void Profiler::on_leave(const CodeSite& function) noexcept {
  charge_elapsed_time();
  if (calls_.empty()) return;
  if (--open_calls_[calls_.back().function] == 0) {
    profile_.sites[function.number].total += profile_.total - calls_.back().began;
  }
  calls_.pop_back();
}

void Profiler::end_calls() {
  note_blocking();
  while (!calls_.empty()) on_leave(profile_.sites[calls_.back().function].code);
}

void Profiler::on_line(const CodeSite& line) {
  charge_elapsed_time();
  Profile::Site& site = site_for(line);
  site.is_line = true;
  ++site.count;
  calls_.back().line = line.number;
}

void Profiler::on_allocation(std::string_view type, std::size_t bytes) {
  auto entry = profile_.allocations.find(type);
  if (entry == profile_.allocations.end()) {
    entry = profile_.allocations.try_emplace(std::string(type)).first;
  }
  ++entry->second.objects;
  entry->second.bytes += bytes;
}

void Profiler::charge_elapsed_time() {
  const auto now = std::chrono::steady_clock::now();
  const Profile::Time elapsed = now - std::exchange(last_reading_, now);
  if (calls_.empty() || calls_.back().is_blocked) return;
  const Call& call = calls_.back();
  profile_.total += elapsed;
  profile_.sites[call.function].own += elapsed;
  profile_.chains[call.chain].own += elapsed;
  if (call.line != kNoLine) profile_.sites[call.line].own += elapsed;
}

Profile::Site& Profiler::site_for(const CodeSite& code) {
  if (code.number >= profile_.sites.size()) {
    profile_.sites.resize(code.number + 1);
    open_calls_.resize(code.number + 1);
  }
  Profile::Site& site = profile_.sites[code.number];
  if (site.code.function.empty()) site.code = code;
  return site;
}

}  // namespace ccs
