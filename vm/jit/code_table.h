// Holds the native code of each function, compiles it on request, and finds the way through its
// frames. The code counts towards the memory limit.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "vm/core/stagger.h"
#include "vm/jit/compile.h"
#include "vm/jit/executable.h"
#include "vm/jit/jit.h"

namespace ccs::jit {

// A function, compiled from its entry or from one of its loops.
struct Unit {
  Unit(Compiled compiled, std::size_t colour);

  // The call that returns to this place.
  const NativeFrame::Stop& stop_at(CodePointer return_address) const;
  const NativeFrame::Wait& wait_at(CodePointer return_address) const;
  // Nothing where the function has no frame.
  std::optional<ir::Site> site_at(CodePointer instruction) const;
  std::span<const NativeFrame::Root> roots_at(const NativeFrame::Stop& stop) const;

  Executable code;
  NativeFrame frames;
  IdVector<ir::InlineId, ir::InlineBody> bodies;
  std::uint32_t stack_size;
};

class CodeTable {
 public:
  // Throws ir::Untranslatable if the system denies executable memory.
  CodeTable(Exchange& exchange, const void* stack_limit, Options options);
  CodeTable(const CodeTable&) = delete;
  CodeTable& operator=(const CodeTable&) = delete;

  const Thunks& thunks() const { return thunks_; }

  // These give null if there is no such code.
  const Unit* find(const Function& function) const;
  const Unit* compiled(const Function& function, const OsrEntry* loop = nullptr);

  // Compiles the function once native code has called it often enough.
  void count_hand_over(const Function& function);

  // From now on, native code calls the function of such a delegate by itself.
  void note_delegate(TailCallee callee);

  void forget(const Module& module);
  // Null if it lies in no function.
  const Unit* unit_around(CodePointer place) const;

  std::string listing_of(const Function& function);

 private:
  struct Record {
    Callee callee;
    std::uint32_t hand_overs = 0;
    std::uint32_t delay = 0;
    const Unit* whole = nullptr;
    // By loop start and block. Null where compiling has failed.
    std::map<std::pair<std::optional<std::uint32_t>, ir::BlockId>, std::unique_ptr<Unit>> units{};
    std::size_t bytes_charged = 0;
  };

  Record& record_of(const Function& function);
  std::unique_ptr<Unit> build(Record& record, const OsrEntry* loop);

  Exchange& exchange_;
  Environment& env_;
  Options options_;
  Stagger stagger_;
  std::optional<Executable> thunk_code_;
  Thunks thunks_;
  CodeContext context_;
  std::vector<std::unique_ptr<Record>> records_;  // By FunctionId.
  std::map<CodePointer, const Unit*> by_code_;
  std::vector<const Callee*> delegate_callees_;
};

}  // namespace ccs::jit
