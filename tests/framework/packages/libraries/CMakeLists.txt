# The packages that the tests load. They are built apart from those of the examples.
enable_language(C)

function(add_test_package name)
  ccs_add_package(${name} VERSION 1.2.0 OUTPUT_DIRECTORY built ${ARGN})
  ccs_configure_source(${name})
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
  set_target_properties(${name} PROPERTIES C_STANDARD 99)
  add_dependencies(packages_tests ${name})
endfunction()

add_test_package(kit kit.cpp)
# It is copied and checksummed a thousand times, so it had better be small.
target_compile_options(kit PRIVATE -O1)
target_link_options(kit PRIVATE -s)
add_test_package(kit_service SERVICE kit.cpp)
add_test_package(plain plain.c)

# What `plain` is after an edit and a rebuild.
add_test_package(plain_edited plain.c)
target_compile_definitions(plain_edited PRIVATE EDITED)

add_library(no_entry MODULE plain.c)
target_link_libraries(no_entry PRIVATE ccscript::headers)
target_compile_definitions(no_entry PRIVATE EDITED CCS_PACKAGE_ENTRY=another_name
  CCS_PACKAGE_VERSION="1" CCS_PACKAGE_DEPENDENCIES="")
set_target_properties(no_entry PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY built)
add_dependencies(packages_tests no_entry)
