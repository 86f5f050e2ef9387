ccs_add_library(vm base memory core reference interpreter machine)
ccs_add_folders(ccscript_vm ir)
target_link_libraries(ccscript_vm PUBLIC ccscript::linker PRIVATE Threads::Threads utf8proc::utf8proc)

# A call from the host copies a few arguments, for which memcpy takes longer than a loop.
set_source_files_properties(machine/machine.cpp machine/suspension.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns;-fno-tree-vectorize>")

option(CCS_PLAIN_DISPATCH "Run the interpreter without computed goto, as other compilers must" OFF)
set_source_files_properties(interpreter/dispatch.cpp interpreter/sampled_dispatch.cpp PROPERTIES
  COMPILE_DEFINITIONS $<$<BOOL:${CCS_PLAIN_DISPATCH}>:CCS_PLAIN_DISPATCH>
  # GCC would merge the ends of the handlers, and make vector code of the loops over a few slots.
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-gcse;-fno-crossjumping;-fno-tree-vectorize;-fno-tree-loop-distribute-patterns>")

add_subdirectory(jit)
