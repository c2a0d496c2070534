// A line that is being typed at the console: its text, in UTF-16, and its picture.
#pragma once

#include <stddef.h>
#include <wchar.h>

struct input_line {
    wchar_t *text; // ends with a NUL
    size_t length;
    size_t capacity;
    size_t cursor;
    // How many cells of the screen the last picture took, in all and before the cursor.
    int cells;
    int cells_before_cursor;
};

// Puts `text` in the place of the units from `from` up to `to`, and the cursor after it.
void input_line_replace(struct input_line *line, size_t from, size_t to, const wchar_t *text);

// Where the cursor would be, one character or one word away.
size_t input_line_left(const struct input_line *line);
size_t input_line_right(const struct input_line *line);
size_t input_line_word_left(const struct input_line *line);
size_t input_line_word_right(const struct input_line *line);

// Draws the prompt and the line over their last picture.
void input_line_draw(struct input_line *line, const wchar_t *prompt);

// Draws them for the last time, and leaves the console's cursor at their end.
void input_line_leave(struct input_line *line, const wchar_t *prompt);
