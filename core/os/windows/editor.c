// The console can edit a line by itself, but cannot be given a history, so this reads its keys.
#include "os/editor.h"

#include "alloc.h"
#include "os/console.h"
#include "os/windows/input_line.h"
#include "os/windows/wide.h"

#define CTRL(letter) ((letter) - '@')

// A key is a UTF-16 unit, a control character, or one of these.
enum {
    KEY_NONE = 0,
    KEY_ESCAPE = 0x1B,
    KEY_DELETE = 0x10000,
    KEY_WORD_LEFT,
    KEY_WORD_RIGHT,
    KEY_CONSOLE_GONE,
};

static struct input_line line;
static char *entered;

static wchar_t **past;
static size_t past_count;
static size_t past_limit;
// Which of them is in the line. At `past_count` it is the new one, which `draft` keeps meanwhile.
static size_t recalled;
static wchar_t *draft;

// The console calls its handlers on a thread of their own.
static SRWLOCK interrupt_lock = SRWLOCK_INIT;
static void (*stopper)(void);
static bool stopped;

static HANDLE keyboard(void) {
    return GetStdHandle(STD_INPUT_HANDLE);
}

static int key_of(const KEY_EVENT_RECORD *event) {
    bool with_ctrl = event->dwControlKeyState & (LEFT_CTRL_PRESSED | RIGHT_CTRL_PRESSED);
    if (!event->bKeyDown) {
        // A character that is typed or pasted as Alt and digits comes as Alt is let go.
        return event->wVirtualKeyCode == VK_MENU ? event->uChar.UnicodeChar : KEY_NONE;
    }
    if (event->uChar.UnicodeChar == 0x7F) {
        return with_ctrl ? CTRL('W') : CTRL('H');
    }
    if (event->uChar.UnicodeChar) {
        return event->uChar.UnicodeChar;
    }
    // Those digits, which are arrows too.
    if (event->dwControlKeyState & LEFT_ALT_PRESSED) {
        return KEY_NONE;
    }
    switch (event->wVirtualKeyCode) {
    case VK_LEFT:
        return with_ctrl ? KEY_WORD_LEFT : CTRL('B');
    case VK_RIGHT:
        return with_ctrl ? KEY_WORD_RIGHT : CTRL('F');
    case VK_UP:
        return CTRL('P');
    case VK_DOWN:
        return CTRL('N');
    case VK_HOME:
        return CTRL('A');
    case VK_END:
        return CTRL('E');
    case VK_DELETE:
        return KEY_DELETE;
    case VK_CANCEL:
        return CTRL('C');
    default:
        return KEY_NONE;
    }
}

// Draws the line only if it has to wait, so a long paste is drawn once.
static int next_key(const wchar_t *prompt) {
    static int key;
    static int repeats;
    bool drawn = false;
    while (key == KEY_NONE || repeats == 0) {
        DWORD count = 0;
        if (!drawn && GetNumberOfConsoleInputEvents(keyboard(), &count) && count == 0) {
            input_line_draw(&line, prompt);
            drawn = true;
        }
        INPUT_RECORD record;
        if (!ReadConsoleInputW(keyboard(), &record, 1, &count)) {
            return KEY_CONSOLE_GONE;
        }
        if (count == 1 && record.EventType == KEY_EVENT) {
            key = key_of(&record.Event.KeyEvent);
            repeats = max(record.Event.KeyEvent.wRepeatCount, 1);
        }
    }
    repeats--;
    return key;
}

static bool is_text(int key) {
    return key >= L' ' && key < KEY_DELETE;
}

static void insert(const wchar_t *text) {
    input_line_replace(&line, line.cursor, line.cursor, text);
}

static void erase(size_t from, size_t to) {
    input_line_replace(&line, from, to, L"");
}

static void recall(size_t index) {
    if (recalled == past_count) {
        free(draft);
        draft = alloc_checked(_wcsdup(line.text));
    }
    recalled = index;
    input_line_replace(&line, 0, line.length, index == past_count ? draft : past[index]);
}

static void recall_match(const wchar_t *wanted, size_t before) {
    while (before-- > 0) {
        if (wcsstr(past[before], wanted)) {
            recall(before);
            return;
        }
    }
}

// Ctrl-R. Gives the key that ended the search, which still has to be acted on.
static int search_history(void) {
    struct input_line wanted = {0};
    struct input_line prompt = {0};
    input_line_replace(&wanted, 0, 0, L"");
    int key;
    for (;;) {
        input_line_replace(&prompt, 0, prompt.length, L"(search) : ");
        input_line_replace(&prompt, prompt.length - 2, prompt.length - 2, wanted.text);
        key = next_key(prompt.text);
        if (key == CTRL('R')) {
            recall_match(wanted.text, recalled);
        } else if (key == CTRL('H')) {
            input_line_replace(&wanted, input_line_left(&wanted), wanted.length, L"");
            recall_match(wanted.text, past_count);
        } else if (is_text(key)) {
            input_line_replace(&wanted, wanted.length, wanted.length, (wchar_t[]){(wchar_t)key, 0});
            recall_match(wanted.text, min(recalled + 1, past_count));
        } else {
            break;
        }
    }
    free(wanted.text);
    free(prompt.text);
    return key == KEY_ESCAPE ? KEY_NONE : key;
}

static void end_row(void) {
    console_write(stdout, "\n", 1);
}

static void complete_line(const wchar_t *prompt, editor_completer *complete) {
    wchar_t *before_cursor = alloc_checked(_wcsdup(line.text));
    before_cursor[line.cursor] = L'\0';
    char *typed = wide_to_utf8(before_cursor);
    struct completion found = complete(typed, strlen(typed));
    free(typed);
    free(before_cursor);
    if (found.insertion) {
        wchar_t *insertion = alloc_checked(wide_from_utf8(found.insertion));
        insert(insertion);
        free(insertion);
    } else if (found.listing) {
        input_line_leave(&line, prompt);
        end_row();
        console_write(stdout, found.listing, strlen(found.listing));
        end_row();
    }
}

static void edit(int key) {
    switch (key) {
    case CTRL('A'):
        line.cursor = 0;
        break;
    case CTRL('E'):
        line.cursor = line.length;
        break;
    case CTRL('B'):
        line.cursor = input_line_left(&line);
        break;
    case CTRL('F'):
        line.cursor = input_line_right(&line);
        break;
    case KEY_WORD_LEFT:
        line.cursor = input_line_word_left(&line);
        break;
    case KEY_WORD_RIGHT:
        line.cursor = input_line_word_right(&line);
        break;
    case CTRL('H'):
        erase(input_line_left(&line), line.cursor);
        break;
    case CTRL('D'):
    case KEY_DELETE:
        erase(line.cursor, input_line_right(&line));
        break;
    case CTRL('W'):
        erase(input_line_word_left(&line), line.cursor);
        break;
    case CTRL('K'):
        erase(line.cursor, line.length);
        break;
    case CTRL('U'):
    case KEY_ESCAPE:
        erase(0, line.length);
        break;
    case CTRL('P'):
        if (recalled > 0) {
            recall(recalled - 1);
        }
        break;
    case CTRL('N'):
        if (recalled < past_count) {
            recall(recalled + 1);
        }
        break;
    default:
        if (is_text(key)) {
            insert((wchar_t[]){(wchar_t)key, 0});
        }
    }
}

// Gives the key that ended the line: Enter as '\n', Ctrl-C, or Ctrl-D for the end of input.
static int edit_line(const wchar_t *prompt, editor_completer *complete) {
    for (;;) {
        int key = next_key(prompt);
        if (key == CTRL('R')) {
            key = search_history();
        }
        if (key == '\r' || key == '\n') {
            return '\n';
        }
        if (key == CTRL('C')) {
            return key;
        }
        bool ends_input = (key == CTRL('D') || key == CTRL('Z')) && line.length == 0;
        if (ends_input || key == KEY_CONSOLE_GONE) {
            return CTRL('D');
        }
        if (key == '\t') {
            complete_line(prompt, complete);
        } else {
            edit(key);
        }
    }
}

const char *editor_read(const char *prompt, editor_completer *complete, bool *interrupted) {
    // Ctrl-C is then only a key, which a batch file that started us does not hear of.
    DWORD mode = 0;
    GetConsoleMode(keyboard(), &mode);
    SetConsoleMode(keyboard(), mode & ~(DWORD)(ENABLE_PROCESSED_INPUT | ENABLE_LINE_INPUT |
                                               ENABLE_ECHO_INPUT | ENABLE_VIRTUAL_TERMINAL_INPUT));
    wchar_t *wide_prompt = alloc_checked(wide_from_utf8(prompt));
    erase(0, line.length);
    recalled = past_count;
    int ending = edit_line(wide_prompt, complete);
    input_line_leave(&line, wide_prompt);
    free(wide_prompt);
    SetConsoleMode(keyboard(), mode);

    *interrupted = ending == CTRL('C');
    if (ending != '\n') {
        return NULL;
    }
    end_row();
    input_line_replace(&line, line.length, line.length, L"\n");
    free(entered);
    entered = wide_to_utf8(line.text);
    return entered;
}

void editor_remember(const char *entry) {
    wchar_t *wide = wide_from_utf8(entry);
    if (!wide) {
        return;
    }
    if (past_count == past_limit) {
        free(past[0]);
        memmove(past, past + 1, --past_count * sizeof *past);
    }
    past[past_count++] = wide;
}

// For a Ctrl-C that was sent as a signal, not typed at the prompt. The character itself could be
// taken for another signal.
static void type_ctrl_c(void) {
    INPUT_RECORD record = {.EventType = KEY_EVENT};
    record.Event.KeyEvent = (KEY_EVENT_RECORD){.bKeyDown = TRUE, .wVirtualKeyCode = VK_CANCEL};
    DWORD written;
    WriteConsoleInputW(keyboard(), &record, 1, &written);
}

static BOOL WINAPI on_console_event(DWORD event) {
    if (event != CTRL_C_EVENT) {
        return FALSE;
    }
    AcquireSRWLockExclusive(&interrupt_lock);
    if (stopped) {
        ExitProcess(CONTROL_C_EXIT);
    } else if (stopper) {
        stopper();
        stopped = true;
    } else {
        type_ctrl_c();
    }
    ReleaseSRWLockExclusive(&interrupt_lock);
    return TRUE;
}

void editor_catch_interrupt(void (*stop)(void)) {
    AcquireSRWLockExclusive(&interrupt_lock);
    stopper = stop;
    stopped = false;
    ReleaseSRWLockExclusive(&interrupt_lock);
}

void editor_release_interrupt(void) {
    editor_catch_interrupt(NULL);
}

bool editor_open(int history_lines) {
    past_limit = (size_t)history_lines;
    past = alloc_zeroed(past_limit * sizeof *past);
    // A parent can hand down that Ctrl-C is ignored.
    SetConsoleCtrlHandler(NULL, FALSE);
    return SetConsoleCtrlHandler(on_console_event, TRUE);
}

void editor_close(void) {
    SetConsoleCtrlHandler(on_console_event, FALSE);
    while (past_count > 0) {
        free(past[--past_count]);
    }
    free(past);
}
