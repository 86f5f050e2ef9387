find_package(Threads REQUIRED)

ccs_add_library(vm
  arena.cpp
  block_allocator.cpp
  collector.cpp
  delegate_call.cpp
  environment.cpp
  fault.cpp
  heap.cpp
  interpreter/adoption.cpp
  interpreter/allocate.cpp
  interpreter/arrange.cpp
  interpreter/dispatch.cpp
  interpreter/interpreter.cpp
  interpreter/lifetimes.cpp
  interpreter/listing.cpp
  interpreter/prepare.cpp
  interpreter/routine_table.cpp
  interpreter/select.cpp
  interpreter/shape_index.cpp
  interpreter/translation.cpp
  interpreter/verify_selection.cpp
  interpreter/waiting_frames.cpp
  interpreter/warming.cpp
  ir/access.cpp
  ir/branches.cpp
  ir/builder.cpp
  ir/clean_up.cpp
  ir/dominators.cpp
  ir/faults.cpp
  ir/flow_graph.cpp
  ir/frame_model.cpp
  ir/graph.cpp
  ir/hoist.cpp
  ir/lift_calls.cpp
  ir/lift_instructions.cpp
  ir/lifter.cpp
  ir/loop_effects.cpp
  ir/loop_entry.cpp
  ir/loops.cpp
  ir/optimiser.cpp
  ir/ranges.cpp
  ir/redundancy.cpp
  ir/simplify.cpp
  ir/verify.cpp
  live_registers.cpp
  machine.cpp
  page_allocator.cpp
  reference.cpp
  reference_frames.cpp
  strings.cpp
  suspension.cpp
  task.cpp
  watchdog.cpp)
ccs_add_system_sources(ccscript_vm virtual_memory)
target_link_libraries(ccscript_vm PUBLIC ccscript::linker PRIVATE Threads::Threads utf8proc::utf8proc)

# A call from the host copies a few arguments, for which memcpy takes longer than a loop.
set_source_files_properties(machine.cpp suspension.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns;-fno-tree-vectorize>")

option(CCS_PLAIN_DISPATCH "Run the interpreter without computed goto, as other compilers must" OFF)
set_source_files_properties(interpreter/dispatch.cpp PROPERTIES
  COMPILE_DEFINITIONS $<$<BOOL:${CCS_PLAIN_DISPATCH}>:CCS_PLAIN_DISPATCH>
  # GCC would merge the ends of the handlers, and make vector code of the loops over a few slots.
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-gcse;-fno-crossjumping;-fno-tree-vectorize;-fno-tree-loop-distribute-patterns>")

# A precompiled header would bring the optimiser's switches that it was made with.
set_source_files_properties(machine.cpp suspension.cpp interpreter/dispatch.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON)
