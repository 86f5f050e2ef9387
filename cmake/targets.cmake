# What every target of the project has in common.

# Strict warnings, and includes that are spelt from the root: "vm/memory/heap.h".
function(ccs_configure_source target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Without contraction, every tier and platform rounds a * b + c alike.
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wconversion -Wsign-conversion -Wshadow -ffp-contract=off
      $<$<BOOL:${CCS_WERROR}>:-Werror>)
  endif()
  # The x87 would keep more digits than a float has. With SSE2, GCC also aligns the stack where it
  # needs to, as callers on Windows align it only to 4 bytes.
  if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(i.86|[xX]86|x86_64|AMD64)$")
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-msse2 -mfpmath=sse>)
  endif()
  if(MINGW)
    # A program is one file, without MinGW's DLLs, and has as much stack as on Linux.
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
    target_link_options(${target} PRIVATE -static LINKER:--stack,8388608)
  endif()
endfunction()

# Adds the .cpp files of the folders. Of NAME_posix.cpp and NAME_windows.cpp only the one for this
# system counts, and a main.cpp is left to its program.
#
# With CCS_QUICK_BUILD, the files of one call are compiled as one unit, which is several times
# quicker. A program links a unit whole or not at all.
function(ccs_add_folders target)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE patterns)
  list(TRANSFORM patterns REPLACE "/\\.$" "")
  list(TRANSFORM patterns REPLACE "([][*?])" "[\\1]")
  list(TRANSFORM patterns APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "(/main|_posix)\\.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "(/main|_windows)\\.cpp$")
  endif()
  target_sources(${target} PRIVATE ${sources})

  string(MAKE_C_IDENTIFIER "${target}_${ARGV1}" unit)
  # The macros of <windows.h> must not reach other files.
  list(FILTER sources EXCLUDE REGEX "_windows\\.cpp$")
  set_property(SOURCE ${sources} TARGET_DIRECTORY ${target} PROPERTY UNITY_GROUP ${unit})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CCS_QUICK_BUILD} UNITY_BUILD_MODE GROUP)
  # GCC takes each source of a unit for a header, where private types would be a mistake. For a file
  # of this size it also collects its own garbage too often, and stops inlining too soon.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:
    -Wno-subobject-linkage --param=ggc-min-heapsize=1048576 --param=inline-unit-growth=200>)
endfunction()

# ccs_add_library(vm base memory ...) makes ccscript_vm, also known as ccscript::vm, of the folders.
function(ccs_add_library name)
  add_library(ccscript_${name} STATIC)
  add_library(ccscript::${name} ALIAS ccscript_${name})
  ccs_configure_source(ccscript_${name})
  ccs_add_folders(ccscript_${name} ${ARGN})
  # They go into shared libraries too, where nothing is meant to replace their functions.
  set_target_properties(ccscript_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(ccscript_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-semantic-interposition>)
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
