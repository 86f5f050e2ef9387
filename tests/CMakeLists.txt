find_package(GTest REQUIRED)

# Helpers for any test: files, temporary folders, and where things lie.
add_library(ccscript_test_harness STATIC
  harness/files.cpp)
ccs_configure_source(ccscript_test_harness)
target_compile_definitions(ccscript_test_harness PRIVATE CCS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the libraries; optimising their own code only slows the build.
target_compile_options(ccscript_test_harness PUBLIC $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
target_link_libraries(ccscript_test_harness PUBLIC ccscript::support fmt::fmt GTest::gmock)

# ccs_add_tests(vm ccscript::vm) makes the program vm_tests from every .cpp file in tests/vm/.
function(ccs_add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  ccs_configure_source(${folder}_tests)
  set_target_properties(${folder}_tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${folder}_tests PRIVATE ${ARGN} ccscript_test_harness GTest::gmock_main)
  add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1)
endfunction()

ccs_add_tests(linker ccscript::linker)
ccs_add_tests(project ccscript::input)
