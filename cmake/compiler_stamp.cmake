# cmake -D OUTPUT=FILE -D LIBRARIES=A;B -P compiler_stamp.cmake
# Writes the definition for tools/ccs/build/compiler_stamp.h: a hash of the libraries that make objects.
foreach(library IN LISTS LIBRARIES)
  file(SHA1 ${library} hash)
  string(SHA1 stamp "${stamp}${hash}")
endforeach()
file(WRITE ${OUTPUT}
  "#include \"tools/ccs/build/compiler_stamp.h\"\n"
  "const char* const ccs::tools::kCompilerStamp = \"${stamp}\";\n")
