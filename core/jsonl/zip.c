#include "jsonl/source.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>

#ifdef HAVE_ISAL
#include <isa-l/igzip_lib.h>
#endif

typedef struct {
    zip_t *archive;
    zip_file_t *entry;
#ifdef HAVE_ISAL
    struct inflate_state inflater;
    uint32_t checksum;
    uint8_t packed[64 * 1024];
#endif
} ZipDecoder;

static const char BAD_CHECKSUM[] = "the zip is damaged: bad checksum (CRC)";

static bool fail_with_zip_error(Source *source, zip_error_t *error) {
    switch (zip_error_code_zip(error)) {
    case ZIP_ER_NOZIP:
        return source_fail(source, UV_EINVAL, "the zip is truncated: it has no central directory");
    case ZIP_ER_CRC:
        return source_fail(source, UV_EINVAL, BAD_CHECKSUM);
    case ZIP_ER_NOPASSWD:
        return source_fail(source, UV_EINVAL, "the zip is encrypted; unpack it first");
    default:
        return source_fail(source, UV_EINVAL, "the zip is damaged: %s", zip_error_strerror(error));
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

#ifdef HAVE_ISAL
// Inflating is over half of an import's work with zlib. ISA-L does it with vector instructions,
// as a stream, from the packed bytes that libzip finds.
static size_t inflate_zip(Source *source, char *buffer, size_t size) {
    ZipDecoder *zip = source->decoder;
    struct inflate_state *inflater = &zip->inflater;
    inflater->next_out = (uint8_t *)buffer;
    inflater->avail_out = (uint32_t)size;
    while (inflater->avail_out == size && inflater->block_state != ISAL_BLOCK_FINISH) {
        if (inflater->avail_in == 0) {
            inflater->next_in = zip->packed;
            inflater->avail_in =
                (uint32_t)read_zip(source, (char *)zip->packed, sizeof zip->packed);
        }
        bool starved = inflater->avail_in == 0;
        if (isal_inflate(inflater) != ISAL_DECOMP_OK ||
            (starved && inflater->avail_out == size &&
             inflater->block_state != ISAL_BLOCK_FINISH)) {
            source_fail(source, UV_EINVAL, "the zip is damaged: its data does not inflate");
            return 0;
        }
    }
    if (inflater->block_state == ISAL_BLOCK_FINISH && inflater->crc != zip->checksum) {
        source_fail(source, UV_EINVAL, BAD_CHECKSUM);
        return 0;
    }
    return size - inflater->avail_out;
}
#endif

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
        return source_fail_as_system(source, UV_ENOMEM);
    }
    source->decoder = zip;
    source->read = read_zip;
    source->close = close_zip;
    int code = 0;
    zip->archive = zip_fdopen(source->fd, 0, &code);
    if (zip->archive) {
        source->fd = -1; // libzip has taken it over
    } else {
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
    zip_flags_t flags = 0;
#ifdef HAVE_ISAL
    if (entry.comp_method == ZIP_CM_DEFLATE) {
        isal_inflate_init(&zip->inflater);
        zip->inflater.crc_flag = ISAL_GZIP_NO_HDR;
        zip->checksum = entry.crc;
        source->read = inflate_zip;
        flags = ZIP_FL_COMPRESSED;
    }
#endif
    zip->entry = zip_fopen_index(zip->archive, entry.index, flags);
    return zip->entry || fail_with_zip_error(source, zip_get_error(zip->archive));
}
