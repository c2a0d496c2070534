// Where the installed git keeps its configuration for all users.
#pragma once

// The file need not exist. NULL if no git is installed to say where it would be.
const char *git_system_config(void);
