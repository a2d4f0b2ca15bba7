/* Files and the clock, for bindings. */
#include "base/platform/float_mode.h"
#include "base/platform/input_file.h"
#include "base/platform/output_file.h"
#include "base/platform/system.h"
#include "throng.h"

#include <stdio.h>
#include <string.h>

static ThrongStatus refuse(ThrongStatus status, const char *reason, char *out_message, size_t message_size)
{
    if (out_message) (void)snprintf(out_message, message_size, "%s", reason);
    return status;
}

ThrongStatus throng_file_open(const char *path, ThrongFile *out_file, char *out_message, size_t message_size)
{
    if (!path || !out_file)
        return refuse(THRONG_ERROR_INVALID, "path and out_file are needed", out_message, message_size);
    InputFile input = {0};
    if (!input_file_open(&input, path)) return refuse(THRONG_ERROR_FILE, input.failure, out_message, message_size);
    *out_file = (ThrongFile){.size = input.size, .handle = input.handle, .is_open = true};
    return THRONG_OK;
}

ThrongStatus throng_file_read(ThrongFile *file, void *bytes, size_t room, size_t *out_count, char *out_message,
                              size_t message_size)
{
    if (!file || !file->is_open || !bytes || !out_count)
        return refuse(THRONG_ERROR_INVALID, "an open file, bytes and out_count are needed", out_message, message_size);
    InputFile input = {.handle = (intptr_t)file->handle};
    if (input_file_read(&input, bytes, room, out_count)) return THRONG_OK;
    return refuse(THRONG_ERROR_FILE, input.failure, out_message, message_size);
}

void throng_file_close(ThrongFile *file)
{
    if (!file || !file->is_open) return;
    input_file_close(&(InputFile){.handle = (intptr_t)file->handle});
    file->is_open = false;
}

ThrongStatus throng_file_write(const char *path, const void *bytes, size_t count, char *out_message,
                               size_t message_size)
{
    if (!path || (!bytes && count > 0))
        return refuse(THRONG_ERROR_INVALID, "path and bytes are needed", out_message, message_size);
    OutputFile output = {0};
    if (output_file_open(&output, path) && output_file_write(&output, bytes, count) && output_file_commit(&output))
        return THRONG_OK;
    return refuse(THRONG_ERROR_FILE, output.failure, out_message, message_size);
}

typedef struct Listing {
    const char *ending;
    char *names;
    size_t size, needed;
} Listing;

static void list_name(void *context, const char *name)
{
    Listing *listing = context;
    const size_t length = strlen(name);
    const size_t ending = strlen(listing->ending);
    if (length < ending || strcmp(name + length - ending, listing->ending) != 0) return;
    if (listing->needed + length < listing->size) memcpy(listing->names + listing->needed, name, length + 1);
    listing->needed += length + 1;
}

size_t throng_folder_list(const char *path, const char *ending, char *out_names, size_t size)
{
    Listing listing = {.ending = ending ? ending : "", .size = out_names ? size : 0};
    listing.names = out_names;
    if (path) folder_visit(path, list_name, &listing);
    return listing.needed;
}

double throng_thread_milliseconds(void)
{
    USE_DEFAULT_FLOAT_MODE();
    return clock_thread_milliseconds();
}
