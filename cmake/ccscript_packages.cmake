# Builds native packages. The project and its installed CMake package both include this file, and
# docs/packages.md is its manual.
include_guard(GLOBAL)

set(CCS_PACKAGES_DIR ${CMAKE_BINARY_DIR}/packages CACHE PATH
    "Where packages and their manifests are built")

# Builds all that goes there.
add_custom_target(ccs_packages)

# ccs_add_package(NAME [SERVICE] [VERSION 1.2.0] [DEPENDS noise>=1.0.0...] [SOURCES] source...
#                 [COMPANION source...] [OUTPUT_DIRECTORY folder])
#
# Makes the library target NAME, and NAME_companion if there is one.
function(ccs_add_package name)
  cmake_parse_arguments(PARSE_ARGV 1 arg
    SERVICE "VERSION;OUTPUT_DIRECTORY" "DEPENDS;SOURCES;COMPANION")
  if(NOT name MATCHES "^[A-Za-z0-9_][A-Za-z0-9_-]*$")
    message(FATAL_ERROR "A package's name is of letters, digits, '_' and '-', unlike '${name}'.")
  endif()
  if(NOT DEFINED arg_VERSION)
    set(arg_VERSION 0.0.0)
  endif()
  set(folder ${CCS_PACKAGES_DIR})
  if(DEFINED arg_OUTPUT_DIRECTORY)
    get_filename_component(folder ${arg_OUTPUT_DIRECTORY} ABSOLUTE
                           BASE_DIR ${CMAKE_CURRENT_BINARY_DIR})
  endif()
  _ccs_option_name(choice CCS_SERVICE ${name})
  option(${choice} "Link the package ${name} into programs, as a service" OFF)

  list(JOIN arg_DEPENDS " " dependencies)
  set(identity
    CCS_PACKAGE_NAME="${name}"
    CCS_PACKAGE_VERSION="${arg_VERSION}"
    "CCS_PACKAGE_DEPENDENCIES=\"${dependencies}\"")
  set(sources ${arg_UNPARSED_ARGUMENTS} ${arg_SOURCES})

  # The target whose linking writes the manifest, and the program that does it.
  if(arg_SERVICE OR ${choice})
    _ccs_add_service(${name} ${folder} ${sources})
    set(step ${name}_manifest)
    set(writer ${name}_manifest)
  else()
    _ccs_add_shared(${name} ${name} ${folder} ${sources})
    set(step ${name})
    set(writer ccscript::manifest)
    _ccs_relink_after(${name} ${writer})
  endif()
  target_compile_definitions(${name} PRIVATE ${identity})
  target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  set(libraries $<TARGET_FILE:${name}>)

  if(arg_COMPANION)
    _ccs_add_shared(${name}_companion ${name}.tools ${folder} ${arg_COMPANION})
    target_compile_definitions(${name}_companion PRIVATE ${identity})
    target_include_directories(${name}_companion PRIVATE
      $<TARGET_PROPERTY:${name},INTERFACE_INCLUDE_DIRECTORIES>)
    _ccs_relink_after(${step} ${name}_companion)
    list(APPEND libraries $<TARGET_FILE:${name}_companion>)
  endif()

  set(manifest ${folder}/${name}.package.json)
  add_custom_command(TARGET ${step} POST_BUILD
    COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${writer}> ${manifest} ${libraries}
    BYPRODUCTS ${manifest}
    VERBATIM)

  if(folder STREQUAL CCS_PACKAGES_DIR)
    _ccs_list_package(${name} ${step})
  endif()
  list(TRANSFORM arg_DEPENDS REPLACE "[<>=].*" "")
  _ccs_at_the_end(_ccs_depend ${name} ${arg_DEPENDS})
endfunction()

# Adds each folder within `folder` that has a CMakeLists.txt, unless its option CCS_PACKAGE_<NAME>
# is off. Such a folder has the name of its package.
function(ccs_add_package_folder folder)
  get_filename_component(folder ${folder} ABSOLUTE)
  string(REGEX REPLACE "([][*?])" "[\\1]" pattern ${folder})
  file(GLOB lists RELATIVE ${folder} CONFIGURE_DEPENDS ${pattern}/*/CMakeLists.txt)
  list(FILTER lists EXCLUDE REGEX "^[._]")
  foreach(list IN LISTS lists)
    get_filename_component(name ${list} DIRECTORY)
    _ccs_option_name(choice CCS_PACKAGE ${name})
    option(${choice} "Build the package ${name}" ON)
    if(${choice})
      add_subdirectory(${folder}/${name} ${CMAKE_CURRENT_BINARY_DIR}/package_builds/${name})
    else()
      # What an earlier build left must not be found.
      # Make writes the manifest again only if it has to link, so what links goes too.
      file(REMOVE ${CCS_PACKAGES_DIR}/${name}.package.json
                  ${CCS_PACKAGES_DIR}/${name}${CMAKE_SHARED_MODULE_SUFFIX})
    endif()
  endforeach()
endfunction()

# Links services into a program, and defines ccs::linked_services() there. Without names, they are
# all those that have no OUTPUT_DIRECTORY of their own.
function(ccs_link_services target)
  add_library(${target}_services INTERFACE)
  target_link_libraries(${target} PRIVATE ${target}_services ccscript::packages)
  _ccs_at_the_end(_ccs_link_services ${target} ${ARGN})
endfunction()

function(_ccs_option_name variable prefix name)
  string(MAKE_C_IDENTIFIER ${prefix}_${name} identifier)
  string(TOUPPER ${identifier} identifier)
  set(${variable} ${identifier} PARENT_SCOPE)
endfunction()

# Packages may be added in any order, so what needs all their targets waits.
function(_ccs_at_the_end command)
  list(JOIN ARGN " " arguments)
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]] CALL ${command} ${arguments})")
endfunction()

function(_ccs_add_library target kind folder)
  add_library(${target} ${kind} ${ARGN})
  target_link_libraries(${target} PRIVATE ccscript::headers)
  # The expression keeps a generator with several configurations from adding a folder for each.
  set_target_properties(${target} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY $<1:${folder}>
    LIBRARY_OUTPUT_DIRECTORY $<1:${folder}>)
  # A build without a type follows the installation, so that its commands accept the package.
  if(ccscript_CONFIGURATION AND NOT ccscript_CONFIGURATION STREQUAL "Debug")
    target_compile_definitions(${target} PRIVATE $<$<CONFIG:>:NDEBUG>)
  endif()
endfunction()

function(_ccs_add_shared target file_name folder)
  _ccs_add_library(${target} MODULE ${folder} ${ARGN})
  target_compile_definitions(${target} PRIVATE CCS_SHARED_PACKAGE)
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    OUTPUT_NAME ${file_name}
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  # Windows would not find MinGW's DLLs from the folder of a package's copy.
  target_link_options(${target} PRIVATE $<$<BOOL:${MINGW}>:-static>)
  # The standard library's templates stay visible all the same. GCC marks some of them as unique,
  # and a library that exports one can never be unloaded.
  if(UNIX AND NOT APPLE)
    target_link_options(${target} PRIVATE
      -Wl,--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/package_exports.map)
    # Clang leaves a sanitizer's functions to the program.
    if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
      target_link_options(${target} PRIVATE -Wl,--no-undefined)
    endif()
  endif()
endfunction()

function(_ccs_add_service name folder)
  _ccs_add_library(${name} STATIC ${folder} ${ARGN})
  string(MAKE_C_IDENTIFIER ccs_service_${name} entry)
  target_compile_definitions(${name} PRIVATE CCS_PACKAGE_ENTRY=${entry})
  target_link_libraries(${name} PRIVATE ccscript::runtime)

  add_executable(${name}_manifest)
  target_link_libraries(${name}_manifest PRIVATE ccscript::manifest_main)
  target_link_options(${name}_manifest PRIVATE $<$<BOOL:${MINGW}>:-static>)
  ccs_link_services(${name}_manifest ${name})
endfunction()

function(_ccs_relink_after target other)
  add_dependencies(${target} ${other})
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS $<TARGET_FILE:${other}>)
endfunction()

function(_ccs_list_package name step)
  add_dependencies(ccs_packages ${step})
  if(NOT step STREQUAL name)
    set_property(GLOBAL APPEND PROPERTY CCS_SERVICES ${name})
  endif()
endfunction()

# A dependency without a target is taken to be built elsewhere.
function(_ccs_depend name)
  foreach(dependency IN LISTS ARGN)
    _ccs_option_name(choice CCS_PACKAGE ${dependency})
    if(TARGET ${dependency})
      add_dependencies(${name} ${dependency})
      target_include_directories(${name} PUBLIC
        $<TARGET_PROPERTY:${dependency},INTERFACE_INCLUDE_DIRECTORIES>)
    elseif(DEFINED ${choice})
      message(FATAL_ERROR "The package ${name} depends on ${dependency}, but ${choice} is off.")
    endif()
  endforeach()
endfunction()

function(_ccs_link_services target)
  set(services ${ARGN})
  if(NOT services)
    get_property(services GLOBAL PROPERTY CCS_SERVICES)
  endif()
  target_link_libraries(${target}_services INTERFACE ${services})
  _ccs_define_services(${target} ${services})
endfunction()

function(_ccs_define_services target)
  set(declarations "")
  set(entries "")
  foreach(service IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER ccs_service_${service} entry)
    string(APPEND declarations "extern \"C\" const CcsPackage* ${entry}();\n")
    string(APPEND entries "${entry}, ")
  endforeach()
  set(source ${CMAKE_BINARY_DIR}/services/${target}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "ccscript/package_search.h"
@declarations@
std::vector<ccs::Service> ccs::linked_services() { return {@entries@}; }
]])
  target_sources(${target} PRIVATE ${source})
endfunction()
