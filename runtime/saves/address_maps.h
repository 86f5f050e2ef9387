// Says where a waiting frame holds addresses, from the analysis of its code and, if the module has
// names, from the types of its locals. Only the functions on saved stacks are looked at, and those
// without names whose results they may hold.
#pragma once

#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "runtime/saves/catalog.h"
#include "runtime/saves/frame_analysis.h"

namespace ccs::saves {

struct AddressMap {
  std::int32_t depth = 0;
  // By offset in the frame, with the declared type where there is one.
  std::map<std::int32_t, LayoutId> stack{};
  std::vector<bool> words{};  // For the registers, and then the far arguments.
  // The sizes of the arrays and structs that may hold more handles than the code shows.
  std::map<std::int32_t, std::uint32_t> doubtful{};
};

// The sctoc's entries for a function's parameters and locals, as far as they are there.
std::span<const ScriptToc::Variable> locals_of(const Function& function,
                                               const ScriptToc::Function& declaration);
Declared declared_type(const Function& function, const ScriptToc::Variable& local);
// Those that exist at this position of the code, by their offset in the frame.
using LocalsByOffset = std::map<std::int64_t, const ScriptToc::Variable*>;
LocalsByOffset locals_in_scope(const Function& function, const ScriptToc::Function& declaration,
                               std::uint32_t position, std::int32_t depth);

class AddressMaps {
 public:
  explicit AddressMaps(Catalog& catalog);

  const AddressMap& find(const Function& function, std::uint32_t position,
                         const std::vector<bool>& address_parameters);

 private:
  FrameAnalysis analyse(const Function& function, std::vector<bool> address_parameters);
  void add_locals(const Function& function, std::uint32_t position, AddressMap& map);
  bool gives_address(const Function& caller, Instruction call);
  void summarise_callees();

  Catalog& catalog_;
  Environment& env_;
  std::set<Address> text_pointers_;
  std::map<std::tuple<const Function*, std::uint32_t, std::vector<bool>>, AddressMap> maps_;

  // A function without names is taken to give a number until its analysis shows otherwise, and
  // then its callers are looked at again.
  struct Summary {
    bool gives_address = false;
    std::set<const Function*> callers{};
  };
  std::unordered_map<const Function*, Summary> summaries_;
  std::vector<const Function*> unsummarised_;
};

}  // namespace ccs::saves
