// Names that mean something, such as .git, on a volume that finds them under another case.
#pragma once

#include <stdbool.h>

#include "watch/tree.h"

// Whether the entry `name` of a directory is what one gets who asks there for `wanted`.
bool alias_is(const struct node *directory, const char *name, const char *wanted);

// Whether it could be, or could have been, by the text alone.
bool alias_may_be(const char *name, const char *wanted);
