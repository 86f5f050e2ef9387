ccs_add_library(linker
  disassembler.cpp
  imports.cpp
  link_map.cpp
  linker.cpp
  object_reader.cpp
  object_writer.cpp
  recursion.cpp
  script_index.cpp
  source_map.cpp
  symbol_table.cpp
  type_table.cpp
  verifier.cpp)
target_link_libraries(ccscript_linker PUBLIC ccscript::support)
