#include "runtime/saves/function_identity.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "runtime/saves/address_maps.h"
#include "support/name_notes.h"
#include "support/script_records.h"

namespace ccs::saves {
namespace {

// Our compiler inserts these two around comparisons of floats, and no compiler has another use for
// them. A task that waits in code without them can go on in code with them.
bool is_float_adjustment(Instruction instruction) {
  return (instruction.opcode() == Opcode::And && instruction.reg(0) == instruction.reg(1)) ||
         (instruction.opcode() == Opcode::FAdd && instruction.literal(1) == 0);
}

class Identifier {
 public:
  Identifier(Catalog& catalog, const Function& function)
      : catalog_(catalog),
        function_(function),
        module_(*function.module),
        place_(catalog.place_of(function.module)),
        instructions_(instructions_of(function)) {}

  SavedFunction run() && {
    find_constants();
    for (const std::uint32_t position : instructions_) add({module_.unpatched().code, position});
    use_signature(function_);
    if (const ScriptToc::Function* declaration = catalog_.declaration_of(function_)) {
      for (const ScriptToc::Variable& local : locals_of(function_, *declaration)) {
        use_type(catalog_.types_of(place_)->describe(declared_type(function_, local)));
      }
    }
    const std::uint64_t hash = hash_of(code_.bytes());
    for (const std::uint32_t at : constants_in_code_) write_unaligned(code_.at(at), Word{0});
    return {place_,
            catalog_.name_of(function_),
            static_cast<std::uint32_t>(&function_ - module_.bodies.data()),
            hash,
            std::move(uses_),
            hash_of(code_.bytes()),
            std::move(constants_)};
  }

 private:
  void find_constants() {
    const ScriptToc::Function* declaration = catalog_.declaration_of(function_);
    if (declaration == nullptr) return;
    notes::for_each(module_.script.sctoc.value().names, declaration->name, notes::kConstant,
                    [&](std::string_view note) {
                      const auto [first, second] = notes::split(note);
                      const auto position = ascii::parse_number<std::uint32_t>(first);
                      const auto type = ascii::parse_number<std::uint32_t>(second);
                      if (position && type) enums_by_position_[*position] = *type;
                    });
  }

  void add_number(std::uint32_t position, Word word) {
    if (const auto type = enums_by_position_.find(position); type != enums_by_position_.end()) {
      constants_.push_back(
          {catalog_.types_of(place_)->element_with_id(type->second), as_int(word)});
      constants_in_code_.push_back(code_.size());
    }
    code_.put(word);
  }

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
      default: return add_number(position, word);
    }
  }

  void add_global(Address address, Instruction load) {
    const std::uint32_t index = has_names(module_) ? catalog_.global_around(address) : kNone;
    if (index == kNone) return code_.put(address - module_.data.address);
    const Global& global = catalog_.globals()[index];
    // An empty struct shares its address with whichever global follows, and has no state to follow.
    if (catalog_.empty_global_at(address) != kNone) {
      const Layout& owner = catalog_.layouts()[owner_of_method_called_on(load)];
      const Layout& layout = catalog_.layouts()[global.layout];
      const Layout& item =
          layout.is(Layout::Kind::FixedArray) ? catalog_.layouts()[layout.element] : layout;
      if (owner.size == 0 && (item.size == 0 || !item.is_a(owner.name))) return;
    }
    code_.put(address - global.address);
    uses_.push_back({index, {}, global.layout});
  }

  // The address goes to CALLOBJ at once, or waits on the stack while the arguments are worked out.
  LayoutId owner_of_method_called_on(Instruction load) const {
    bool is_at_hand = true;
    bool is_object = false;
    std::int64_t depth = 0;  // Above where it would wait.
    Instruction previous = load;
    for (const std::uint32_t position :
         std::span(instructions_).subspan(number_at(instructions_, load.end()))) {
      const Instruction next(module_.unpatched().code, position);
      const Opcode opcode = next.opcode();
      if (is_object && (opcode == Opcode::Call || opcode == Opcode::CallExt)) {
        return catalog_.owner_of(place_, opcode == Opcode::Call
                                             ? catalog_.name_of(module_.function_at(next.callee()))
                                             : module_.import_at(position - 1).name);
      }
      is_object |= is_at_hand && opcode == Opcode::CallObj;
      depth += next.moves_sp() ? next.sp_change() : 0;
      depth += opcode == Opcode::PushReg ? kWordSize : 0;
      depth -= opcode == Opcode::PopReg ? kWordSize : 0;
      const bool is_fetched = opcode == Opcode::MemRead &&
                              previous.opcode() == Opcode::LoadSpOffs &&
                              previous.literal() == depth;
      is_at_hand = is_fetched || (opcode == Opcode::PopReg && depth == 0) ||
                   (opcode == Opcode::PushReg && is_at_hand);
      if (!is_object && !is_at_hand && depth <= 0) break;
      previous = next;
    }
    return LayoutId::AnyHandle;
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
    const ScriptToc& toc = function.module->script.sctoc.value();
    use_type(
        types.describe(with_notes({declaration->return_type_id, declaration->return_field_flags},
                                  toc.names, declaration->name)));
    for (const ScriptToc::Parameter& parameter : parameters_of(toc, *declaration)) {
      use_type(types.describe(
          with_notes({parameter.type_id, parameter.flags}, toc.names, parameter.name)));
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
  std::unordered_map<std::uint32_t, std::uint32_t> enums_by_position_;  // The ids of their types.
  std::vector<SavedConstant> constants_;
  std::vector<std::uint32_t> constants_in_code_;
};

}  // namespace

SavedFunction identify(Catalog& catalog, const Function& function) {
  return Identifier(catalog, function).run();
}

BareCode bare_code_of(const Module& module) {
  const Script& script = module.unpatched();
  BareCode bare{script.code, script.fixups, script.export_addr};
  std::vector<std::uint32_t> dropped;  // The position of each word that goes.
  std::vector<std::uint32_t> with_positions;
  for (std::uint32_t at = 0; at < script.code.size(); at = Instruction(script.code, at).end()) {
    const Instruction instruction(script.code, at);
    if (instruction.opcode() == Opcode::LineNum) {
      bare.code[at + 1] = 0;
    } else if (instruction.is_jump() || instruction.opcode() == Opcode::ThisBase) {
      with_positions.push_back(at);
    } else if (is_float_adjustment(instruction)) {
      for (std::uint32_t word = at; word < instruction.end(); ++word) dropped.push_back(word);
    }
  }
  if (dropped.empty()) return bare;
  const auto moved = [&](std::uint32_t position) {
    return position - number_at(dropped, position);
  };

  for (const std::uint32_t at : with_positions) {
    const Instruction instruction(script.code, at);
    bare.code[at + 1] =
        as_int(instruction.is_jump() ? moved(instruction.jump_target()) - moved(instruction.end())
                                     : moved(instruction.literal()));
  }
  for (const Fixup& fixup : module.map.fixups.all) {
    if (fixup.type == FixupType::Function)
      bare.code[fixup.position] = as_int(moved(to_word(script.code[fixup.position])));
  }
  auto kept = std::next(bare.code.begin(), as_int(dropped.front()));
  for (std::size_t i = 0; i < dropped.size(); ++i) {
    const auto end =
        i + 1 < dropped.size() ? bare.code.begin() + as_int(dropped[i + 1]) : bare.code.end();
    kept = std::copy(bare.code.begin() + as_int(dropped[i]) + 1, end, kept);
  }
  bare.code.erase(kept, bare.code.end());
  for (std::size_t i = 0; i < bare.fixups.size(); ++i) {
    if (script.fixuptypes[i] != FixupType::DataData) bare.fixups[i] = moved(bare.fixups[i]);
  }
  for (std::uint32_t& address : bare.export_addr) {
    if (export_kind(address) != ExportKind::Function) continue;
    address = export_address(ExportKind::Function, moved(export_offset(address)));
  }
  return bare;
}

std::vector<std::uint32_t> instructions_of(const Function& function) {
  std::vector<std::uint32_t> positions;
  for (std::uint32_t at = function.entry; at < function.end; at = function.at(at).end()) {
    const Opcode opcode = function.at(at).opcode();
    if (opcode == Opcode::LineNum || opcode == Opcode::ThisBase) continue;
    if (!is_float_adjustment(function.at(at))) positions.push_back(at);
  }
  return positions;
}

std::uint32_t number_at(const std::vector<std::uint32_t>& instructions, std::uint32_t position) {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(instructions, position) -
                                    instructions.begin());
}

}  // namespace ccs::saves
