// A console's code page is shared with the shell and the host, outlives a killed process, and on a
// Chinese system clears the screen when it changes. So text goes in as UTF-16, which needs none.
#include "os/console.h"

#include <io.h>
#include <string.h>
#include <uv.h>

enum {
    PIECE_SIZE = 4096,
    LONGEST_CHARACTER = 4
};

static HANDLE handle_of(FILE *stream) {
    return uv_get_osfhandle(_fileno(stream));
}

bool console_is_at(FILE *stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode);
}

// It ends between two characters.
static size_t first_piece(const char *text, size_t size) {
    if (size <= PIECE_SIZE) {
        return size;
    }
    size_t end = PIECE_SIZE;
    while (end > PIECE_SIZE - LONGEST_CHARACTER && (text[end] & 0xC0) == 0x80) {
        end--;
    }
    return end;
}

static bool write_pieces(HANDLE console, const char *text, size_t size) {
    for (size_t done = 0; done < size;) {
        size_t piece = first_piece(text + done, size - done);
        wchar_t wide[PIECE_SIZE];
        int length = MultiByteToWideChar(CP_UTF8, 0, text + done, (int)piece, wide, PIECE_SIZE);
        DWORD written = 0;
        if (!WriteConsoleW(console, wide, (DWORD)length, &written, NULL)) {
            return false;
        }
        done += piece;
    }
    return true;
}

bool console_write(FILE *stream, const char *text, size_t size) {
    static SRWLOCK lock = SRWLOCK_INIT;
    HANDLE console = handle_of(stream);
    AcquireSRWLockExclusive(&lock);
    DWORD found = 0;
    GetConsoleMode(console, &found);
    // A bare newline must start the next line.
    DWORD needed = (found | ENABLE_PROCESSED_OUTPUT) & ~(DWORD)DISABLE_NEWLINE_AUTO_RETURN;
    if (memchr(text, '\033', size)) {
        needed |= ENABLE_VIRTUAL_TERMINAL_PROCESSING;
    }
    bool changed = needed != found && SetConsoleMode(console, needed);
    bool written = write_pieces(console, text, size);
    if (changed) {
        SetConsoleMode(console, found);
    }
    ReleaseSRWLockExclusive(&lock);
    return written;
}
