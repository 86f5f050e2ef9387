// What each step of the player does. A step that a real player could not take is an error.
#pragma once

#include "ags/stand_in/play/session.h"

namespace ccs::stand_in {

void take_step(World& world, const Step& step);
// For a step while a dialog shows its options. Gives 0 if the step only lets frames pass.
int chosen_option(World& world, const Step& step, const Thing& dialog);

// Why the player cannot click on a thing. Empty if that is possible.
std::string obstacle_to(const World& world, const Thing& thing);
// Fails once the game has been restored or restarted, as it then only seems to be as it was before.
void require_true_state(const World& world);
[[noreturn]] void refuse_step(const Step& step, std::string_view reason);

}  // namespace ccs::stand_in
