// Files that are compiled together: a game, a folder of entries, or a folder of loose scripts. An
// editor's text takes the place of a file's. A file is checked when it is needed, and again only if
// it or a header before it has changed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/analysis/completion.h"
#include "compiler/analysis/rename.h"
#include "tools/ccs/lsp/workspace/text.h"

namespace ccs::lsp {

using analysis::CheckedFile;

// A diagnostic, with places that an editor can open.
struct Finding {
  Span span;
  Diagnostic diagnostic;
  std::vector<std::optional<Span>> notes;  // One for each of the diagnostic's.
};

using WholeCheck = std::function<Diagnostics()>;

class Workspace {
 public:
  struct Cursor {
    const CheckedFile* file;
    std::uint32_t offset;
  };

  struct Slot {
    SourceFile file;
    CheckedFile::Kind kind;
    std::optional<std::size_t> after{};  // The header before it, which is an earlier slot.
    // An earlier header to follow instead, if the script's names clash with those of later ones.
    std::optional<std::optional<std::size_t>> otherwise{};
    Diagnostics problems{};                    // Of getting its text.
    bool is_quiet = false;                     // Its diagnostics are wanted only while it is open.
    std::function<void(Compiler&)> prepare{};  // Adds headers that need no index, before it.

    std::shared_ptr<const CheckedFile> checked{};
    std::optional<Compiler> base{};  // The headers that it was checked after.
    bool is_ready = false;
  };

  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  virtual ~Workspace() = default;

  // Opens the file, or changes it.
  void set_text(const std::string& path, Text text);
  void close(const std::string& path);
  bool is_open(const std::string& path) const { return open_.contains(path); }
  // Says whether any file on the disk has changed.
  bool look_at_disk();
  // Takes in what those have noted. Call it before any of the rest, whose results last until then.
  void update();

  bool has_file(const std::string& path) const;
  const Text& text_of(const std::string& path);
  // These give nothing for a file that is no script or header here.
  const CheckedFile* checked_file(const std::string& path);
  virtual std::optional<Cursor> cursor_at(const std::string& path, Position position);
  std::vector<const CheckedFile*> all_files();
  // Those that need no work.
  std::vector<const CheckedFile*> ready_files() const;

  // Where text that the compiler has read lies in a file. Nothing if it was generated.
  virtual std::optional<Span> locate(const Span& span);
  // The same for a declaration, which a generated name may have in a file of another kind.
  virtual std::optional<Span> locate_name(const Span& span, std::string_view /*name*/) {
    return locate(span);
  }
  virtual std::vector<analysis::Handler> handlers_of(const std::string& path) = 0;
  // Throws a Refusal. All its spans are located.
  analysis::Renaming rename(analysis::Mention target, std::string_view new_name);

  // What this file alone can tell, and what is still true of the last check of the whole.
  std::optional<std::vector<Finding>> quick_findings(const std::string& path);
  // Checks one file that needs it. False if there was none.
  bool check_next();
  // A job that can run on any thread, whatever happens to the workspace, but only one at a time.
  WholeCheck whole_check();
  // With what that job has given. Nothing may have changed since it was made.
  std::vector<Finding> all_findings(Diagnostics found);

 protected:
  // `home` is the file that gets what concerns no other.
  explicit Workspace(std::string home) : home_(std::move(home)) {}

  // Makes the slots, and sets `root` unless that is still good. May throw an Error or a Failure.
  virtual std::vector<Slot> load() = 0;
  // All that load() depends on, or would if it existed.
  virtual std::vector<std::string> files_on_disk() = 0;
  virtual Result<SourceFile> decode(const std::string& path, std::string_view bytes) const = 0;
  // All slots are ready.
  virtual WholeCheck make_whole_check();
  // Adds the places of a name outside scripts, or throws a Refusal.
  virtual void extend_renaming(const analysis::Occurrence& target, std::string_view new_name,
                               analysis::Renaming& renaming) = 0;
  virtual std::optional<std::size_t> slot_of(const std::string& path);
  virtual std::optional<Span> locate_place(const Place& place);

  // From the editor, or else from the disk.
  virtual Result<SourceFile> read(const std::string& path) const;
  Slot read_slot(const std::string& path, CheckedFile::Kind kind,
                 std::optional<std::size_t> after) const;
  // Adds a test, placed as `like` is, after its own header if it has one.
  void add_test(const std::string& path, Slot like, std::vector<Slot>& slots) const;
  const CheckedFile& checked(std::size_t slot);
  const std::vector<Slot>& slots() const { return slots_; }
  const std::map<std::string, Text>& open_texts() const { return open_; }
  const std::string& home() const { return home_; }
  static Span span_in(const Text& text, const Place& place);

  std::optional<Compiler> root;
  // Of loading. With an error, those of the files would mislead, and are not given.
  Diagnostics problems;

 private:
  std::map<std::string, std::uint64_t> stamp_files();
  void reload();
  bool take_edit(const std::string& path);
  void invalidate(std::size_t slot);
  void check(Slot& slot);
  bool is_text_file(const std::string& path) const;
  Finding finding_of(Diagnostic diagnostic);

  std::string home_;
  std::map<std::string, Text> open_;
  std::map<std::string, Text> closed_;  // Read when a position in one is needed.
  std::map<std::string, std::uint64_t> stamps_;
  std::set<std::string> edited_;
  bool needs_load_ = true;
  std::vector<Slot> slots_;
  std::vector<Finding> of_whole_;  // What only the last check of the whole has found.
};

}  // namespace ccs::lsp
