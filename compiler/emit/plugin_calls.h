// The calls that code for the plugin makes of its own accord.
//
// AGS frees an Overlay or a File the moment that its last pointer goes, and games rely on that. Our
// VM counts no pointer on the stack, and frees later. So wherever a handle may lead to such an
// object, the plugin does the store, and the counting.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "ccscript/compiler.h"
#include "compiler/emit/assembler.h"
#include "compiler/emit/linkage.h"

namespace ccs::compiler {

class PluginCalls {
 public:
  PluginCalls(Assembler& code, Linkage& linkage, const CompileOptions& options)
      : code_(code), linkage_(linkage), options_(options) {}

  bool are_wanted() const { return options_.for_plugin; }

  // The arguments have been pushed for it. `role` is what follows the name in the import.
  void call(const std::string& name, std::uint32_t arguments, const std::string& role);

  // Follows a MEMINITPTR of AX, once the stack has room for that handle. AX and MAR survive.
  void count(const Type& handle);
  // Each of these stands for an instruction on the handle at MAR. AX and MAR survive.
  void assign(const Type& handle);          // MEMWRITEPTR
  void release(const Type& handle);         // MEMZEROPTR
  void release_result(const Type& handle);  // MEMZEROPTRND

 private:
  bool is_counted(const Type& handle);
  void call_with_ax(const std::string& role, bool passes_mar);

  Assembler& code_;
  Linkage& linkage_;
  const CompileOptions& options_;
  std::unordered_map<const Type*, bool> counted_;
};

}  // namespace ccs::compiler
