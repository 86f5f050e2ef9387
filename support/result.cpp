#include "ccscript/diagnostic.h"

namespace ccs {
namespace {

std::string text_of_all(const Diagnostics& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += to_text(diagnostic);
  return text;
}

}  // namespace

Error::Error(Diagnostics errors)
    : std::runtime_error(text_of_all(errors)), diagnostics_(std::move(errors)) {}

Result<void>::Result(Diagnostics errors) {
  if (!errors.empty()) diagnostics_ = std::make_shared<const Diagnostics>(std::move(errors));
}

const Diagnostics& Result<void>::diagnostics() const {
  static const Diagnostics kNone;
  return diagnostics_ != nullptr ? *diagnostics_ : kNone;
}

void Result<void>::raise() const { throw Error(diagnostics()); }

}  // namespace ccs
