ccs_add_library(runtime
  ags_objects.cpp
  bindings.cpp
  calls.cpp
  declarations.cpp
  engine.cpp
  entities.cpp
  host.cpp
  library/collections.cpp
  library/core.cpp
  library/file_object.cpp
  library/file_system.cpp
  library/format.cpp
  library/library.cpp
  library/maths.cpp
  library/old_strings.cpp
  library/operating_system.cpp
  library/sandbox.cpp
  library/sorting.cpp
  library/string_methods.cpp
  library/system.cpp
  library/text.cpp
  library/text_table.cpp
  script_header.cpp
  values.cpp)
target_link_libraries(ccscript_runtime
  PUBLIC ccscript::support
  PRIVATE ccscript::vm utf8proc::utf8proc)
