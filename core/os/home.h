// The user's own folders, as git finds them. Each path is in the engine's spelling, or NULL if
// there is none. The caller frees it.
#pragma once

// What `~` stands for.
char *home_folder(void);

// What `~user` stands for.
char *home_folder_of(const char *user);

// Where git's file of that name lies while XDG_CONFIG_HOME is not set.
char *home_git_file(const char *name);
