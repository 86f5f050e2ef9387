# What every target of the project has in common.

# Strict warnings, and includes that are spelt from the root: "vm/heap.h".
function(ccs_configure_source target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Without contraction, every engine and platform rounds a * b + c alike.
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wconversion -Wsign-conversion -Wshadow -ffp-contract=off
      $<$<BOOL:${CCS_WERROR}>:-Werror>)
  endif()
  if(MINGW)
    # A program is one file, without MinGW's DLLs, and has as much stack as on Linux.
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
    target_link_options(${target} PRIVATE -static LINKER:--stack,8388608)
  endif()
endfunction()

# For each NAME, adds NAME_posix.cpp or NAME_windows.cpp, which call the operating system.
function(ccs_add_system_sources target)
  if(WIN32)
    list(TRANSFORM ARGN APPEND _windows.cpp OUTPUT_VARIABLE sources)
    # The macros of <windows.h> must not reach other files.
    set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  else()
    list(TRANSFORM ARGN APPEND _posix.cpp OUTPUT_VARIABLE sources)
  endif()
  target_sources(${target} PRIVATE ${sources})
endfunction()

# ccs_share_headers(TARGET GROUP HEADER...) precompiles the headers once for all the targets of a
# group, whose flags must agree. That is left to GCC, which can do without where they do not.
function(ccs_share_headers target group)
  if(NOT CCS_QUICK_BUILD OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    return()
  endif()
  get_property(first GLOBAL PROPERTY CCS_FIRST_OF_${group})
  if(first)
    target_precompile_headers(${target} REUSE_FROM ${first})
  else()
    set_property(GLOBAL PROPERTY CCS_FIRST_OF_${group} ${target})
    target_precompile_headers(${target} PRIVATE ${ARGN})
  endif()
  target_compile_options(${target} PRIVATE -Wno-error=invalid-pch)
endfunction()

# Only those that nearly every file has anyway, so that a missing #include still shows.
function(ccs_share_standard_headers target)
  ccs_share_headers(${target} libraries <functional> <memory> <optional> <span> <string> <vector>)
endfunction()

# ccs_keep_small(TARGET [BUT SOURCE...] | [ONLY SOURCE...]) optimises code for size that no script
# waits for. The system maps a program in large pieces, so even code that never runs takes memory.
function(ccs_keep_small target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "BUT;ONLY")
  if(NOT CMAKE_BUILD_TYPE STREQUAL "Release" OR CMAKE_UNITY_BUILD
     OR NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    return()
  endif()
  if(NOT arg_ONLY)
    get_target_property(arg_ONLY ${target} SOURCES)
    list(REMOVE_ITEM arg_ONLY ${arg_BUT} "")
  endif()
  set_source_files_properties(${arg_ONLY} PROPERTIES COMPILE_OPTIONS -Os SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# ccs_add_library(vm heap.cpp ...) makes ccscript_vm, also known as ccscript::vm.
function(ccs_add_library name)
  add_library(ccscript_${name} STATIC ${ARGN})
  add_library(ccscript::${name} ALIAS ccscript_${name})
  ccs_configure_source(ccscript_${name})
  ccs_share_standard_headers(ccscript_${name})
  target_link_libraries(ccscript_${name} PUBLIC ccscript::headers PRIVATE fmt::fmt)
endfunction()

# Links a program's objects again, as PROGRAM_VARIANT, with an object library that takes the place
# of one member of a static library.
function(ccs_link_variant program variant replacement)
  get_target_property(libraries ${program} LINK_LIBRARIES)
  add_executable(${program}_${variant} $<TARGET_OBJECTS:${program}>)
  target_link_libraries(${program}_${variant} PRIVATE ${replacement} ${libraries})
  set_target_properties(${program}_${variant} PROPERTIES
    LINKER_LANGUAGE CXX
    RUNTIME_OUTPUT_DIRECTORY $<TARGET_PROPERTY:${program},RUNTIME_OUTPUT_DIRECTORY>)
endfunction()
