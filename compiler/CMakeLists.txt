find_package(BISON 3.8 REQUIRED)
find_program(RE2C_EXECUTABLE re2c REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR})
file(MAKE_DIRECTORY ${generated}/syntax)

bison_target(grammar syntax/grammar.y ${generated}/syntax/grammar.cpp
  DEFINES_FILE ${generated}/syntax/grammar.h
  COMPILE_FLAGS "-Wall -Werror")

add_custom_command(
  OUTPUT ${generated}/syntax/scanner.cpp
  COMMAND ${RE2C_EXECUTABLE} -W -Werror --no-generation-date
          -o ${generated}/syntax/scanner.cpp ${CMAKE_CURRENT_SOURCE_DIR}/syntax/scanner.re
  DEPENDS syntax/scanner.re
  VERBATIM)

file(GLOB standard_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/headers/script/*.ash)
add_custom_command(
  OUTPUT ${generated}/standard_headers.cpp
  COMMAND ${CMAKE_COMMAND} "-DHEADERS=${standard_headers}"
          -DOUTPUT=${generated}/standard_headers.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_headers.cmake
  DEPENDS embed_headers.cmake ${standard_headers}
  VERBATIM)

ccs_add_library(compiler base preprocess syntax)
ccs_add_folders(ccscript_compiler check emit . console)
target_sources(ccscript_compiler PRIVATE
  ${BISON_grammar_OUTPUTS} ${generated}/syntax/scanner.cpp ${generated}/standard_headers.cpp)
target_link_libraries(ccscript_compiler PRIVATE ccscript::support)

ccs_add_library(analysis analysis)
target_link_libraries(ccscript_analysis PUBLIC ccscript::compiler ccscript::support)

ccs_add_library(format format)
ccs_add_folders(ccscript_format doc)
target_link_libraries(ccscript_format PRIVATE ccscript::compiler ccscript::support)

ccs_add_library(input input)
target_link_libraries(ccscript_input PUBLIC ccscript::support)
