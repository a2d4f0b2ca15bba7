/* Reading a file, without keeping others from changing or replacing it. Paths are UTF-8. */
#ifndef THRONG_PLATFORM_INPUT_FILE_H
#define THRONG_PLATFORM_INPUT_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct InputFile {
    intptr_t handle;
    int64_t size;      /* bytes; -1 for a pipe or a device */
    char failure[128]; /* why the last call returned false */
} InputFile;

bool input_file_open(InputFile *file, const char *path);

/* It may read fewer bytes than there is room for, and reads none only at the end. */
bool input_file_read(InputFile *file, void *bytes, size_t room, size_t *out_count);
void input_file_close(const InputFile *file);

/* Visits the name of all that is in a folder, in any order. One that cannot be read is empty. */
void folder_visit(const char *path, void (*visit)(void *context, const char *name), void *context);

#endif
