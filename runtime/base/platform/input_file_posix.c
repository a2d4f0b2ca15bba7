#include "base/platform/input_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_BYTES_A_CALL = 1 << 30 };

static bool fail(InputFile *file, int code)
{
    (void)strerror_r(code, file->failure, sizeof file->failure);
    return false;
}

bool input_file_open(InputFile *file, const char *path)
{
    file->handle = open(path, O_RDONLY | O_CLOEXEC);
    if (file->handle < 0) return fail(file, errno);
    struct stat status;
    const bool known = fstat((int)file->handle, &status) == 0;
    file->size = known && S_ISREG(status.st_mode) ? status.st_size : -1;
    if (!known || !S_ISDIR(status.st_mode)) return true;
    input_file_close(file);
    return fail(file, EISDIR);
}

bool input_file_read(InputFile *file, void *bytes, size_t room, size_t *out_count)
{
    for (;;) {
        const ssize_t count = read((int)file->handle, bytes, room < MOST_BYTES_A_CALL ? room : MOST_BYTES_A_CALL);
        *out_count = count > 0 ? (size_t)count : 0;
        if (count >= 0) return true;
        if (errno != EINTR) return fail(file, errno);
    }
}

void input_file_close(const InputFile *file) { (void)close((int)file->handle); }

void folder_visit(const char *path, void (*visit)(void *context, const char *name), void *context)
{
    DIR *folder = opendir(path);
    if (!folder) return;
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream */
    for (const struct dirent *entry; (entry = readdir(folder));) visit(context, entry->d_name);
    (void)closedir(folder);
}
