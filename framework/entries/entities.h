// What script holds of the framework. An entry or a game object is named, not pointed to, and is
// looked up at each use, so nothing here can dangle, and each is easily saved.
#pragma once

#include <string>

#include "ccscript/game_objects.h"
#include "framework/events/event_archive.h"
#include "runtime/binding/external_memory.h"

namespace ccs::framework {

struct ScriptInfo {
  std::string id;

  std::string serialise() const { return ArchiveWriter().text(id).bytes; }
};

struct ScriptContext : ScriptInfo {
  std::string address;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): managers know the exact type.
  std::string serialise() const { return ArchiveWriter().text(id).text(address).bytes; }
};

// As it was when script asked.
struct ScriptDependency {
  std::string id;
  std::string versions;
  std::string status;

  std::string serialise() const {
    return ArchiveWriter().text(id).text(versions).text(status).bytes;
  }
};

struct ScriptMessage {
  Message message;
  ExternalMemory memory{};  // For its text.

  std::string serialise() const {
    ArchiveWriter archive;
    write_message(archive, message);
    return archive.bytes;
  }
};

struct ScriptGameObject {
  GameObjectId id;

  std::string serialise() const {
    return ArchiveWriter().number(static_cast<std::uint32_t>(id)).bytes;
  }
};

}  // namespace ccs::framework
