cmake_minimum_required(VERSION 3.22)
project(ccscript VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A compiler, linker and virtual machine for AGS Script")

option(CCS_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CCS_BUILD_EXAMPLES "Build the example programs, as the tests also do" OFF)
option(CCS_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(CCS_INSTALL "Make the rules for cmake --install" ${PROJECT_IS_TOP_LEVEL})
option(CCS_QUICK_BUILD "Compile each library as one or two files" ON)
option(CCS_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  find_program(CCS_CCACHE ccache)
  if(CCS_CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCS_CCACHE})
  endif()
endif()

string(REGEX MATCH "-fsanitize=" sanitized "${CMAKE_CXX_FLAGS}")

# Our libraries are always static, but then they may go into a user's shared one.
if(BUILD_SHARED_LIBS)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()

include(cmake/ccscript_packages.cmake)
include(cmake/ccscript_scripts.cmake)
include(cmake/targets.cmake)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_package(utf8proc REQUIRED)

# Each uses only those before it. tests/layers/ has the whole table.
add_subdirectory(headers)
add_subdirectory(support)
add_subdirectory(compiler)
add_subdirectory(linker)
add_subdirectory(vm)
add_subdirectory(runtime)
add_subdirectory(framework)
add_subdirectory(ags)
add_subdirectory(tools)

if(CCS_INSTALL)
  include(cmake/install.cmake)
endif()

if(CCS_BUILD_EXAMPLES OR CCS_BUILD_TESTS)
  add_subdirectory(examples)
endif()
if(CCS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CCS_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
