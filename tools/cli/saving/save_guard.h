// Follows a run of `ccs host`, to tell whether its state is fit to be saved.
#pragma once

#include <optional>
#include <string>

#include "ccscript/script_host.h"

namespace ccs::tools {

// Why a state is worse than the one that a flawless run would have left.
struct Flaw {
  enum class Kind {
    Incomplete,    // Something is missing from it. It may be saved, but replaces no file.
    Inconsistent,  // A call was cut short. It is not saved.
  };

  Kind kind;
  std::string reason;
};

class SaveGuard {
 public:
  // While watching, the user mends errors and goes on, and Ctrl-C is the usual end.
  explicit SaveGuard(bool watches) : watches_(watches) {}

  // For all that the ScriptHost reports.
  void note(const Diagnostic& diagnostic);

  // Calls a load or a refresh. Its compile and link errors cut no call short.
  template <typename Load>
  Result<void> loading(const Load& load) {
    is_loading_ = true;
    Result<void> result = load();
    is_loading_ = false;
    return result;
  }

  std::optional<Flaw> find_flaw(const ScriptHost& host) const;

 private:
  bool watches_;
  bool is_loading_ = false;
  bool was_interrupted_ = false;
  bool has_script_error_ = false;
  bool has_load_error_ = false;
  std::string loss_;  // The first.
};

}  // namespace ccs::tools
