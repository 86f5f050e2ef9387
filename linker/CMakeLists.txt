ccs_add_library(linker
  disassembler.cpp
  object_reader.cpp
  object_writer.cpp
  script_index.cpp)
target_link_libraries(ccscript_linker PUBLIC ccscript::support)
