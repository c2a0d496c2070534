// Follows up a path that the system says has changed.
//
// It may be spelled otherwise than in a listing: in another case or normalisation, or as a short
// name of Windows. So a name that the view does not know is never added on a hint's word. Its
// folder is listed instead.
#pragma once

#include "watch/view.h"

// `path` starts at the root. With `below`, if it is a folder, anything in it may have changed too.
void hint_follow(struct view *view, const char *path, bool below);
