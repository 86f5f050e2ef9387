// Events and messages in an archive.
#pragma once

#include "ccscript/bus.h"
#include "support/archive.h"

namespace ccs::framework {

void write_event(ArchiveWriter& archive, const Event& event);
void write_message(ArchiveWriter& archive, const Message& message);

Event read_event(ArchiveReader& archive);
Message read_message(ArchiveReader& archive);

}  // namespace ccs::framework
