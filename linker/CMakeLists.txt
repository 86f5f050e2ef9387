ccs_add_library(linker
  object_reader.cpp
  object_writer.cpp)
target_link_libraries(ccscript_linker PUBLIC ccscript::support)
