find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)

# What all commands have in common, and what those add that compile and those that run scripts.
ccs_add_library(console
  command.cpp
  command_line.cpp
  console.cpp
  diagnostic_json.cpp)
set_source_files_properties(command.cpp PROPERTIES
  COMPILE_DEFINITIONS CCS_VERSION="${PROJECT_VERSION}")
# describe/ links something else in its place.
set_source_files_properties(command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(ccscript_console
  PUBLIC ccscript::support
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

ccs_add_library(tools
  compile_job.cpp
  compiler_flags.cpp
  depfile.cpp
  loader.cpp
  object_folder.cpp)
target_link_libraries(ccscript_tools
  PUBLIC ccscript::compiler ccscript::console ccscript::input ccscript::linker)

ccs_add_library(playing
  engine_flags.cpp
  host_setup.cpp
  interrupt_on_signal.cpp
  package_flags.cpp
  package_session.cpp)
target_link_libraries(ccscript_playing
  PUBLIC ccscript::console ccscript::packages
  PRIVATE Threads::Threads)

# A short script spends most of its time in loading shared libraries, so where the toolchain allows,
# an optimised command needs none but C's.
include(CheckLinkerFlag)
set(quick_start_flags -static-libstdc++ -static-libgcc LINKER:--as-needed,--gc-sections)
check_linker_flag(CXX "${quick_start_flags}" CCS_CAN_START_QUICKLY)
add_library(ccscript_static_fmt OBJECT EXCLUDE_FROM_ALL static_fmt.cpp)
ccs_configure_source(ccscript_static_fmt)
target_link_libraries(ccscript_static_fmt PRIVATE fmt::fmt-header-only)

function(ccs_add_command name)
  add_executable(${name} ${ARGN})
  add_executable(ccscript::${name} ALIAS ${name})
  ccs_configure_source(${name})
  ccs_share_standard_headers(${name})
  target_link_libraries(${name} PRIVATE fmt::fmt)
  if(CCS_CAN_START_QUICKLY AND CMAKE_BUILD_TYPE STREQUAL "Release")
    target_link_options(${name} PRIVATE ${quick_start_flags})
    get_target_property(fmt_kind fmt::fmt TYPE)
    if(fmt_kind STREQUAL "SHARED_LIBRARY")
      target_link_libraries(${name} PRIVATE ccscript_static_fmt)
    endif()
  endif()
endfunction()

# `ccs build` reuses no object that was made before one of these libraries changed.
set(object_makers ccscript_compiler ccscript_project ccscript_linker ccscript_input)
list(TRANSFORM object_makers REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE object_maker_files)
set(stamp_script ${PROJECT_SOURCE_DIR}/cmake/compiler_stamp.cmake)
add_custom_command(OUTPUT compiler_stamp.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=compiler_stamp.cpp "-DLIBRARIES=${object_maker_files}"
          -P ${stamp_script}
  DEPENDS ${object_makers} ${stamp_script}
  VERBATIM)

set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/compiler_stamp.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)

ccs_add_library(repl
  repl/repl.cpp
  repl/value_text.cpp)
target_link_libraries(ccscript_repl PUBLIC ccscript::modules ccscript::tools)

ccs_add_library(commands
  compiler_stamp.cpp
  build_command.cpp
  compile_command.cpp
  disasm_command.cpp
  export_command.cpp
  game_loop.cpp
  host_command.cpp
  inspect_command.cpp
  link_command.cpp
  module_matching.cpp
  object_json.cpp
  packages_command.cpp
  plain_text.cpp
  profile/flame_graph.cpp
  profile/formats.cpp
  profile/profile_flags.cpp
  profile/profiler.cpp
  repl/line_reader.cpp
  repl/repl_command.cpp
  save_flags.cpp
  save_guard.cpp
  self_test.cpp
  test/assertions.cpp
  test/coverage.cpp
  test/discovery.cpp
  test/module_folder.cpp
  test/reports.cpp
  test/test_command.cpp
  test/test_runner.cpp
  test/test_session.cpp
  tree_flags.cpp)
target_link_libraries(ccscript_commands PRIVATE
  ccscript::playing ccscript::project ccscript::repl ccscript::script_tree ccscript::tools
  nlohmann_json::nlohmann_json utf8proc::utf8proc
  $<IF:$<TARGET_EXISTS:pugixml::static>,pugixml::static,pugixml::pugixml>)
ccs_add_system_sources(ccscript_commands repl/line_editor)

# What `ccs run` needs is linked first. So it lies on few pages, and the copy that is kept of each
# template is one that was optimised for speed.
ccs_add_command(ccs ccs_main.cpp run_command.cpp)
target_link_libraries(ccs PRIVATE
  ccscript::runtime ccscript::jit ccscript::vm ccscript::linker ccscript::tools ccscript::compiler
  ccscript::support ccscript::console ccscript::playing ccscript::commands)
ccs_link_services(ccs)

# The console loads libedit when it needs it, by the name that a link would record.
find_path(CCS_LIBEDIT_INCLUDE_DIR histedit.h)
find_library(CCS_LIBEDIT_LIBRARY edit)
if(CCS_LIBEDIT_INCLUDE_DIR AND CCS_LIBEDIT_LIBRARY)
  file(REAL_PATH ${CCS_LIBEDIT_LIBRARY} libedit_file)
  cmake_path(GET libedit_file FILENAME libedit_name)
  string(REGEX REPLACE "(\\.so\\.[0-9]+).*" "\\1" libedit_name ${libedit_name})
  set_source_files_properties(repl/line_editor_posix.cpp PROPERTIES
    COMPILE_DEFINITIONS CCS_LIBEDIT="${libedit_name}")
  target_include_directories(ccscript_commands SYSTEM PRIVATE ${CCS_LIBEDIT_INCLUDE_DIR})
  target_link_libraries(ccscript_commands PRIVATE ${CMAKE_DL_LIBS})
endif()

if(CCS_BUILD_TESTS)
  ccs_link_variant(ccs without_jit ccscript_no_jit)
endif()

ccs_add_command(agscc agscc_main.cpp)
target_link_libraries(agscc PRIVATE ccscript::tools)

ccs_add_command(ccs-player player_main.cpp)
target_link_libraries(ccs-player PRIVATE ccscript::playing)
ccs_link_services(ccs-player)

# The man pages and completions come from programs that the build has to run.
if(CCS_INSTALL AND UNIX AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  add_subdirectory(describe)
endif()

ccs_keep_small(ccs)
ccs_keep_small(ccscript_commands BUT game_loop.cpp profile/profiler.cpp)
foreach(library console playing repl tools)
  ccs_keep_small(ccscript_${library})
endforeach()
