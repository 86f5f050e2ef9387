// The calls that code for the plugin makes of its own accord.
//
// AGS frees an Overlay or a File the moment that its last pointer goes, and games rely on that. Our
// VM counts no pointer on the stack, and frees later. So wherever a handle may lead to such an
// object, the plugin does the store, and the counting.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <utility>

#include "ccscript/compiler.h"
#include "compiler/emit/assembler.h"
#include "compiler/emit/foreign_types.h"
#include "compiler/emit/linkage.h"

namespace ccs::compiler {

class PluginCalls {
 public:
  // A handle on the stack must be counted by all who write it, or by none. So for one that another
  // script may write, it does not matter which structs this script knows.
  enum class Place { MayBeShared, Own };

  PluginCalls(Assembler& code, Linkage& linkage, std::span<const Unit* const> units,
              const CompileOptions& options)
      : code_(code),
        linkage_(linkage),
        options_(options),
        relatives_(options.for_plugin ? find_relatives(units) : Relatives()) {}

  bool are_wanted() const { return options_.for_plugin; }

  // The arguments have been pushed for it. `role` is what follows the name in the import.
  void call(const std::string& name, std::uint32_t arguments, const std::string& role);

  // After a call, for each of its arguments that emit_foreign_buffer() has made. AX survives.
  void give_buffer_back() { call_with_ax("give_back", false); }

  // Follows a MEMINITPTR of AX, once the stack has room for that handle. AX and MAR survive.
  void count(const Type& handle);
  // For when AX is dead: the calls below keep it on the stack, where it would keep its object
  // alive.
  void forget_ax();

  // Each of these stands for an instruction on the handle at MAR. AX and MAR survive.
  void assign(const Type& handle, Place place);   // MEMWRITEPTR
  void release(const Type& handle, Place place);  // MEMZEROPTR
  void release_result(const Type& handle);        // MEMZEROPTRND

 private:
  bool is_counted(const Type& handle, Place place = Place::Own);
  void call_with_ax(const std::string& role, bool passes_mar);

  Assembler& code_;
  Linkage& linkage_;
  const CompileOptions& options_;
  Relatives relatives_;
  std::map<std::pair<const Type*, Place>, bool> counted_;
};

}  // namespace ccs::compiler
