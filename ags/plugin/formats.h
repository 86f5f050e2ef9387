// Formats: AGS translates each one before it fills the placeholders.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ags/plugin/bridge.h"
#include "ags/plugin/c_call.h"

namespace ccs::plugin {

using FormatCall = CCall<96>;

class Formats {
 public:
  Formats(Bridge& bridge, bool translates);

  std::string fill(Word format, std::span<const Word> arguments) const;

  // Adds the format and its arguments to the call of a variadic function of AGS's engine. `text`
  // must outlive the call.
  void pass(Word format, std::span<const Word> arguments, FormatCall& call,
            std::string& text) const;

 private:
  const char* translated(const char* text) const {
    return translate_ != nullptr ? translate_(text) : text;
  }
  bool fit(std::string_view conversions, std::span<const Word> arguments) const;

  Bridge& bridge_;
  const char* (*translate_)(const char*) = nullptr;
};

// The format that gives exactly this text.
std::string as_format(std::string_view text);

// Adds what makes such a function show exactly this text.
void pass_text(const std::string& text, FormatCall& call);

// Shows the player a message, and waits.
void display(AgsEngine ags, const std::string& text);

}  // namespace ccs::plugin
