file(GLOB sources CONFIGURE_DEPENDS *targets.cpp)
add_library(ccscript_fuzz_targets STATIC ${sources} ../ags/game_files/compiled_files.cpp
  ../ags/game_files/saved_games.cpp ../ags/project/binary_files.cpp ../ags/project/test_project.cpp)
ccs_configure_test_source(ccscript_fuzz_targets)
target_link_libraries(ccscript_fuzz_targets PUBLIC ccscript::packages ccscript::project ccscript_test_running)
target_link_libraries(ccscript_fuzz_targets PRIVATE
  ccscript::analysis ccscript::bundle ccscript::debugger ccscript::format ccscript::messages
  ccscript::profiling ccscript::stand_in)
if(TARGET ccscript_saved_game)
  target_link_libraries(ccscript_fuzz_targets PRIVATE ccscript::saved_game)
  target_compile_definitions(ccscript_fuzz_targets PUBLIC CCS_HAS_PLUGIN)
endif()

add_executable(fuzz_tests replay_test.cpp)
ccs_configure_test_source(fuzz_tests)
set_target_properties(fuzz_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(fuzz_tests PRIVATE ccscript_fuzz_targets GTest::gmock_main)
ccs_run_tests(fuzz fuzz_tests *)

# Any compiler can check this file, but only Clang has the library that it needs.
add_library(ccscript_fuzz_main OBJECT libfuzzer.cpp)
ccs_configure_source(ccscript_fuzz_main)
target_link_libraries(ccscript_fuzz_main PUBLIC ccscript_fuzz_targets)

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=fuzzer")
  add_executable(fuzzer)
  ccs_configure_source(fuzzer)
  target_link_libraries(fuzzer PRIVATE ccscript_fuzz_main -fsanitize=fuzzer)
endif()
