# A user's project, which the tests copy out of the repository and build.
cmake_minimum_required(VERSION 3.22)
project(game CXX)

if(CCSCRIPT_URL)
  include(FetchContent)
  FetchContent_Declare(ccscript GIT_REPOSITORY ${CCSCRIPT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(ccscript)
else()
  find_package(ccscript 0.1 REQUIRED)
  # As another part of the project might ask for it.
  find_package(ccscript REQUIRED COMPONENTS compiler runtime)
endif()

add_executable(game main.cpp)
target_link_libraries(game PRIVATE ccscript::compiler ccscript::runtime)

ccs_add_scripts(game scripts/weather.asc scripts/beach/room.asc scripts/tower/room.asc
  HEADERS scripts/host.ash scripts/weather.ash
  DEFINES STEPS=99
  EMBED game_scripts)
