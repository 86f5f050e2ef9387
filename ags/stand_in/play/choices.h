// The steps that are worth trying in the game as it is just now.
#pragma once

#include "ags/stand_in/play/session.h"

namespace ccs::stand_in {

// Never empty. Short cuts are Play.EnterRoom and Play.Give.
std::vector<Step> list_choices(World& world, bool with_short_cuts);

}  // namespace ccs::stand_in
