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

ccs_add_library(compiler
  compiler.cpp
  console_compiler.cpp
  ${generated}/standard_headers.cpp

  base/reporter.cpp
  base/source.cpp

  preprocess/comments.cpp
  preprocess/predefined.cpp
  preprocess/preprocessor.cpp

  ${BISON_grammar_OUTPUTS}
  ${generated}/syntax/scanner.cpp
  syntax/braces.cpp
  syntax/console_input.cpp
  syntax/likely_causes.cpp
  syntax/literals.cpp
  syntax/parser.cpp
  syntax/token_reader.cpp
  syntax/tree_builder.cpp

  check/assignments.cpp
  check/attributes.cpp
  check/calls.cpp
  check/checker.cpp
  check/console_checker.cpp
  check/constants.cpp
  check/context.cpp
  check/conversions.cpp
  check/delegates.cpp
  check/enum_uses.cpp
  check/expressions.cpp
  check/formats.cpp
  check/functions.cpp
  check/globals.cpp
  check/initializers.cpp
  check/locals.cpp
  check/members.cpp
  check/missing_names.cpp
  check/operators.cpp
  check/parameters.cpp
  check/precedence_traps.cpp
  check/scope.cpp
  check/show_value.cpp
  check/statements.cpp
  check/structs.cpp
  check/temporaries.cpp
  check/type_names.cpp
  check/types.cpp

  emit/assembler.cpp
  emit/calls.cpp
  emit/frame.cpp
  emit/linkage.cpp
  emit/object.cpp
  emit/places.cpp
  emit/reflection.cpp
  emit/statements.cpp
  emit/values.cpp)
target_link_libraries(ccscript_compiler PRIVATE ccscript::support)

# Generated code defines macros freely, and is not for the linter.
set_source_files_properties(${BISON_grammar_OUTPUTS} ${generated}/syntax/scanner.cpp
  ${generated}/standard_headers.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
