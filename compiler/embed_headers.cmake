# Writes OUTPUT, which defines standard_headers() with the text of each file in HEADERS.
set(entries "")
foreach(header IN LISTS HEADERS)
  get_filename_component(name ${header} NAME)
  file(READ ${header} hex HEX)
  # Every byte is escaped, and the lines are short, as some compilers limit a literal's length.
  string(REPEAT "." 48 line)
  string(REGEX REPLACE "(${line})" "\\1\"\n\"" hex "${hex}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "\\\\x\\1" text "${hex}")
  string(APPEND entries "{\"${name}\",\n\"${text}\"},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"compiler/standard_headers.h\"

std::span<const ccs::compiler::StandardHeader> ccs::compiler::standard_headers() {
  static constexpr StandardHeader kHeaders[] = {
${entries}};
  return kHeaders;
}
")
