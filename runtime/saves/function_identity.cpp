#include "runtime/saves/function_identity.h"

#include <algorithm>
#include <set>

#include "runtime/saves/frame_maps.h"

namespace ccs::saves {
namespace {

class Identifier {
 public:
  Identifier(Catalog& catalog, const Function& function)
      : catalog_(catalog),
        function_(function),
        module_(*function.module),
        place_(catalog.place_of(function.module)),
        instructions_(instructions_of(function)) {}

  SavedFunction run() && {
    for (const std::uint32_t position : instructions_) add({module_.script.code, position});
    use_signature(function_);
    if (const ScriptToc::Function* declaration = catalog_.declaration_of(function_)) {
      for (const ScriptToc::Variable& local : locals_of(function_, *declaration)) {
        use_type(catalog_.types_of(place_)->describe(declared_type(function_, local)));
      }
    }
    return {place_, catalog_.name_of(function_),
            static_cast<std::uint32_t>(&function_ - module_.bodies.data()), hash_of(code_.bytes()),
            std::move(uses_)};
  }

 private:
  void add(Instruction instruction) {
    const Opcode opcode = instruction.opcode();
    code_.put(to_word(number_of(opcode)));
    if (instruction.is_jump())
      return code_.put(number_at(instructions_, instruction.jump_target()));
    const std::uint32_t type_operand =
        opcode == Opcode::DynamicCast                                     ? 0
        : opcode == Opcode::NewUserObject2 || opcode == Opcode::NewArray2 ? 1
                                                                          : kNone;
    for (std::uint32_t i = 0; i < info(opcode).operands.size(); ++i) {
      if (i == type_operand) {
        use_type(catalog_.types_of(place_)->element_with_id(instruction.literal(i)));
      } else {
        add_operand(instruction, i);
      }
    }
  }

  void add_operand(Instruction instruction, std::uint32_t operand) {
    const std::uint32_t position = instruction.position() + 1 + operand;
    const Word word = instruction.literal(operand);
    code_.put(number_of(module_.map.fixups[position]));
    switch (module_.map.fixups[position]) {
      case FixupType::GlobalData: return add_global(module_.data.address + word, instruction);
      case FixupType::String: code_.put(module_.script.strings.c_str() + word); return code_.put(0);
      case FixupType::Function:
        return add_callee(catalog_.name_of(module_.function_at(word)), &module_.function_at(word));
      case FixupType::Import: return add_import(module_.import_at(position));
      default: return code_.put(word);
    }
  }

  void add_global(Address address, Instruction load) {
    const std::uint32_t index = has_names(module_) ? global_loaded_by(load, address) : kNone;
    if (index == kNone) return code_.put(address - module_.data.address);
    code_.put(address - catalog_.globals()[index].address);
    uses_.push_back({index, {}, catalog_.globals()[index].layout});
  }

  // An empty struct shares its address with the next global, but only its methods can be called.
  std::uint32_t global_loaded_by(Instruction load, Address address) const {
    const std::uint32_t empty = catalog_.empty_global_at(address);
    const std::uint32_t other = catalog_.global_around(address);
    const std::uint32_t next = number_at(instructions_, load.end());
    if (empty == kNone || next == instructions_.size()) return other;
    const Opcode opcode = function_.at(instructions_[next]).opcode();
    const Layout& layout = catalog_.layouts()[catalog_.globals()[other].layout];
    const bool is_object = opcode == Opcode::CallObj || opcode == Opcode::PushReg;
    return is_object && (layout.is_number() || layout.is_handle()) ? empty : other;
  }

  // Before a reload is committed, the symbol may still be that of the old version.
  void add_import(const Module::Import& import) {
    const std::string name(SymbolName(import.name).bare);
    const std::uint32_t owner = catalog_.place_of(import.symbol.owner);
    if (import.symbol.kind != Symbol::Kind::Variable) {
      return add_callee(name, owner != kHost ? catalog_.find_function(owner, name) : nullptr);
    }
    const std::uint32_t index = catalog_.find_global(owner, name);
    uses_.push_back(index != kNone ? Use{index, {}, catalog_.globals()[index].layout}
                                   : Use{kNone, name});
  }

  void add_callee(std::string name, const Function* callee) {
    uses_.push_back({kNone, std::move(name)});
    if (callee != nullptr && callees_.insert(callee).second) use_signature(*callee);
  }

  void use_signature(const Function& function) {
    const ScriptToc::Function* declaration = catalog_.declaration_of(function);
    if (declaration == nullptr) return;
    ModuleLayouts& types = *catalog_.types_of(catalog_.place_of(function.module));
    use_type(catalog_.owner_of(catalog_.place_of(function.module), catalog_.name_of(function)));
    use_type(types.describe({declaration->return_type_id, declaration->return_field_flags}));
    const std::vector<ScriptToc::Parameter>& all = function.module->script.sctoc.value().parameters;
    const std::size_t end = std::min(
        std::size_t{declaration->first_parameter} + declaration->parameter_count, all.size());
    for (std::size_t i = declaration->first_parameter; i < end; ++i) {
      use_type(types.describe({all[i].type_id, all[i].flags}));
    }
  }

  void use_type(LayoutId layout) { uses_.push_back({kNone, {}, layout}); }

  Catalog& catalog_;
  const Function& function_;
  const Module& module_;
  std::uint32_t place_;
  std::vector<std::uint32_t> instructions_;
  Buffer code_;
  std::vector<Use> uses_;
  std::set<const Function*> callees_;
};

}  // namespace

SavedFunction identify(Catalog& catalog, const Function& function) {
  return Identifier(catalog, function).run();
}

std::vector<std::uint32_t> instructions_of(const Function& function) {
  std::vector<std::uint32_t> positions;
  for (std::uint32_t at = function.entry; at < function.end; at = function.at(at).end()) {
    const Opcode opcode = function.at(at).opcode();
    if (opcode != Opcode::LineNum && opcode != Opcode::ThisBase) positions.push_back(at);
  }
  return positions;
}

std::uint32_t number_at(const std::vector<std::uint32_t>& instructions, std::uint32_t position) {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(instructions, position) -
                                    instructions.begin());
}

}  // namespace ccs::saves
