#include "jsonl/calendar.h"

#include <string.h>

enum {
    SECONDS_A_DAY = 86400,
    DAYS_IN_400_YEARS = 146097
};

static int64_t leap_days_before(int64_t year) {
    return (year - 1) / 4 - (year - 1) / 100 + (year - 1) / 400;
}

// Counted from the start of 1970.
static int64_t first_day_of(int64_t year) {
    return 365 * (year - 1970) + leap_days_before(year) - leap_days_before(1970);
}

static int64_t days_in(int month, int64_t year) {
    static const int DAYS[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int64_t leap_days = month == 2 ? leap_days_before(year + 1) - leap_days_before(year) : 0;
    return DAYS[month - 1] + leap_days;
}

static void put_digits(char *place, int count, int64_t number) {
    for (; count-- > 0; number /= 10) {
        place[count] = (char)('0' + number % 10);
    }
}

void calendar_write(int64_t second, char text[CALENDAR_TEXT_SIZE]) {
    int64_t day = second / SECONDS_A_DAY;
    int64_t year = 1971 + day * 400 / DAYS_IN_400_YEARS; // Never too early.
    while (first_day_of(year) > day) {
        year--;
    }
    day -= first_day_of(year);
    int month = 1;
    for (; day >= days_in(month, year); month++) {
        day -= days_in(month, year);
    }
    static const char SHAPE[] = "YYYY-MM-DDThh:mm:ss";
    memcpy(text, SHAPE, CALENDAR_TEXT_SIZE);
    put_digits(text, 4, year);
    put_digits(text + 5, 2, month);
    put_digits(text + 8, 2, day + 1);
    put_digits(text + 11, 2, second / 3600 % 24);
    put_digits(text + 14, 2, second / 60 % 60);
    put_digits(text + 17, 2, second % 60);
}
