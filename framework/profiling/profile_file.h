// Takes a profile from the process that has measured it to the one that shows it.
#pragma once

#include <string>
#include <string_view>

#include "framework/profiling/profile.h"

namespace ccs {

std::string encode_profile(const Profile& profile);
// Throws an Error for bytes that are not such a profile.
Profile decode_profile(std::string_view bytes);

}  // namespace ccs
