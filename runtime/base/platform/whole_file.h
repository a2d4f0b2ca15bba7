/* A file that is written whole or not at all: the bytes go to a hidden file beside it, which then takes its name. */
#ifndef THRONG_PLATFORM_WHOLE_FILE_H
#define THRONG_PLATFORM_WHOLE_FILE_H

#include "base/core/error.h"

enum { MOST_PATH_BYTES = 4096 };

/* All zeros is a closed one. */
typedef struct WholeFile {
    bool is_open;
    int descriptor;
    char given[MOST_PATH_BYTES]; /* for messages */
    char target[MOST_PATH_BYTES], partial[MOST_PATH_BYTES];
} WholeFile;

/* Refuses a path that could not be written in the end. After any failure the file is closed, and has left nothing. */
ThrongStatus whole_file_open(WholeFile *file, const char *path, Error *error);
ThrongStatus whole_file_write(WholeFile *file, const uint8_t *bytes, size_t count, Error *error);
ThrongStatus whole_file_commit(WholeFile *file, Error *error);
/* A closed one is fine. */
void whole_file_abandon(WholeFile *file);

#endif
