#include "uuid.h"

#include <uv.h>

int uuid_make_text(char text[UUID_SIZE]) {
    static const char SHAPE[UUID_SIZE] = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx";
    unsigned char noise[UUID_SIZE];
    int error = uv_random(NULL, NULL, noise, sizeof noise, 0, NULL);
    if (error) {
        return error;
    }
    for (int i = 0; i < UUID_SIZE; i++) {
        text[i] = SHAPE[i];
        if (SHAPE[i] == 'x') {
            text[i] = "0123456789abcdef"[noise[i] % 16];
        } else if (SHAPE[i] == 'y') {
            text[i] = "89ab"[noise[i] % 4];
        }
    }
    return 0;
}
