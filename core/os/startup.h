// Gives the process the same footing on every system.
#pragma once

// Call it first. Afterwards `*argv` and getenv give UTF-8, the standard streams pass bytes
// unchanged, paths may be long, and no failure opens a dialog. On Linux and macOS no file takes the
// place of a standard stream that was closed.
void startup_prepare(int *argc, char ***argv);
