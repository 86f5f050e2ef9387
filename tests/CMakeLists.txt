find_package(GTest REQUIRED)

function(ccs_configure_test_source target)
  ccs_configure_source(${target})
  if(NOT CCS_QUICK_BUILD)
    return()
  endif()
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_MODE BATCH UNITY_BUILD_BATCH_SIZE 0)
  # Only GCC can do without a precompiled header where the flags do not agree.
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_DISABLE_PRECOMPILE_HEADERS)
    return()
  elseif(target STREQUAL "ccscript_test_harness")
    target_precompile_headers(${target} PRIVATE <fmt/core.h> <gmock/gmock.h>)
  else()
    target_precompile_headers(${target} REUSE_FROM ccscript_test_harness)
  endif()
  target_compile_options(${target} PRIVATE -Wno-error=invalid-pch -Wno-subobject-linkage)
endfunction()

# Helpers for any test: files, temporary folders, and where things lie.
add_library(ccscript_test_harness STATIC
  harness/files.cpp)
ccs_configure_test_source(ccscript_test_harness)
set_source_files_properties(harness/files.cpp PROPERTIES
  COMPILE_DEFINITIONS CCS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the libraries; optimising their own code only slows the build.
target_compile_options(ccscript_test_harness PUBLIC $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
# So does checking each pointer in their templates. AddressSanitizer still sees every access.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address,undefined" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(ccscript_test_harness PUBLIC
    -fno-sanitize=null,alignment,vptr,pointer-overflow
    --param=asan-instrumentation-with-call-threshold=0)
endif()
target_link_libraries(ccscript_test_harness PUBLIC ccscript::support fmt::fmt GTest::gmock)

# Helpers for tests that make scripts, from source or from bytecode, and run them.
add_library(ccscript_test_running STATIC
  harness/assembler.cpp
  harness/running.cpp
  harness/test_host.cpp)
ccs_configure_test_source(ccscript_test_running)
target_link_libraries(ccscript_test_running
  PUBLIC ccscript::compiler ccscript::runtime ccscript_test_harness)

# An object library, so that it takes the place of the product's note_raised.
add_library(ccscript_test_recorder OBJECT harness/raised_ids.cpp)
ccs_configure_source(ccscript_test_recorder)
target_link_libraries(ccscript_test_recorder PUBLIC ccscript::support)

function(ccs_add_test_program name folder)
  add_executable(${name})
  ccs_add_folders(${name} ${folder})
  ccs_configure_test_source(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE ${ARGN} ccscript_test_harness ccscript_test_recorder)
endfunction()

# A script that never ends must not hold up the run for ever, nor a filter pass by matching nothing.
function(ccs_run_tests name program filter)
  add_test(NAME ${name} COMMAND ${program} --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 FAIL_REGULAR_EXPRESSION "] 0 tests from")
endfunction()

# Lets a test count towards `raised_ids`. Those with generated input do not, as they raise errors
# without expecting any in particular.
function(ccs_record_ids name)
  string(MAKE_C_IDENTIFIER ${name} file)
  set(record ${CMAKE_CURRENT_BINARY_DIR}/${file}.raised)
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT CCS_RAISED_IDS=${record})
  set_property(TEST ${name} PROPERTY FIXTURES_SETUP records)
  set_property(GLOBAL APPEND PROPERTY CCS_RECORDS ${record})
endfunction()

# ccs_add_tests(vm/jit LIBRARY...) makes the program jit_tests and the test vm/jit of that folder.
function(ccs_add_tests folder)
  get_filename_component(name ${folder} NAME)
  ccs_add_test_program(${name}_tests ${folder} ${ARGN} GTest::gmock_main)
  ccs_run_tests(${folder} ${name}_tests *)
endfunction()

ccs_add_tests(layers)
ccs_add_tests(support Threads::Threads)
ccs_add_tests(compiler ccscript::compiler)
ccs_add_tests(compiler/analysis ccscript::analysis)
ccs_add_tests(compiler/format ccscript::format)
ccs_add_tests(compiler/doc ccscript::format)
ccs_add_tests(linker ccscript::linker ccscript_test_running)
ccs_add_tests(vm ccscript_test_running)
ccs_add_tests(vm/jit ccscript_test_running)
ccs_add_tests(runtime ccscript_test_running Threads::Threads)
ccs_add_tests(runtime/library ccscript_test_running)
# One test needs a locale with a decimal comma, which few systems have compiled.
find_program(CCS_LOCALEDEF localedef)
if(CCS_LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE AND NOT CMAKE_CROSSCOMPILING)
  set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
  add_custom_command(OUTPUT ${locales}/de_DE.UTF-8/LC_NUMERIC
    COMMAND ${CMAKE_COMMAND} -E make_directory ${locales}
    COMMAND ${CCS_LOCALEDEF} -i de_DE -f UTF-8 ${locales}/de_DE.UTF-8
    VERBATIM)
  target_sources(library_tests PRIVATE ${locales}/de_DE.UTF-8/LC_NUMERIC)
  set_property(TEST runtime/library APPEND PROPERTY ENVIRONMENT LOCPATH=${locales})
endif()
ccs_add_tests(runtime/saves ccscript_test_running)
ccs_add_tests(framework/entries ccscript::script_tree ccscript_test_running)
target_sources(entries_tests PRIVATE harness/allocations.cpp)

ccs_add_tests(framework/packages ccscript_test_running)
add_subdirectory(framework/packages/libraries)
add_dependencies(packages_tests ccs_packages)
ccs_link_services(packages_tests kit_service)
target_compile_definitions(packages_tests PRIVATE
  CCS_LIBRARY_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}"
  CCS_PACKAGES_DIR="${CCS_PACKAGES_DIR}" CCS_TEST_PACKAGES_DIR="$<TARGET_FILE_DIR:plain>")

ccs_add_tests(debugger ccscript::debugger ccscript::messages ccscript_test_running)
add_dependencies(debugger_tests ccs)
target_compile_definitions(debugger_tests PRIVATE CCS_BIN_DIR="$<TARGET_FILE_DIR:ccs>")

ccs_add_tests(ags/game_files ccscript::game_files ccscript::linker)
target_sources(game_files_tests PRIVATE ags/project/binary_files.cpp)
ccs_add_tests(ags/project ccscript::project ccscript::runtime)
if(TARGET agsccscript)
  ccs_add_tests(ags/plugin
    ccscript::bundle ccscript::profiling ccscript::project ccscript::runtime ccscript::saved_game)
  target_sources(plugin_tests PRIVATE ags/game_files/compiled_files.cpp ags/game_files/saved_games.cpp
    ags/project/binary_files.cpp ags/project/test_project.cpp)
  add_dependencies(plugin_tests agsccscript agsccscript_debug)
  target_sources(plugin_tests PRIVATE debugger/editor.cpp)
  target_link_libraries(plugin_tests PRIVATE ccscript::messages)
  target_compile_definitions(plugin_tests PRIVATE
    CCS_DEBUG_PLUGIN_FILE="$<TARGET_FILE:agsccscript_debug>"
    CCS_PLUGIN_FILE="$<TARGET_FILE:agsccscript>" $<$<BOOL:${sanitized}>:CCS_IS_SANITIZED>)
  ccs_record_ids(ags/plugin)
endif()
ccs_add_tests(ags/frame ccscript::ags_frame ccscript_test_running)
ccs_add_tests(ags/compat ccscript::ags_compat ccscript::runtime)

ccs_add_tests(threads ccscript::ags_compat ccscript::project ccscript_test_running Threads::Threads)
target_sources(threads_tests PRIVATE ags/project/binary_files.cpp ags/project/test_project.cpp)
target_sources(threads_tests PRIVATE debugger/editor.cpp debugger/server_test.cpp
  debugger/stopping_test.cpp)
target_link_libraries(threads_tests PRIVATE ccscript::commands)
ccs_link_services(threads_tests)
ccs_add_tests(random ccscript_test_running)
if(NOT CMAKE_CROSSCOMPILING)
  find_package(rapidcheck REQUIRED)
  ccs_add_test_program(properties_tests properties ccscript_test_running rapidcheck GTest::gmock_main)
  ccs_run_tests(properties properties_tests -Proportion.*)
  ccs_run_tests(proportion properties_tests Proportion.*)
  ccs_record_ids(proportion)
endif()
ccs_add_tests(allocation ccscript_test_running)
target_sources(allocation_tests PRIVATE harness/allocations.cpp)
add_subdirectory(fuzz)

ccs_add_tests(tools ccscript::commands)
target_sources(tools_tests PRIVATE ags/game_files/compiled_files.cpp ags/project/binary_files.cpp)
ccs_link_services(tools_tests)
add_dependencies(tools_tests ccs ccs_without_jit agscc embed adventure_scripts)
add_dependencies(tools_tests ccs-player ccs_packages ccscript_ags_compat)
target_compile_definitions(tools_tests PRIVATE CCS_BIN_DIR="$<TARGET_FILE_DIR:ccs>")
if(TARGET agsccscript)
  add_dependencies(tools_tests agsccscript)
  target_compile_definitions(tools_tests PRIVATE CCS_PLUGIN_FILE="$<TARGET_FILE:agsccscript>")
endif()
if(TARGET lua_bridge)
  add_dependencies(tools_tests lua_bridge)
  target_compile_definitions(tools_tests PRIVATE CCS_HAS_LUA_BRIDGE)
endif()

ccs_add_tests(ags/stand_in)
target_sources(stand_in_tests PRIVATE ags/project/binary_files.cpp tools/command_test.cpp)
add_dependencies(stand_in_tests ccs)
target_compile_definitions(stand_in_tests PRIVATE CCS_BIN_DIR="$<TARGET_FILE_DIR:ccs>")
ccs_add_tests(tools/lsp ccscript::commands)
target_sources(lsp_tests PRIVATE
  ags/project/binary_files.cpp ags/project/test_project.cpp tools/command_test.cpp)
ccs_link_services(lsp_tests)
add_dependencies(lsp_tests ccs)
target_compile_definitions(lsp_tests PRIVATE CCS_BIN_DIR="$<TARGET_FILE_DIR:ccs>")

# The tests in scripts/, an area at a time, and the runner's own.
ccs_add_test_program(scripts_tests script_runner
  ccscript::compiler ccscript::input ccscript::linker ccscript::runtime)
target_sources(scripts_tests PRIVATE script_runner/main.cpp)
file(GLOB areas RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/scripts CONFIGURE_DEPENDS scripts/*)
list(REMOVE_ITEM areas README.md)
foreach(area IN LISTS areas)
  ccs_run_tests(scripts/${area} scripts_tests ${area}.*)
  ccs_record_ids(scripts/${area})
  # A collection at every allocation shows the most where a sanitizer watches.
  if(sanitized)
    set_property(TEST scripts/${area} APPEND PROPERTY ENVIRONMENT CCS_STRESS_HEAP=1)
  endif()
endforeach()
ccs_run_tests(script_runner scripts_tests ScriptRunner.*)

foreach(folder support compiler compiler/format linker vm vm/jit runtime runtime/library runtime/saves
               framework/entries framework/packages ags/game_files ags/project ags/frame ags/compat
               threads tools)
  ccs_record_ids(${folder})
endforeach()

if(sanitized)
  # Fewer programs than the optimised build runs, and others.
  set_tests_properties(random PROPERTIES ENVIRONMENT "CCS_RANDOM_SEED=1001;CCS_RANDOM_COUNT=60")
  return()  # What follows would show the sanitizers no code that they have not seen.
endif()

ccs_run_tests(ags_objects scripts_tests ags_objects.*)
set_tests_properties(ags_objects PROPERTIES SKIP_REGULAR_EXPRESSION "there are no objects made by")

ccs_run_tests(stress_heap scripts_tests -ags_objects.*:ScriptRunner.*)
set_tests_properties(stress_heap PROPERTIES ENVIRONMENT CCS_STRESS_HEAP=1)

# The manual's examples are run from a shell too.
ccs_add_test_program(docs_tests docs
  ccscript::packages ccscript::script_tree ccscript_test_running GTest::gmock_main)
ccs_run_tests(docs docs_tests -RaisedIds.*)
target_sources(docs_tests PRIVATE tools/command_test.cpp)
add_dependencies(docs_tests ccs agscc ccs-player ccs_packages)
target_compile_definitions(docs_tests PRIVATE
  CCS_BIN_DIR="$<TARGET_FILE_DIR:ccs>" CCS_PACKAGES_DIR="${CCS_PACKAGES_DIR}")

ccs_run_tests(raised_ids docs_tests RaisedIds.*)
get_property(records GLOBAL PROPERTY CCS_RECORDS)
list(JOIN records | records)
set_tests_properties(raised_ids PROPERTIES FIXTURES_REQUIRED records ENVIRONMENT CCS_RECORDS=${records})

ccs_link_variant(scripts_tests without_jit ccscript_no_jit)
ccs_run_tests(scripts_without_jit scripts_tests_without_jit -ags_objects.*)
ccs_record_ids(scripts_without_jit)

if(TARGET ccs_descriptions AND NOT CMAKE_CROSSCOMPILING)
  ccs_add_test_program(install_tests install ccscript::describe GTest::gmock_main)
  target_sources(install_tests PRIVATE tools/command_test.cpp)
  add_dependencies(install_tests ccs_installable)
  target_compile_definitions(install_tests PRIVATE
    CCS_BIN_DIR="$<TARGET_FILE_DIR:ccs>" CCS_CXX_COMPILER="${CMAKE_CXX_COMPILER}")
  ccs_run_tests(install install_tests -FetchContent.*)
  ccs_run_tests(fetch_content install_tests FetchContent.*)
  # It builds the whole project again, so it starts first.
  set_tests_properties(fetch_content PROPERTIES COST 100 TIMEOUT 1800 PROCESSORS 2)
endif()
