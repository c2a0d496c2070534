// Consoles disagree on how wide a character is, so this writes the text and asks where it ended.
#include "os/windows/input_line.h"

#include <stdbool.h>
#include <windows.h>

#include "alloc.h"

void input_line_replace(struct input_line *line, size_t from, size_t to, const wchar_t *text) {
    size_t added = wcslen(text);
    size_t after = line->length - to;
    line->length = from + added + after;
    line->text = alloc_grow(line->text, &line->capacity, line->length + 1, sizeof(wchar_t));
    wmemmove(line->text + from + added, line->text + to, after);
    wmemcpy(line->text + from, text, added);
    line->text[line->length] = L'\0';
    line->cursor = from + added;
}

static bool splits_pair(const struct input_line *line, size_t at) {
    return at > 0 && IS_SURROGATE_PAIR(line->text[at - 1], line->text[at]);
}

size_t input_line_left(const struct input_line *line) {
    if (line->cursor == 0) {
        return 0;
    }
    return line->cursor - (splits_pair(line, line->cursor - 1) ? 2 : 1);
}

size_t input_line_right(const struct input_line *line) {
    if (line->cursor == line->length) {
        return line->length;
    }
    return line->cursor + (splits_pair(line, line->cursor + 1) ? 2 : 1);
}

static bool is_in_word(wchar_t unit) {
    return unit > 0x7F || unit == L'_' || iswalnum(unit);
}

size_t input_line_word_left(const struct input_line *line) {
    size_t at = line->cursor;
    while (at > 0 && !is_in_word(line->text[at - 1])) {
        at--;
    }
    while (at > 0 && is_in_word(line->text[at - 1])) {
        at--;
    }
    return at;
}

size_t input_line_word_right(const struct input_line *line) {
    size_t at = line->cursor;
    while (at < line->length && !is_in_word(line->text[at])) {
        at++;
    }
    while (at < line->length && is_in_word(line->text[at])) {
        at++;
    }
    return at;
}

static HANDLE screen(void) {
    return GetStdHandle(STD_OUTPUT_HANDLE);
}

static void put(const wchar_t *text, size_t length) {
    DWORD written;
    WriteConsoleW(screen(), text, (DWORD)length, &written, NULL);
}

// A cell is counted from the screen buffer's first, row after row.
static int cursor_cell(void) {
    CONSOLE_SCREEN_BUFFER_INFO info = {0};
    GetConsoleScreenBufferInfo(screen(), &info);
    return info.dwCursorPosition.Y * info.dwSize.X + info.dwCursorPosition.X;
}

// Where the next character would go. Some consoles leave the cursor on a row's last cell even once
// that is filled, so this writes a space and sees where it went.
static int next_cell(void) {
    int before = cursor_cell();
    put(L" ", 1);
    int after = cursor_cell();
    return after == before ? before : after - 1;
}

static COORD place_of(int cell, COORD size) {
    return (COORD){(SHORT)(cell % size.X), (SHORT)(cell / size.X)};
}

static int most_cells(const wchar_t *text, size_t length) {
    int cells = 0;
    for (size_t i = 0; i < length; i++) {
        cells += text[i] > 0x7F ? 2 : 1;
    }
    return cells;
}

// Scrolls beforehand, since a scroll during the drawing would move its start unseen. Gives that.
static int make_room(int start, int cells, COORD size) {
    // A wide character that does not fit leaves a row's last cell empty.
    int last_row = start / size.X + (start % size.X + cells) / (size.X - 1);
    for (int row = size.Y; row <= last_row && start >= size.X; row++) {
        SetConsoleCursorPosition(screen(), (COORD){0, (SHORT)(size.Y - 1)});
        put(L"\n", 1);
        start -= size.X;
    }
    return start;
}

// Of a line that might not fit in the buffer, only a part around the cursor is shown.
static void choose_part(const struct input_line *line, COORD size, size_t *from, size_t *to) {
    int room = (size.X - 1) * max(size.Y - 2, 1);
    *from = 0;
    *to = line->length;
    if (most_cells(line->text, line->length) <= room) {
        return;
    }
    size_t reach = (size_t)room / 4;
    if (line->cursor > reach) {
        *from = line->cursor - reach + splits_pair(line, line->cursor - reach);
    }
    if (line->cursor + reach < line->length) {
        *to = line->cursor + reach - splits_pair(line, line->cursor + reach);
    }
}

void input_line_draw(struct input_line *line, const wchar_t *prompt) {
    CONSOLE_SCREEN_BUFFER_INFO info;
    if (!GetConsoleScreenBufferInfo(screen(), &info) || info.dwSize.X < 2) {
        return;
    }
    COORD size = info.dwSize;
    size_t from, to;
    choose_part(line, size, &from, &to);

    // Counted back from the cursor, which stays on its character when the window is resized.
    int start = cursor_cell() - line->cells_before_cursor;
    start = max(start, 0);
    DWORD erased;
    FillConsoleOutputCharacterW(screen(), L' ', (DWORD)line->cells, place_of(start, size), &erased);
    int cells = most_cells(prompt, wcslen(prompt)) + most_cells(line->text + from, to - from);
    start = make_room(start, cells + 1, size);

    SetConsoleCursorPosition(screen(), place_of(start, size));
    put(prompt, wcslen(prompt));
    put(line->text + from, line->cursor - from);
    int cursor = next_cell();
    SetConsoleCursorPosition(screen(), place_of(cursor, size));
    put(line->text + line->cursor, to - line->cursor);
    line->cells = cursor_cell() + 1 - start;
    line->cells_before_cursor = cursor - start;
    SetConsoleCursorPosition(screen(), place_of(cursor, size));
}

void input_line_leave(struct input_line *line, const wchar_t *prompt) {
    size_t cursor = line->cursor;
    line->cursor = line->length;
    input_line_draw(line, prompt);
    line->cursor = cursor;
    line->cells = 0;
    line->cells_before_cursor = 0;
}
