// Alone in its object file, so that the linker leaves it out of a test that has its own.
#include "support/diagnostics.h"

void ccs::note_raised(Problem /*problem*/) {}
