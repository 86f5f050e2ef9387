ccs_add_library(vm
  arena.cpp
  block_allocator.cpp
  environment.cpp
  fault.cpp
  heap.cpp
  machine.cpp
  page_allocator.cpp
  reference.cpp
  strings.cpp
  virtual_memory.cpp)
target_link_libraries(ccscript_vm PUBLIC ccscript::linker PRIVATE utf8proc::utf8proc)
