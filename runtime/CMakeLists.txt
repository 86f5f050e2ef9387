ccs_add_library(runtime
  engine.cpp
  library/collections.cpp
  library/core.cpp
  library/format.cpp
  library/library.cpp
  library/maths.cpp
  library/sorting.cpp
  library/string_methods.cpp
  library/text.cpp)
target_link_libraries(ccscript_runtime PRIVATE ccscript::vm utf8proc::utf8proc)
