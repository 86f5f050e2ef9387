ccs_add_library(linker
  call_graph.cpp
  disassembler.cpp
  imports.cpp
  link_map.cpp
  linker.cpp
  module.cpp
  object_reader.cpp
  object_writer.cpp
  program.cpp
  script_index.cpp
  source_map.cpp
  symbol_table.cpp
  type_table.cpp
  verifier.cpp)
target_link_libraries(ccscript_linker PUBLIC ccscript::support)
