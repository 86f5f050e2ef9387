#include "tests/harness/assembler.h"

#include <algorithm>
#include <bit>
#include <map>
#include <stdexcept>

#include "ccscript/opcodes.h"

namespace ccs::test {
namespace {

class Assembler {
 public:
  explicit Assembler(std::string_view text) : rest_(text) {}

  Script run() && {
    for (std::string word = next(); !word.empty(); word = next()) add_statement(word);
    for (const LabelUse& use : label_uses_) {
      script_.code[use.position] = static_cast<std::int32_t>(labels_.at(use.label) - use.origin);
    }
    return std::move(script_);
  }

 private:
  struct LabelUse {
    std::string label;
    std::uint32_t position;
    std::uint32_t origin;
  };

  // A quoted text keeps its opening quote.
  std::string next() {
    constexpr std::string_view kSeparators = " \n,;";
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kSeparators), rest_.size()));
    const std::string_view word = rest_.substr(
        0, rest_.starts_with('"') ? rest_.find('"', 1) : rest_.find_first_of(kSeparators));
    rest_.remove_prefix(std::min(word.size() + 1, rest_.size()));
    return std::string(word);
  }

  static std::int32_t number(const std::string& word) {
    if (word.find('.') != std::string::npos) return std::bit_cast<std::int32_t>(std::stof(word));
    return static_cast<std::int32_t>(std::stoll(word, nullptr, 0));
  }
  static bool is_number(const std::string& word) { return word.find_first_of("-0123456789") == 0; }
  std::uint32_t here() const { return static_cast<std::uint32_t>(script_.code.size()); }

  void add_statement(std::string word) {
    if (word == "globals") return script_.globaldata.resize(std::stoul(next()));
    if (word == "export") {
      word = next();
      return add_export(word, ExportKind::Data, static_cast<std::uint32_t>(number(next())));
    }
    if (is_number(word)) return script_.code.push_back(number(word));
    if (word.ends_with(':')) {
      word.pop_back();
      labels_[word] = here();
      if (word.find('$') != std::string::npos) add_export(word, ExportKind::Function, here());
      return;
    }
    const auto* opcode = std::ranges::find(kOpcodes, word, &OpcodeInfo::mnemonic);
    if (opcode == kOpcodes.end()) throw std::invalid_argument(word + " is not a mnemonic");
    script_.code.push_back(static_cast<std::int32_t>(opcode - kOpcodes.begin()));
    for (const char kind : opcode->operands) script_.code.push_back(operand(kind, next()));
  }

  void add_export(const std::string& name, ExportKind kind, std::uint32_t offset) {
    script_.exports.push_back(name);
    script_.export_addr.push_back(export_address(kind, offset));
  }

  std::int32_t operand(char kind, const std::string& word) {
    if (is_number(word)) return number(word);
    if (kind == 'r') {
      constexpr std::array<std::string_view, kRegisterCount> kNames = {"",   "SP", "MAR", "AX",
                                                                       "BX", "CX", "OP",  "DX"};
      return static_cast<std::int32_t>(std::ranges::find(kNames, word) - kNames.begin());
    }
    const std::string rest = word.substr(1);
    if (word.starts_with("global+")) return fixup(FixupType::GlobalData, offset_in(word));
    if (word.starts_with("stack+")) return fixup(FixupType::Stack, offset_in(word));
    if (word.starts_with('"')) {
      script_.strings += rest + '\0';
      return fixup(FixupType::String, script_.strings.size() - word.size());
    }
    if (word.starts_with('@')) {
      script_.imports.push_back(rest);
      return fixup(FixupType::Import, script_.imports.size() - 1);
    }
    const bool is_function = word.starts_with('&');
    label_uses_.push_back({is_function ? rest : word, here(), kind == 'j' ? here() + 1 : 0});
    return is_function ? fixup(FixupType::Function, 0) : 0;
  }

  static std::size_t offset_in(const std::string& word) {
    return std::stoul(word.substr(word.find('+')));
  }

  std::int32_t fixup(FixupType type, std::size_t value) {
    script_.fixups.push_back(here());
    script_.fixuptypes.push_back(type);
    return static_cast<std::int32_t>(value);
  }

  std::string_view rest_;
  Script script_;
  std::map<std::string, std::uint32_t> labels_;
  std::vector<LabelUse> label_uses_;
};

}  // namespace

Script assemble(std::string_view text, std::string name) {
  Script script = Assembler(text).run();
  script.name = std::move(name);
  return script;
}

}  // namespace ccs::test
