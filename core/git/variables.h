// The variables that say how git is set up: GIT_CONFIG_* and PATH. They are this process's own,
// unless a working tree has been given others, as by an engine that serves hosts of many terminals.
#pragma once

// `variables` are NAME=value, and end in NULL. They are copied, in place of any given earlier.
void variables_assign(const char *top, char *const variables[]);

// NULL if it is not set. The caller frees it.
char *variables_get(const char *top, const char *name);
