# Compiles scripts as part of a build. The project and its installed CMake package both include this
# file, and docs/install.md is its manual.
include_guard(GLOBAL)

set(CCS_HOST_COMPILER "" CACHE FILEPATH "A ccs for ccs_add_scripts to run, in place of ccscript::ccs")

# ccs_add_scripts(TARGET [SOURCES] script... [HEADERS header...] [API_HEADER header] [AGS 3|4]
#                 [DEFINES NAME[=TEXT]...] [OPTIONS option...] [DEPENDS target-or-file...]
#                 [OUTPUT_DIRECTORY folder] [EMBED name])
#
# The objects are built before TARGET. If there is no such target, it is made, to build only them.
function(ccs_add_scripts target)
  cmake_parse_arguments(PARSE_ARGV 1 arg
    "" "AGS;API_HEADER;EMBED;OUTPUT_DIRECTORY" "DEFINES;DEPENDS;HEADERS;OPTIONS;SOURCES")
  set(scripts ${arg_UNPARSED_ARGUMENTS} ${arg_SOURCES})
  _ccs_check_script_arguments(${target})

  if(NOT DEFINED arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY ${target}_objects)
  endif()
  get_filename_component(folder ${arg_OUTPUT_DIRECTORY} ABSOLUTE BASE_DIR ${CMAKE_CURRENT_BINARY_DIR})
  _ccs_compile_command(command inputs)

  set(names "")
  set(outputs "")
  foreach(script IN LISTS scripts)
    get_filename_component(script ${script} ABSOLUTE)
    _ccs_object_name(name ${script})
    _ccs_compile_script(${script} ${folder}/${name}.o "${command}" "${inputs}")
    list(APPEND names ${name})
    list(APPEND outputs ${folder}/${name}.o)
  endforeach()

  if(DEFINED arg_EMBED)
    _ccs_embed_objects(outputs ${target} ${arg_EMBED} ${folder} "${names}")
  endif()
  _ccs_build_before(${target} ${outputs})
endfunction()

# This function and the next read the arguments of their caller.
function(_ccs_check_script_arguments target)
  set(headers ${scripts})
  list(FILTER headers INCLUDE REGEX "\\.(ash|ASH|sh)$")
  list(FILTER arg_KEYWORDS_MISSING_VALUES INCLUDE REGEX "^(AGS|API_HEADER|EMBED|OUTPUT_DIRECTORY)$")
  if(arg_KEYWORDS_MISSING_VALUES)
    set(fault "${arg_KEYWORDS_MISSING_VALUES} needs a value")
  elseif(NOT scripts)
    set(fault "no scripts were given")
  elseif(headers)
    list(GET headers 0 header)
    set(fault "'${header}' is a header, and belongs after HEADERS")
  elseif(DEFINED arg_AGS AND NOT arg_AGS MATCHES "^[34]$")
    set(fault "AGS takes 3 or 4, not '${arg_AGS}'")
  elseif(DEFINED arg_EMBED AND NOT arg_EMBED MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
    set(fault "EMBED takes the name of a C++ namespace, not '${arg_EMBED}'")
  elseif(DEFINED arg_EMBED AND NOT TARGET ${target})
    set(fault "EMBED needs the program or library to be added first")
  else()
    return()
  endif()
  message(FATAL_ERROR "ccs_add_scripts(${target}): ${fault}.")
endfunction()

# Gives the command that all the scripts share, and the files and targets that it needs.
function(_ccs_compile_command command_variable inputs_variable)
  if(CCS_HOST_COMPILER)
    set(inputs ${CCS_HOST_COMPILER})
    set(command ${inputs} compile)
  elseif(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(FATAL_ERROR "ccs_add_scripts: set CCS_HOST_COMPILER to a ccs that runs on this machine.")
  else()
    set(inputs $<TARGET_FILE:ccscript::ccs>)
    set(command ${inputs} compile)
    if(CMAKE_CROSSCOMPILING)
      list(PREPEND command ${CMAKE_CROSSCOMPILING_EMULATOR})
    endif()
  endif()

  if(DEFINED arg_AGS)
    list(APPEND command --ags ${arg_AGS})
  endif()
  foreach(definition IN LISTS arg_DEFINES)
    if(definition MATCHES "\\$<")  # The expression may come to nothing.
      list(APPEND command "$<$<NOT:$<STREQUAL:${definition},>>:-D${definition}>")
    else()
      list(APPEND command "-D${definition}")
    endif()
  endforeach()
  if(DEFINED arg_API_HEADER)
    get_filename_component(header ${arg_API_HEADER} ABSOLUTE)
    list(APPEND command --api-header ${header})
    list(APPEND inputs ${header})
  endif()
  foreach(header IN LISTS arg_HEADERS)
    get_filename_component(header ${header} ABSOLUTE)
    list(APPEND command -H ${header})
    list(APPEND inputs ${header})
  endforeach()
  set(${command_variable} ${command} ${arg_OPTIONS} PARENT_SCOPE)
  set(${inputs_variable} ${inputs} ${arg_DEPENDS} PARENT_SCOPE)
endfunction()

# A script's path from the current folder, so that two of one name stay apart. It has no extension,
# and none of the steps that lead out of the folder.
function(_ccs_object_name variable script)
  file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${script})
  file(RELATIVE_PATH generated ${CMAKE_CURRENT_BINARY_DIR} ${script})
  if(NOT generated MATCHES "^\\.\\./")
    set(name ${generated})
  endif()
  cmake_path(GET name RELATIVE_PART name)  # On another drive, it is still absolute.
  cmake_path(REMOVE_EXTENSION name LAST_ONLY)
  string(REGEX REPLACE "^(\\.\\./)+" "" name ${name})
  set(${variable} ${name} PARENT_SCOPE)
endfunction()

# A script names no other file, so all its inputs are known here. A depfile would be less exact: with
# Make, CMake never forgets a deleted header, and Ninja misreads some paths.
function(_ccs_compile_script script object command inputs)
  get_property(rival GLOBAL PROPERTY "CCS_SOURCE_OF ${object}")
  if(rival)
    message(FATAL_ERROR "ccs_add_scripts: '${rival}' and '${script}' would both be compiled to "
                        "'${object}'. Give one a call with another OUTPUT_DIRECTORY.")
  endif()
  set_property(GLOBAL PROPERTY "CCS_SOURCE_OF ${object}" ${script})

  # The script's own header may come and go, which then changes the command.
  cmake_path(REMOVE_EXTENSION script LAST_ONLY OUTPUT_VARIABLE stem)
  string(REGEX REPLACE "([][*?])" "[\\1]" pattern ${stem})
  file(GLOB own_header CONFIGURE_DEPENDS ${pattern}.[aA][sS][hH])
  list(TRANSFORM own_header PREPEND -H OUTPUT_VARIABLE own_option)

  cmake_path(GET object PARENT_PATH folder)
  file(RELATIVE_PATH shown ${CMAKE_SOURCE_DIR} ${script})
  add_custom_command(OUTPUT ${object}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND ${command} ${own_option} ${script} -o ${object}
    DEPENDS ${script} ${own_header} ${inputs}
    COMMENT "Compiling script ${shown}"
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# Adds SPACE.h and its source to the target, and gives the files of bytes that the source includes.
function(_ccs_embed_objects variable target space folder names)
  set(made ${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded/${space})
  set(templates ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(files "")
  set(arrays "")
  set(entries "")
  foreach(name IN LISTS names)
    string(MD5 id ${name})  # An identifier that stays when the list changes.
    add_custom_command(OUTPUT ${made}/${id}.inc
      COMMAND ${CMAKE_COMMAND} -DINPUT=${folder}/${name}.o -DOUTPUT=${made}/${id}.inc
              -P ${templates}/embed_bytes.cmake
      DEPENDS ${folder}/${name}.o ${templates}/embed_bytes.cmake
      COMMENT "Embedding ${name}.o"
      VERBATIM)
    list(APPEND files ${made}/${id}.inc)
    string(APPEND arrays "constexpr unsigned char k${id}[] = {\n#include \"${id}.inc\"\n};\n")
    string(APPEND entries "    {R\"/(${name})/\", k${id}},\n")
  endforeach()
  configure_file(${templates}/embedded_scripts.h.in ${made}/${space}.h @ONLY)
  configure_file(${templates}/embedded_scripts.cpp.in ${made}/${space}.cpp @ONLY)
  target_sources(${target} PRIVATE ${made}/${space}.cpp)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${made}>)
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# A rule belongs to a target of the folder that made it, so each call has a target of its own.
function(_ccs_build_before target)
  if(NOT TARGET ${target})
    add_custom_target(${target} ALL DEPENDS ${ARGN})
    return()
  endif()
  set(number 1)
  while(TARGET ${target}_scripts_${number})
    math(EXPR number "${number} + 1")
  endwhile()
  add_custom_target(${target}_scripts_${number} DEPENDS ${ARGN})
  add_dependencies(${target} ${target}_scripts_${number})
endfunction()
