ccs_add_library(support
  diagnostic_text.cpp
  files.cpp
  nearest_name.cpp
  paths.cpp
  result.cpp
  sha256.cpp
  version.cpp)
