find_package(benchmark REQUIRED)

add_executable(benchmarks benchmarks.cpp synthetic_game.cpp)
ccs_configure_source(benchmarks)
set_target_properties(benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(benchmarks PRIVATE CCS_WORKLOADS="${CMAKE_CURRENT_SOURCE_DIR}/workloads")
target_link_libraries(benchmarks PRIVATE
  ccscript::compiler ccscript::linker ccscript::runtime ccscript::support
  benchmark::benchmark fmt::fmt)
