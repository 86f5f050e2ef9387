#include "tools/cli/describe/description.h"

namespace ccs::tools {

Description describe(const CommandInfo& program, std::span<const CommandInfo> commands) {
  const auto describe_one = [](const CommandInfo& info) {
    Description described{info.name, info.summary, info.details, {help_option()}};
    if (info.make == nullptr) return described;
    std::string format;
    const std::unique_ptr<Command> command = info.make();
    for (Option& option : options_of(*command, format)) {
      option.store = nullptr;  // The variable does not outlive this call.
      described.options.push_back(std::move(option));
    }
    return described;
  };
  Description whole = describe_one(program);
  whole.options.insert(whole.options.begin() + 1, version_option(program.name));
  for (const CommandInfo& command : commands) whole.commands.push_back(describe_one(command));
  return whole;
}

std::vector<std::string> spellings_of(const Option& option) {
  if (option.is_operand()) return {};
  std::vector<std::string> spellings(1);
  for (const char c : option.names) {
    if (c == ',') {
      spellings.emplace_back();
    } else {
      spellings.back() += c;
    }
  }
  return spellings;
}

}  // namespace ccs::tools
