/* A file that is replaced atomically: the bytes go to a hidden file beside it, which then takes its name. */
#ifndef THRONG_PLATFORM_OUTPUT_FILE_H
#define THRONG_PLATFORM_OUTPUT_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_PATH_BYTES = 4096 };

/* All zeros is a closed one. */
typedef struct OutputFile {
    bool is_open;
    intptr_t handle;
    char given[MOST_PATH_BYTES];                                              /* UTF-8, for messages */
    _Alignas(wchar_t) char target[MOST_PATH_BYTES], partial[MOST_PATH_BYTES]; /* in the system's own encoding */
    char failure[512];                                                        /* why the last call returned false */
} OutputFile;

/* Refuses a path that could not be written in the end. After any failure the file is closed, and has left nothing. */
bool output_file_open(OutputFile *file, const char *path);
bool output_file_write(OutputFile *file, const uint8_t *bytes, size_t count);
bool output_file_commit(OutputFile *file);

/* A closed one is fine. */
void output_file_abandon(OutputFile *file);

#endif
