// Turns files as people save them into the UTF-8 text that the compiler takes. The static library
// is ccscript::input. Nothing here opens a file, and every function is safe to call from any
// thread.
//
// An `encoding` is a name such as "windows-1251" or "shift_jis", or a Windows code page's number.
#pragma once

#include <string>
#include <string_view>

#include "ccscript/compiler.h"
#include "ccscript/diagnostic.h"

namespace ccs {

// The encoding is that of the byte order mark, or else `encoding`, or else UTF-8. A byte that does
// not decode is left in the text as invalid UTF-8: the compiler ignores it in a comment, and
// reports it elsewhere. Fails for an unknown encoding, for a Git LFS pointer, and for a NUL at the
// start, which no script has.
Result<SourceFile> decode_source(std::string path, std::string_view bytes,
                                 std::string_view encoding = {});

// For CompileOptions::encode_text. For any Unicode encoding the encoder is empty, which means
// UTF-8. Fails for an unknown encoding.
Result<TextEncoder> text_encoder(std::string_view encoding);

// A script and its header, as the AGS Editor exports them in a .scm file. Their paths are that of
// the file, with ".ash" and ".asc" in place of ".scm".
struct ScriptModule {
  SourceFile header;
  SourceFile script;
};

// A code page that the file names overrides `encoding`. Fails as decode_source() does, and for
// bytes that are not a whole script module.
Result<ScriptModule> read_script_module(const std::string& path, std::string_view bytes,
                                        std::string_view encoding = {});

}  // namespace ccs
