# cmake -D INPUT=FILE -D OUTPUT=FILE -P embed_bytes.cmake
# Writes a file's bytes as the elements of an array, since some compilers limit a literal's length.
file(READ "${INPUT}" hex HEX)
string(REPEAT "." 32 line)
string(REGEX REPLACE "${line}" "\\0\n" hex "${hex}")
string(REGEX REPLACE "[0-9a-f][0-9a-f]" "0x\\0," elements "${hex}")
file(WRITE "${OUTPUT}" "${elements}\n")
