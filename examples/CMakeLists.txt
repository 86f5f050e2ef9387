add_executable(embed embed/main.cpp)
ccs_configure_source(embed)
target_link_libraries(embed PRIVATE ccscript::compiler ccscript::runtime)

add_subdirectory(adventure)

ccs_add_package_folder(packages)
foreach(target noise terrain terrain_companion)
  if(TARGET ${target})
    ccs_configure_source(${target})
  endif()
endforeach()

find_package(Lua 5.4)
if(LUA_FOUND)
  add_subdirectory(lua_bridge)
endif()
