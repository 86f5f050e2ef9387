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
  if(MINGW)
    # A program is one file, without MinGW's DLLs, and has as much stack as on Linux.
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
    target_link_options(${target} PRIVATE -static LINKER:--stack,8388608)
  endif()
endfunction()

# Adds the .cpp files of each folder, as a unit of the quick build. Of NAME_posix.cpp and
# NAME_windows.cpp, only the one for this system counts. A main.cpp is left to its program.
function(ccs_add_folders target)
  foreach(folder IN LISTS ARGN)
    get_filename_component(path ${folder} ABSOLUTE)
    string(REGEX REPLACE "([][*?])" "[\\1]" pattern ${path})
    file(GLOB sources CONFIGURE_DEPENDS ${pattern}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    if(WIN32)
      list(FILTER sources EXCLUDE REGEX "_posix\\.cpp$")
    else()
      list(FILTER sources EXCLUDE REGEX "_windows\\.cpp$")
    endif()
    target_sources(${target} PRIVATE ${sources})
    file(RELATIVE_PATH unit ${PROJECT_SOURCE_DIR} ${path})
    string(MAKE_C_IDENTIFIER ${unit} unit)
    set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${unit})
    # The macros of <windows.h> must not reach other files.
    list(FILTER sources INCLUDE REGEX "_windows\\.cpp$")
    set_property(SOURCE ${sources} TARGET_DIRECTORY ${target} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CCS_QUICK_BUILD} UNITY_BUILD_MODE GROUP)
  # GCC takes each source of a unit for a header, where private types would be a mistake.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# For folders that are small, or that all include the same heavy headers.
function(ccs_make_one_unit target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE BATCH UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# ccs_add_library(vm base memory ...) makes ccscript_vm, also known as ccscript::vm, of the folders.
function(ccs_add_library name)
  add_library(ccscript_${name} STATIC)
  add_library(ccscript::${name} ALIAS ccscript_${name})
  ccs_configure_source(ccscript_${name})
  ccs_add_folders(ccscript_${name} ${ARGN})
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
