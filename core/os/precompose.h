// What git's core.precomposeunicode does to a name from the disk. Only on macOS does git heed it.
#pragma once

// The path with each letter and its accents as one character, or NULL if that changes nothing. The
// caller frees it.
char *precompose(const char *path);
