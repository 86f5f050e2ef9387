# The plugin that runs a game's scripts in AGS's engine. It ships with games, so it holds no compiler,
# and needs only the system's C library. ccs finds it in lib/ccscript/PLATFORM/ beside its own folder.
option(CCS_AGS_PLUGIN "Build the plugin for AGS's engine, where that is possible" ${PROJECT_IS_TOP_LEVEL})
if(NOT CCS_AGS_PLUGIN)
  return()
endif()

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

# ccs_check_plugin_links(RESULT HEADER STATEMENTS LIBRARY...): not every static library fits into a
# shared one.
function(ccs_check_plugin_links result header statements)
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_FLAGS -fPIC)
  set(CMAKE_REQUIRED_INCLUDES ${CCS_ZLIB_INCLUDE_DIR})
  set(CMAKE_REQUIRED_LINK_OPTIONS -shared ${link_options})
  set(CMAKE_REQUIRED_LIBRARIES ${ARGN})
  check_cxx_source_compiles("
    #include <${header}>
    #include \"${CMAKE_CURRENT_SOURCE_DIR}/standard_error_posix.cpp\"
    extern \"C\" void AGS_Check() { ${statements}; }" ${result})
endfunction()

set(stand_in_for_jit "")
if(WIN32)
  set(link_options LINKER:--gc-sections $<$<CONFIG:Release,MinSizeRel>:-s>)
else()
  set(link_options LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                   LINKER:--as-needed LINKER:--gc-sections LINKER:--wrap=stderr)
  # The archive comes first, so the shared library of that name is not needed.
  find_library(CCS_UTF8PROC_ARCHIVE libutf8proc.a)
  if(CCS_UTF8PROC_ARCHIVE)
    list(APPEND link_options LINKER:--whole-archive,${CCS_UTF8PROC_ARCHIVE},--no-whole-archive)
  endif()
  if(NOT sanitized)
    list(APPEND link_options -static-libstdc++ -static-libgcc LINKER:-z,defs)
  endif()
  ccs_check_plugin_links(CCS_PLUGIN_LINKS zlib.h "throw inflate(nullptr, 0)" ${CCS_ZLIB_ARCHIVE})
  if(NOT CCS_PLUGIN_LINKS)
    message(STATUS "ccscript is built without its plugin for AGS's engine: the static libstdc++, "
                   "utf8proc or zlib cannot go into a shared library")
    return()
  endif()

  get_target_property(jit_libraries ccscript_jit LINK_LIBRARIES)
  if(asmjit::asmjit IN_LIST jit_libraries)
    find_package(asmjit CONFIG REQUIRED)
    ccs_check_plugin_links(CCS_ASMJIT_FITS_THE_PLUGIN asmjit/x86.h
                           "throw new asmjit::x86::Assembler()" asmjit::asmjit)
    if(NOT CCS_ASMJIT_FITS_THE_PLUGIN)
      message(STATUS "ccscript's plugin is built without the JIT: AsmJit cannot go into a shared library")
      set(stand_in_for_jit ccscript_no_jit)
    endif()
  endif()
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
set_target_properties(agsccscript PROPERTIES CCS_PLATFORM ${platform} CXX_VISIBILITY_PRESET hidden)
if(sanitized)
  # An AgsStream is really of a class of AGS's, which has the same functions under another name.
  target_compile_options(agsccscript PRIVATE -fno-sanitize=vptr)
endif()

# The same objects make the plugin for `ccs play --debug`, which lies in debug/ beside the other.
ccs_add_library(plugin_shipping shipping)
add_library(agsccscript_debug MODULE $<TARGET_OBJECTS:agsccscript> debug/connection.cpp)
ccs_configure_source(agsccscript_debug)

function(ccs_link_plugin target folder library)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME agsccscript
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ccscript/${folder})
  target_link_options(${target} PRIVATE ${link_options})
  target_link_libraries(${target} PRIVATE ${stand_in_for_jit} ${library}
    ccscript::bundle ccscript::profiling ccscript::runtime ccscript::saved_game fmt::fmt)
  if(WIN32)
    set_target_properties(${target} PROPERTIES PREFIX "")
  else()
    target_link_options(${target} PRIVATE LINKER:--wrap=arc4random)
  endif()
endfunction()
ccs_link_plugin(agsccscript ${platform} ccscript::plugin_shipping)
ccs_link_plugin(agsccscript_debug ${platform}/debug ccscript::debugger)
