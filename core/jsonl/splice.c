#include "jsonl/splice.h"

#include "descriptor.h"

static bool is_sound(const Splice *splice) {
    return !splice->source.error && !splice->sink.error;
}

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static void fail_past_end(Splice *splice) {
    source_fail(&splice->source, UV_EINVAL, "the log ends before the place to be changed");
}

// Some of the file's bytes from `offset` on: none at its end, and on failure. Most frames are far
// smaller than the window, so one read serves many.
static Span bytes_at(Splice *splice, int64_t offset) {
    int64_t skipped = offset - splice->window_start;
    if (skipped < 0 || skipped >= (int64_t)splice->window_size) {
        int count =
            descriptor_read(splice->source.fd, splice->window, sizeof splice->window, offset);
        if (count < 0) {
            source_fail_as_system(&splice->source, count);
            count = 0;
        }
        splice->window_start = offset;
        splice->window_size = (size_t)count;
        skipped = 0;
    }
    return (Span){splice->window + skipped, splice->window_size - (size_t)skipped};
}

// Copies the file's own bytes, up to `end` or the file's end.
static void copy_until(Splice *splice, int64_t end) {
    while (splice->cursor < end && is_sound(splice)) {
        Span bytes = bytes_at(splice, splice->cursor);
        if (bytes.length == 0) {
            return;
        }
        int64_t count = smaller((int64_t)bytes.length, end - splice->cursor);
        sink_write(&splice->sink, bytes.bytes, (size_t)count);
        splice->cursor += count;
    }
}

typedef struct {
    size_t size;  // of what is now in `unpacked`
    bool ended;   // the frame is complete
    bool starved; // the file has no more of it
} Piece;

// Decodes at most `limit` bytes, and moves `*offset` past what that took.
static Piece unpack(Splice *splice, int64_t *offset, int64_t limit) {
    Span bytes = bytes_at(splice, *offset);
    ZSTD_inBuffer input = {.src = bytes.bytes, .size = bytes.length};
    ZSTD_outBuffer output = {.dst = splice->unpacked,
                             .size = (size_t)smaller(limit, sizeof splice->unpacked)};
    size_t result = ZSTD_decompressStream(splice->decoder, &output, &input);
    if (ZSTD_isError(result)) {
        source_fail(&splice->source, UV_EINVAL, "damaged zstd data: %s", ZSTD_getErrorName(result));
    }
    *offset += (int64_t)input.pos;
    return (Piece){
        .size = output.pos,
        .ended = result == 0,
        .starved = result != 0 && input.size == 0 && output.pos == 0,
    };
}

static void pack(Splice *splice, Span text, ZSTD_EndDirective directive) {
    ZSTD_inBuffer input = {.src = text.bytes, .size = text.length};
    bool done = false;
    while (!done && is_sound(splice)) {
        size_t room = SINK_CAPACITY / 2;
        ZSTD_outBuffer output = {.dst = sink_reserve(&splice->sink, room), .size = room};
        size_t held = ZSTD_compressStream2(splice->encoder, &output, &input, directive);
        if (ZSTD_isError(held)) {
            source_fail(&splice->source, UV_EINVAL, "cannot compress: %s", ZSTD_getErrorName(held));
        }
        splice->sink.used += output.pos;
        done = directive == ZSTD_e_continue ? input.pos == input.size : held == 0;
    }
}

// A frame need not declare its size, so the one at the cursor is decoded to learn it.
static Frame measure_frame(Splice *splice) {
    Frame frame = {.end = splice->cursor};
    Piece piece = {0};
    ZSTD_DCtx_reset(splice->decoder, ZSTD_reset_session_only);
    while (!piece.ended && !piece.starved && is_sound(splice)) {
        piece = unpack(splice, &frame.end, INT64_MAX);
        frame.size += (int64_t)piece.size;
        source_check_size(&splice->source, (uint64_t)(splice->position + frame.size));
    }
    frame.torn = piece.starved;
    return frame;
}

static void start_repacking(Splice *splice, Frame frame) {
    ZSTD_DCtx_reset(splice->decoder, ZSTD_reset_session_only);
    splice->repacking = true;
    splice->frame = frame;
    splice->frame_left = frame.size;
}

// A torn frame stays torn: its last line may be cut off, which a whole frame must not hold.
static void stop_repacking(Splice *splice) {
    if (splice->repacking) {
        pack(splice, (Span){"", 0}, splice->frame.torn ? ZSTD_e_flush : ZSTD_e_end);
        splice->cursor = splice->frame.end;
        splice->repacking = false;
    }
}

typedef enum {
    KEEP,
    DROP
} Fate;

// Copies the next frame as it is if all of it is kept, and otherwise starts to repack it.
static void enter_frame(Splice *splice, int64_t target, Fate fate) {
    stop_repacking(splice);
    Frame frame = measure_frame(splice);
    if (!is_sound(splice)) {
        return;
    }
    if (frame.end == splice->cursor) {
        fail_past_end(splice);
    } else if (fate == KEEP && splice->position + frame.size <= target) {
        copy_until(splice, frame.end);
        splice->position += frame.size;
    } else {
        start_repacking(splice, frame);
    }
}

// Leaves the last frame that it has to repack open, even at that frame's end.
static void pass_frames(Splice *splice, int64_t target, Fate fate) {
    while (splice->position < target && is_sound(splice)) {
        if (splice->frame_left == 0) {
            enter_frame(splice, target, fate);
            continue;
        }
        int64_t limit = smaller(splice->frame_left, target - splice->position);
        Piece piece = unpack(splice, &splice->cursor, limit);
        if (piece.starved) {
            fail_past_end(splice);
        } else if (fate == KEEP) {
            pack(splice, (Span){splice->unpacked, piece.size}, ZSTD_e_continue);
        }
        splice->position += (int64_t)piece.size;
        splice->frame_left -= (int64_t)piece.size;
    }
}

bool splice_open(Splice *splice, const char *path, bool packed, int output) {
    memset(splice, 0, sizeof *splice);
    sink_init(&splice->sink, output);
    if (source_open_plain(&splice->source, path, 0) && packed) {
        splice->decoder = ZSTD_createDCtx();
        splice->encoder = ZSTD_createCCtx();
        if (!splice->decoder || !splice->encoder) {
            return source_fail_as_system(&splice->source, UV_ENOMEM);
        }
        ZSTD_CCtx_setParameter(splice->encoder, ZSTD_c_checksumFlag, 1);
    }
    return is_sound(splice);
}

bool splice_replace(Splice *splice, int64_t offset, int64_t length, Span text) {
    if (splice->decoder) {
        pass_frames(splice, offset, KEEP);
        pass_frames(splice, offset + length, DROP);
        pack(splice, text, ZSTD_e_continue);
        return is_sound(splice);
    }
    copy_until(splice, offset);
    splice->position = splice->cursor = offset + length;
    if (is_sound(splice) && bytes_at(splice, splice->cursor - 1).length == 0) {
        fail_past_end(splice);
    }
    sink_write(&splice->sink, text.bytes, text.length);
    return is_sound(splice);
}

bool splice_finish(Splice *splice) {
    pass_frames(splice, splice->position + splice->frame_left, KEEP);
    stop_repacking(splice);
    copy_until(splice, INT64_MAX);
    sink_flush(&splice->sink);
    return is_sound(splice);
}

void splice_close(Splice *splice) {
    source_close(&splice->source);
    ZSTD_freeDCtx(splice->decoder);
    ZSTD_freeCCtx(splice->encoder);
    splice->decoder = NULL;
    splice->encoder = NULL;
}
