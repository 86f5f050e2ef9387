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
endfunction()

# ccs_add_library(vm heap.cpp ...) makes ccscript_vm, also known as ccscript::vm.
function(ccs_add_library name)
  add_library(ccscript_${name} STATIC ${ARGN})
  add_library(ccscript::${name} ALIAS ccscript_${name})
  ccs_configure_source(ccscript_${name})
  target_link_libraries(ccscript_${name} PUBLIC ccscript::headers PRIVATE fmt::fmt)
endfunction()

# A build without the JIT differs in one object, so linking again is enough to test it.
function(ccs_link_without_jit program)
  get_target_property(libraries ${program} LINK_LIBRARIES)
  add_executable(${program}_without_jit $<TARGET_OBJECTS:${program}>)
  target_link_libraries(${program}_without_jit PRIVATE ccscript_no_jit ${libraries})
  set_target_properties(${program}_without_jit PROPERTIES
    LINKER_LANGUAGE CXX
    RUNTIME_OUTPUT_DIRECTORY $<TARGET_PROPERTY:${program},RUNTIME_OUTPUT_DIRECTORY>)
endfunction()
