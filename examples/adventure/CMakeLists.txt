# The game links no compiler. The build asks it for its script header, and compiles against that.
set(objects_folder ${CMAKE_CURRENT_BINARY_DIR})

add_executable(adventure game.cpp main.cpp saving.cpp)
ccs_configure_source(adventure)
target_compile_definitions(adventure PRIVATE OBJECTS_FOLDER="${objects_folder}")
target_link_libraries(adventure PRIVATE ccscript::runtime)

add_custom_command(OUTPUT Game.ash COMMAND adventure --header > Game.ash DEPENDS adventure)

set(scripts ${CMAKE_CURRENT_SOURCE_DIR}/scripts)
foreach(module Things GlobalScript Beach Cottage Tower)
  add_custom_command(OUTPUT ${module}.o
    COMMAND ccs compile -Werror -H Game.ash -H ${scripts}/Things.ash ${scripts}/${module}.asc
            -o ${module}.o
    DEPENDS ccs Game.ash ${scripts}/Things.ash ${scripts}/${module}.asc
    VERBATIM)
  list(APPEND objects ${objects_folder}/${module}.o)
endforeach()
add_custom_target(adventure_scripts ALL DEPENDS ${objects})
