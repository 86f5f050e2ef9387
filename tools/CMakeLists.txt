find_package(CLI11 REQUIRED)

# What all commands have in common, and what those add that compile and those that run scripts.
ccs_add_library(cli cli)
target_compile_definitions(ccscript_cli PUBLIC CCS_VERSION="${PROJECT_VERSION}")
target_link_libraries(ccscript_cli
  PUBLIC ccscript::messages ccscript::support CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE utf8proc::utf8proc)
# cli/describe/ links something else in its place.
set_source_files_properties(cli/run_program.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

ccs_add_library(cli_compiling cli/compiling)
target_link_libraries(ccscript_cli_compiling
  PUBLIC ccscript::cli ccscript::compiler ccscript::game_files ccscript::input ccscript::linker
    ccscript::project)

ccs_add_library(cli_running cli/running)
target_link_libraries(ccscript_cli_running PUBLIC ccscript::cli ccscript::packages Threads::Threads)

# `ccs build` reuses no object that was made before one of these static libraries changed.
set(object_makers
  ccscript_compiler ccscript_project ccscript_game_files ccscript_linker ccscript_input)
list(TRANSFORM object_makers REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE object_maker_files)
set(stamp_script ${PROJECT_SOURCE_DIR}/cmake/compiler_stamp.cmake)
add_custom_command(OUTPUT compiler_stamp.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=compiler_stamp.cpp "-DLIBRARIES=${object_maker_files}"
          -P ${stamp_script}
  DEPENDS ${object_makers} ${stamp_script}
  VERBATIM)

# The commands of `ccs`.
ccs_add_library(commands
  cli/profile cli/saving ccs ccs/build ccs/host ccs/inspect)
ccs_add_folders(ccscript_commands ccs/game ccs/repl ccs/run ccs/test)
ccs_add_folders(ccscript_commands ccs/source)
target_link_libraries(ccscript_commands PRIVATE ccscript::format)
target_sources(ccscript_commands PRIVATE compiler_stamp.cpp)
ccs_add_folders(ccscript_commands ccs/debug)
target_link_libraries(ccscript_commands PUBLIC ccscript::debugger)
target_link_libraries(ccscript_commands PUBLIC
  ccscript::ags_frame ccscript::bundle ccscript::cli_compiling ccscript::cli_running
  ccscript::profiling ccscript::project ccscript::script_tree ccscript::stand_in pugixml::pugixml)

ccs_add_folders(ccscript_commands ccs/lsp)
ccs_add_folders(ccscript_commands ccs/lsp/workspace)
target_link_libraries(ccscript_commands PUBLIC ccscript::analysis)

find_path(CCS_LIBEDIT_INCLUDE_DIR histedit.h)
find_library(CCS_LIBEDIT_LIBRARY edit)
if(CCS_LIBEDIT_INCLUDE_DIR AND CCS_LIBEDIT_LIBRARY)
  target_compile_definitions(ccscript_commands PRIVATE CCS_LIBEDIT)
  target_link_libraries(ccscript_commands PRIVATE ${CCS_LIBEDIT_LIBRARY})
  target_include_directories(ccscript_commands SYSTEM PRIVATE ${CCS_LIBEDIT_INCLUDE_DIR})
endif()

function(ccs_add_command name library)
  add_executable(${name} ${ARGN})
  add_executable(ccscript::${name} ALIAS ${name})
  ccs_configure_source(${name})
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

ccs_add_command(ccs ccscript::commands ccs/main.cpp)
ccs_link_services(ccs)
ccs_add_command(agscc ccscript::cli_compiling agscc/main.cpp)
ccs_add_command(ccs-player ccscript::cli_running player/main.cpp)
ccs_link_services(ccs-player)
if(CCS_BUILD_TESTS)
  ccs_link_variant(ccs without_jit ccscript_no_jit)
endif()

# Writes the manifest of a package. A service links this with itself.
ccs_add_library(manifest_main manifest)
target_sources(ccscript_manifest_main PRIVATE manifest/main.cpp)
target_link_libraries(ccscript_manifest_main PUBLIC ccscript::packages)
add_executable(ccs-manifest)
add_executable(ccscript::manifest ALIAS ccs-manifest)
ccs_configure_source(ccs-manifest)
target_link_libraries(ccs-manifest PRIVATE ccscript::manifest_main)
_ccs_define_services(ccs-manifest)

# Each command is linked again, as a program that writes its man page and its completions.
if(CCS_INSTALL AND UNIX AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  ccs_add_library(describe cli/describe)
  target_link_libraries(ccscript_describe PUBLIC ccscript::cli)
  set_source_files_properties(cli/describe/write_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/describe)
  foreach(command ccs agscc ccs-player)
    ccs_link_variant(${command} describe ccscript::describe)
    set_target_properties(${command}_describe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})
    set(made ${folder}/${command})
    add_custom_command(OUTPUT ${made}.1 ${made}.bash ${made}.zsh ${made}.fish
      COMMAND ${command}_describe
      DEPENDS ${command}_describe
      WORKING_DIRECTORY ${folder}
      VERBATIM)
    list(APPEND man_pages ${made}.1)
  endforeach()
  add_custom_target(ccs_descriptions ALL DEPENDS ${man_pages})
endif()
