// Turns files as people save them into the UTF-8 text that the compiler takes. The static library
// is ccscript::input. Nothing here opens a file, and every function is safe to call from any
// thread.
//
// An `encoding` is a name such as "windows-1251" or "shift_jis", or a Windows code page's number.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ccscript/compiler.h"
#include "ccscript/diagnostic.h"

namespace ccs {

// What the text of a file in a code page is wanted for.
enum class Decoding {
  Text,
  // For a game whose literals stay in the code page: text_encoder() gives back exactly the file's
  // bytes. A byte that would not come back, or that the page leaves undefined, becomes the private
  // character U+10FF00 plus its value. This changes nothing for a file in Unicode.
  KeepBytes,
};

// The encoding is that of the byte order mark, or else `encoding`, or else UTF-8. A byte that does
// not decode is left in the text as invalid UTF-8: the compiler ignores it in a comment, and
// reports it elsewhere. Fails for an unknown encoding, for a Git LFS pointer, and for a NUL at the
// start, which no script has.
Result<SourceFile> decode_source(std::string path, std::string_view bytes,
                                 std::string_view encoding = {},
                                 Decoding decoding = Decoding::Text);

// The bytes for a new text of the file that had the `original` ones: with the same byte order mark,
// and in the encoding that decode_source() took. Fails if that cannot hold the text.
Result<std::string> encode_source(const SourceFile& file, std::string_view original,
                                  std::string_view encoding = {});

// For CompileOptions::encode_text. For any Unicode encoding the encoder is empty, which means
// UTF-8. Fails for an unknown encoding.
Result<TextEncoder> text_encoder(std::string_view encoding);

// What the AGS Editor shows of a script module, in UTF-8.
struct ScriptModuleInfo {
  std::string name{};
  std::string author{};
  std::string version{};
  std::string description{};
  std::int32_t key = 0;  // The Editor picks one at random for each new module.

  bool operator==(const ScriptModuleInfo&) const = default;
};

// A script and its header, as the AGS Editor exports them in a .scm file. Their paths are that of
// the file, with ".ash" and ".asc" in place of ".scm".
struct ScriptModule {
  SourceFile header;
  SourceFile script;
  ScriptModuleInfo info{};
};

// A code page that the file names overrides `encoding`. Fails as decode_source() does, and for
// bytes that are not a whole script module.
Result<ScriptModule> read_script_module(const std::string& path, std::string_view bytes,
                                        std::string_view encoding = {});

// The bytes of a .scm file, which names its code page. Any Unicode `encoding`, or none, gives
// UTF-8. Fails for an encoding that Windows has no number for, and for text that is not UTF-8 or
// that the code page cannot hold.
Result<std::string> write_script_module(const ScriptModule& module, std::string_view encoding = {});

}  // namespace ccs
