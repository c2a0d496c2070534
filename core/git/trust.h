// Git's rule that another user's repository counts only if `safe.directory` lists it.
#pragma once

#include "git/inputs.h"
#include "git/layout.h"

// If it had to consult the configuration, those files are added to `inputs`.
bool trust_allows(const struct layout *layout, struct inputs *inputs);

extern const char TRUST_REFUSAL[];
