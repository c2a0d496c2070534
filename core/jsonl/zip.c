#include "jsonl/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

typedef struct {
    zip_t *archive;
    zip_file_t *entry;
} ZipDecoder;

static bool fail_with_zip_error(Source *source, zip_error_t *error) {
    switch (zip_error_code_zip(error)) {
    case ZIP_ER_NOZIP:
        return source_fail(source, EINVAL, "the zip is truncated: it has no central directory");
    case ZIP_ER_CRC:
        return source_fail(source, EINVAL, "the zip is damaged: bad checksum (CRC)");
    case ZIP_ER_NOPASSWD:
        return source_fail(source, EINVAL, "the zip is encrypted; unpack it first");
    default:
        return source_fail(source, EINVAL, "the zip is damaged: %s", zip_error_strerror(error));
    }
}

static size_t read_zip(Source *source, char *buffer, size_t size) {
    ZipDecoder *zip = source->decoder;
    zip_int64_t count = zip_fread(zip->entry, buffer, size);
    if (count < 0) {
        fail_with_zip_error(source, zip_file_get_error(zip->entry));
        return 0;
    }
    return (size_t)count;
}

static void close_zip(Source *source) {
    ZipDecoder *zip = source->decoder;
    if (zip->entry) {
        zip_fclose(zip->entry);
    }
    zip_discard(zip->archive);
    free(zip);
}

bool source_open_zip(Source *source, const char *path) {
    if (!source_open_plain(source, path, 0)) {
        return false;
    }
    ZipDecoder *zip = calloc(1, sizeof *zip);
    if (!zip) {
        return source_fail(source, ENOMEM, "%s", strerror(ENOMEM));
    }
    source->decoder = zip;
    source->read = read_zip;
    source->close = close_zip;
    int code = 0;
    zip->archive = zip_open(path, ZIP_RDONLY, &code);
    if (!zip->archive) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        fail_with_zip_error(source, &error);
        zip_error_fini(&error);
    }
    return zip->archive != NULL;
}

const char *source_zip_name(Source *source, size_t index) {
    ZipDecoder *zip = source->decoder;
    return zip_get_name(zip->archive, index, 0);
}

bool source_zip_select(Source *source, const char *name) {
    ZipDecoder *zip = source->decoder;
    zip_stat_t entry;
    if (zip_stat(zip->archive, name, 0, &entry) < 0) {
        return fail_with_zip_error(source, zip_get_error(zip->archive));
    }
    if (!source_check_size(source, entry.size)) {
        return false;
    }
    zip->entry = zip_fopen_index(zip->archive, entry.index, 0);
    return zip->entry || fail_with_zip_error(source, zip_get_error(zip->archive));
}
