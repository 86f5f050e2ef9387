// Prints a Script for people: its tables, then its code. An operand is shown as it is stored, with
// what it stands for in a comment. Nothing in the script is trusted, its text included.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "ccscript/object_file.h"
#include "linker/script_index.h"
#include "support/utf8.h"

namespace ccs {
namespace {

// A longer literal or source line is cut short where the code mentions it.
constexpr std::size_t kLongestQuote = 100;

// Keeps one line one line, and keeps an object from driving the terminal.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '\n') {
      result += "\\n";
    } else if (c == '\t') {
      result += "\\t";
    } else if (byte < ' ' || byte == 0x7F) {
      result += fmt::format("\\x{:02X}", byte);
    } else {
      result += c;
    }
  }
  return result;
}

std::string shortened(std::string_view text) {
  if (text.size() <= kLongestQuote) return std::string(text);
  std::size_t end = kLongestQuote;
  while (end > 0 && !utf8::starts_character(text[end])) --end;
  return fmt::format("{}...", text.substr(0, end));
}

// The lines of a text, without their indentation.
std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    const std::size_t length = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(shortened(text.substr(0, length)));
    text.remove_prefix(length);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  }
  return lines;
}

std::string register_name(std::uint32_t number) {
  constexpr std::array kNames = {"R0", "SP", "MAR", "AX", "BX", "CX", "OP", "DX"};
  return number < kNames.size() ? kNames[number] : fmt::format("R{}", number);
}

std::optional<std::uint32_t> type_operand(Instruction instruction) {
  switch (instruction.opcode()) {
    case Opcode::NewUserObject2:
    case Opcode::NewArray2: return instruction.literal(1);
    case Opcode::DynamicCast: return instruction.literal();
    default: return std::nullopt;
  }
}

// Bytecode does not say which literals are floats, but few integers look like a likely one.
std::string as_float(std::uint32_t word) {
  const auto value = std::bit_cast<float>(word);
  const bool likely = std::abs(value) >= 1e-6F && std::abs(value) <= 1e9F;
  return likely ? fmt::format("as a float, {}", value) : "";
}

class Listing {
 public:
  Listing(const Script& script, const SourceFinder& find_source)
      : script_(script), index_(script), find_source_(find_source) {}

  std::string print() && {
    line("; {}: version {}, {} words of code, {} bytes of globals", script_.name, script_.version,
         script_.code.size(), script_.globaldata.size());
    print_imports();
    print_exports();
    if (script_.sctoc) print_globals(*script_.sctoc);
    print_literals();
    if (script_.rtti) print_types(*script_.rtti);
    print_code();
    return std::move(out_);
  }

 private:
  template <typename... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    out_ += std::exchange(heading_, {});
    out_ += escaped(fmt::format(format, std::forward<Args>(args)...));
    out_ += '\n';
  }

  // The title appears only if a line follows it.
  void start_table(std::string_view title) { heading_ = fmt::format("\n.{}\n", title); }

  void print_imports() {
    start_table("imports");
    for (std::size_t i = 0; i < script_.imports.size(); ++i) {
      if (!script_.imports[i].empty()) line("{:7}  {}", i, script_.imports[i]);
    }
  }

  void print_exports() {
    start_table("exports");
    for (std::size_t i = 0; i < std::min(script_.exports.size(), script_.export_addr.size()); ++i) {
      const std::uint32_t address = script_.export_addr[i];
      const ExportKind kind = export_kind(address);
      const std::string_view other = kind == ExportKind::Data ? "variable" : "(unknown kind)";
      line("{:7}  {} {}", export_offset(address), kind == ExportKind::Function ? "function" : other,
           script_.exports[i]);
    }
  }

  void print_globals(const ScriptToc& toc) {
    start_table("globals");
    for (const ScriptToc::Variable& global : toc.globals) {
      if ((global.flags & ScriptToc::Variable::kImported) != 0) continue;
      line("{:7}  {}", global.offset,
           declaration(toc.names.at(global.name), global.type_id, global.field_flags,
                       global.element_count));
    }
  }

  void print_literals() {
    start_table("literals");
    for (std::size_t offset = 0; offset < script_.strings.size();) {
      const std::string_view text = script_.strings.c_str() + offset;
      line("{:7}  \"{}\"", offset, text);
      offset += text.size() + 1;
    }
  }

  // An object lists every type of every header. Those that its code and variables use will do.
  void print_types(const Rtti& rtti) {
    start_table("types");
    std::set<std::uint32_t> used = used_types();
    for (const Rtti::Type& type : rtti.types) {
      if ((type.flags & Rtti::Type::kStruct) == 0 || used.erase(type.id) == 0) continue;
      const std::string_view parent = index_.type_name(type.parent_id);
      line("{:7}  {}struct {}{}{}, {} bytes", type.id,
           (type.flags & Rtti::Type::kManaged) != 0 ? "managed " : "", rtti.names.at(type.name),
           parent.empty() ? "" : " extends ", parent, type.size);
      const std::size_t end =
          std::min(std::size_t{type.first_field} + type.field_count, rtti.fields.size());
      for (std::size_t i = type.first_field; i < end; ++i) {
        const Rtti::Field& field = rtti.fields[i];
        line("{:13}  {}", field.offset,
             declaration(rtti.names.at(field.name), field.type_id, field.flags,
                         field.element_count));
      }
    }
  }

  std::set<std::uint32_t> used_types() const {
    std::set<std::uint32_t> used;
    for (const Instruction instruction : index_.instructions()) {
      if (const auto type = type_operand(instruction)) used.insert(*type);
    }
    if (!script_.sctoc) return used;
    for (const auto* variables : {&script_.sctoc->globals, &script_.sctoc->locals}) {
      for (const ScriptToc::Variable& variable : *variables) {
        if ((variable.flags & ScriptToc::Variable::kImported) == 0) used.insert(variable.type_id);
      }
    }
    return used;
  }

  std::string declaration(std::string_view name, std::uint32_t type_id, std::uint32_t flags,
                          std::uint32_t count) const {
    const std::string_view type = index_.type_name(type_id);
    const bool pointer = (flags & Rtti::Field::kPointer) != 0;
    if ((flags & Rtti::Field::kArray) == 0) {
      return fmt::format("{}{} {}", type, pointer ? "*" : "", name);
    }
    return fmt::format("{} {}[{}]", type, name, pointer ? "" : std::to_string(count));
  }

  void print_code() {
    start_table("code");
    std::uint32_t position = 0;
    const auto print_stray_words_up_to = [&](std::size_t end) {
      for (; position < end; ++position) {
        print_labels(position);
        line("{:7}  {:<30}; not an instruction", position,
             fmt::format("{:<15}{}", ".word", script_.code[position]));
      }
      print_labels(position);
    };
    for (const Instruction instruction : index_.instructions()) {
      print_stray_words_up_to(instruction.position());
      print_instruction(instruction);
      position = instruction.end();
    }
    print_stray_words_up_to(script_.code.size());
  }

  void print_labels(std::uint32_t position) {
    if (const std::string_view function = index_.function_at(position); !function.empty()) {
      if (position > 0) out_ += '\n';
      line("{}:", function);
    }
    if (const std::string label = index_.label_at(position); !label.empty()) line("  {}:", label);
  }

  void print_instruction(Instruction instruction) {
    const OpcodeInfo& opcode = info(instruction.opcode());
    std::string text(opcode.mnemonic);
    for (std::uint32_t i = 0; i < opcode.operands.size(); ++i) {
      text = i == 0 ? fmt::format("{:<15}", text) : text + ", ";
      text += operand(instruction, i);
    }
    if (const std::string meaning = comment(instruction); !meaning.empty()) {
      text = fmt::format("{:<29} ; {}", text, meaning);
    }
    line("{:7}  {}", instruction.position(), text);
  }

  std::string operand(Instruction instruction, std::uint32_t i) const {
    const std::uint32_t word = instruction.literal(i);
    if (info(instruction.opcode()).operands[i] == 'r') return register_name(word);
    const std::string label =
        instruction.is_jump() ? index_.label_at(instruction.jump_target()) : "";
    return label.empty() ? std::to_string(static_cast<std::int32_t>(word)) : label;
  }

  std::string comment(Instruction instruction) {
    if (const auto type = type_operand(instruction)) return std::string(index_.type_name(*type));
    if (instruction.is_jump()) {
      return index_.label_at(instruction.jump_target()).empty() ? "leads to no instruction" : "";
    }
    switch (instruction.opcode()) {
      case Opcode::LineNum:
        return source_line(index_.section_at(instruction.position()), instruction.literal());
      case Opcode::LoadSpOffs: return index_.local_loaded_by(instruction);
      case Opcode::LitToReg:
      case Opcode::WriteLit: return literal(index_.fixup_of(instruction), instruction.literal(1));
      default: return {};
    }
  }

  std::string literal(FixupType fixup, std::uint32_t word) const {
    switch (fixup) {
      case FixupType::None: return as_float(word);
      case FixupType::GlobalData: {
        const std::string name = index_.global_at(word);
        return name.empty() ? "a global" : "global " + name;
      }
      case FixupType::Function: return fmt::format("function {}", index_.function_at(word));
      case FixupType::String:
        if (word >= script_.strings.size()) return "a literal that does not exist";
        return fmt::format("\"{}\"",
                           shortened(script_.strings.substr(word, kLongestQuote + 1).c_str()));
      case FixupType::Import:
        if (word >= script_.imports.size()) return "an import that does not exist";
        return "import " + shortened(script_.imports[word]);
      case FixupType::Stack: return "a place on the stack";
      default: return fmt::format("unknown fixup {}", static_cast<int>(fixup));
    }
  }

  std::string source_line(std::string_view section, std::uint32_t number) {
    if (script_.sections.empty()) return {};
    const auto [source, is_new] = sources_.try_emplace(section);
    if (is_new && find_source_) source->second = split_lines(find_source_(section));
    const std::vector<std::string>& lines = source->second;
    if (number == 0 || number > lines.size()) return fmt::format("{}:{}", section, number);
    return fmt::format("{}:{}: {}", section, number, lines[number - 1]);
  }

  const Script& script_;
  const ScriptIndex index_;
  const SourceFinder& find_source_;
  std::map<std::string_view, std::vector<std::string>> sources_;
  std::string heading_;
  std::string out_;
};

}  // namespace

std::string disassemble(const Script& script, const SourceFinder& find_source) {
  return Listing(script, find_source).print();
}

}  // namespace ccs
