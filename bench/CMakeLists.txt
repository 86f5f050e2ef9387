find_package(benchmark REQUIRED)
find_package(Lua 5.4 REQUIRED)

add_executable(benchmarks benchmarks.cpp calls.cpp saves.cpp synthetic_game.cpp)
ccs_configure_source(benchmarks)
set_target_properties(benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(benchmarks PRIVATE CCS_WORKLOADS="${CMAKE_CURRENT_SOURCE_DIR}/workloads")
target_include_directories(benchmarks SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(benchmarks PRIVATE
  ccscript::compiler ccscript::linker ccscript::runtime ccscript::support ccscript::vm
  benchmark::benchmark fmt::fmt ${LUA_LIBRARIES})

# A program of its own, as it replaces operator new.
add_executable(module_benchmarks modules.cpp ../tests/harness/allocations.cpp ../tests/harness/files.cpp)
ccs_configure_source(module_benchmarks)
set_target_properties(module_benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(module_benchmarks PRIVATE CCS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(module_benchmarks PRIVATE ccscript::script_tree benchmark::benchmark fmt::fmt)

add_executable(frame_host frame_host.cpp)
ccs_configure_source(frame_host)
set_target_properties(frame_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(frame_host PRIVATE ccscript::compiler ccscript::runtime)

# A program of its own, as LuaJIT's functions have the names of Lua 5.4's.
find_path(CCS_LUAJIT_INCLUDE_DIR luajit.h PATH_SUFFIXES luajit-2.1)
find_library(CCS_LUAJIT_LIBRARY luajit-5.1)
if(CCS_LUAJIT_INCLUDE_DIR AND CCS_LUAJIT_LIBRARY)
  add_executable(entity_benchmarks entities.cpp)
  ccs_configure_source(entity_benchmarks)
  set_target_properties(entity_benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(entity_benchmarks SYSTEM PRIVATE ${CCS_LUAJIT_INCLUDE_DIR})
  target_link_libraries(entity_benchmarks PRIVATE
    ccscript::compiler ccscript::runtime fmt::fmt ${CCS_LUAJIT_LIBRARY})
endif()
