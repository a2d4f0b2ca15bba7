#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): for realpath */
#include "base/platform/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_ATTEMPTS = 1000 };

static bool fail_with(OutputFile *file, const char *reason)
{
    output_file_abandon(file);
    (void)snprintf(file->failure, sizeof file->failure, "cannot write %.350s: %s", file->given, reason);
    return false;
}

static bool fail(OutputFile *file, int code)
{
    char reason[128] = "";
    (void)strerror_r(code, reason, sizeof reason);
    return fail_with(file, reason);
}

/* The path from the root, with links followed, so that neither a link nor a later chdir misleads the rename.
 * Returns 0 or an errno. */
static int find_target(OutputFile *file)
{
    if (realpath(file->given, file->target)) return 0;
    if (errno != ENOENT) return errno;
    const char *slash = strrchr(file->given, '/');
    const char *name = slash ? slash + 1 : file->given;
    if (!*name) return ENOENT;
    char folder[MOST_PATH_BYTES + 1];
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)(name - file->given), file->given);
    if (!realpath(folder, file->target)) return errno;
    const size_t used = strlen(file->target);
    const size_t room = sizeof file->target - used;
    return (size_t)snprintf(file->target + used, room, "/%s", name) < room ? 0 : ENAMETOOLONG;
}

static int create_partial(OutputFile *file)
{
    const int folder_length = (int)(strrchr(file->target, '/') - file->target);
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        if (snprintf(file->partial, sizeof file->partial, "%.*s/.throng-%ld-%d.partial", folder_length, file->target,
                     (long)getpid(), attempt) >= MOST_PATH_BYTES)
            return ENAMETOOLONG;
        file->handle = open(file->partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        file->is_open = file->handle >= 0;
        if (file->is_open) return 0;
        if (errno != EEXIST) break;
    }
    return errno;
}

bool output_file_open(OutputFile *file, const char *path)
{
    if (snprintf(file->given, sizeof file->given, "%s", path) >= MOST_PATH_BYTES) return fail(file, ENAMETOOLONG);
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && S_ISDIR(old.st_mode)) return fail(file, EISDIR);
    /* A rename would put an ordinary file in the place of a device or a pipe. */
    if (exists && !S_ISREG(old.st_mode)) return fail_with(file, "it is not an ordinary file");
    if (exists && access(path, W_OK) != 0) return fail(file, errno);
    int reason = find_target(file);
    if (reason == 0) reason = create_partial(file);
    if (reason != 0) return fail(file, reason);
    if (exists) (void)fchmod((int)file->handle, old.st_mode & 0777U);
    return true;
}

bool output_file_write(OutputFile *file, const uint8_t *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        const ssize_t written = write((int)file->handle, bytes + done, count - done);
        if (written < 0 && errno != EINTR) return fail(file, errno);
        if (written > 0) done += (size_t)written;
    }
    return true;
}

bool output_file_commit(OutputFile *file)
{
    /* Some file systems report a full disk only now. Others cannot sync at all. */
    if ((fsync((int)file->handle) != 0 && errno != EINVAL) || rename(file->partial, file->target) != 0)
        return fail(file, errno);
    (void)close((int)file->handle);
    file->is_open = false;
    return true;
}

void output_file_abandon(OutputFile *file)
{
    if (!file->is_open) return;
    (void)close((int)file->handle);
    (void)unlink(file->partial);
    file->is_open = false;
}
