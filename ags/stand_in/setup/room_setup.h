// Reads what a room starts with: from its .crm file, or from the data.xml that AGS 4 has.
#pragma once

#include "ags/stand_in/setup/parts.h"

namespace ccs::stand_in {

// `room` has the names and the events. What cannot be read is left as in an empty room.
RoomSetup read_room_setup(int number, const project::Room& room, const PartReader& reader);

}  // namespace ccs::stand_in
