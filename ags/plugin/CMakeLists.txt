# The plugin that runs a game's scripts in AGS's engine. It ships with games, so it holds no compiler,
# and needs only the system's C library. ccs finds it in lib/ccscript/PLATFORM/ beside its own folder.
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" platform)
if(WIN32 AND CMAKE_SIZEOF_VOID_P EQUAL 4)
  set(platform windows-x86)
elseif(platform MATCHES "^windows-(amd64|x86_64)$")
  set(platform windows-x64)
elseif(NOT platform MATCHES "^linux-(x86_64|aarch64)$")
  return()
endif()

find_library(CCS_ZLIB_ARCHIVE libz.a)
find_path(CCS_ZLIB_INCLUDE_DIR zlib.h)
if(NOT CCS_ZLIB_ARCHIVE OR NOT CCS_ZLIB_INCLUDE_DIR)
  message(STATUS "ccscript is built without its plugin for AGS's engine: zlib was not found")
  return()
endif()
ccs_add_library(saved_game ../saved_game)
target_include_directories(ccscript_saved_game SYSTEM PRIVATE ${CCS_ZLIB_INCLUDE_DIR})
target_link_libraries(ccscript_saved_game PRIVATE ccscript::support ${CCS_ZLIB_ARCHIVE})

add_library(agsccscript MODULE)
ccs_configure_source(agsccscript)
ccs_add_folders(agsccscript .)
target_sources(agsccscript PRIVATE main.cpp)
set_source_files_properties(main.cpp PROPERTIES UNITY_GROUP agsccscript__)
set_source_files_properties(fmt_core.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(agsccscript PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ccscript/${platform})
target_link_libraries(agsccscript PRIVATE
  ccscript::bundle ccscript::profiling ccscript::runtime ccscript::saved_game fmt::fmt)
if(WIN32)
  set_target_properties(agsccscript PROPERTIES PREFIX "")
else()
  # The archive comes first, so the shared library of that name is not needed.
  find_library(CCS_UTF8PROC_ARCHIVE libutf8proc.a)
  if(CCS_UTF8PROC_ARCHIVE)
    target_link_options(agsccscript PRIVATE LINKER:--whole-archive,${CCS_UTF8PROC_ARCHIVE},--no-whole-archive)
  endif()
  target_link_options(agsccscript PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
    LINKER:--as-needed LINKER:--gc-sections LINKER:--wrap=stderr)
  if(NOT sanitized)
    target_link_options(agsccscript PRIVATE -static-libstdc++ -static-libgcc LINKER:-z,defs)
  endif()
endif()
