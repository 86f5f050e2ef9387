find_package(xxHash REQUIRED)

ccs_add_library(support . os)
# Tests replace the first, and a game that ships links no sockets.
set_source_files_properties(note_raised.cpp os/channel_posix.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(ccscript_support
  PRIVATE utf8proc::utf8proc $<BUILD_INTERFACE:xxHash::xxhash> ${CMAKE_DL_LIBS})
if(NOT WIN32)
  find_package(Iconv REQUIRED)
  target_link_libraries(ccscript_support PRIVATE Iconv::Iconv)
endif()

# Apart, as only the servers for editors need it.
ccs_add_library(messages messages)
target_link_libraries(ccscript_messages
  PUBLIC ccscript::support $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
