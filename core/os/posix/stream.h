#pragma once

#include "os/stream.h"

struct stream {
    int socket;
};
