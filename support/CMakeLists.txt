ccs_add_library(support
  diagnostic_text.cpp
  files.cpp
  nearest_name.cpp
  paths.cpp
  result.cpp
  sha256.cpp
  unicode_text.cpp
  value_text.cpp
  version.cpp)
ccs_add_system_sources(ccscript_support files process)
if(WIN32)
  ccs_add_system_sources(ccscript_support win32)
endif()

# The tests of packages hash gigabytes. The library's assertions check each index here all the same.
if(sanitized AND CCS_BUILD_TESTS)
  set_source_files_properties(sha256.cpp PROPERTIES
    COMPILE_OPTIONS "-O2;-fno-sanitize=all" SKIP_PRECOMPILE_HEADERS ON)
endif()
target_link_libraries(ccscript_support PRIVATE utf8proc::utf8proc)
