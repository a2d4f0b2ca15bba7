#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): for realpath */
#include "base/platform/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_ATTEMPTS = 1000 };

static ThrongStatus refuse(WholeFile *file, int reason, Error *error)
{
    char words[128] = "";
    (void)strerror_r(reason, words, sizeof words);
    whole_file_abandon(file);
    return FAIL(error, THRONG_ERROR_FILE, "cannot write %.350s: %s", file->given, words);
}

/* The path from the root, with links followed, so that neither a link nor a later chdir misleads the rename.
 * Returns 0 or an errno. */
static int find_target(WholeFile *file)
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

static int create_partial(WholeFile *file)
{
    const int folder_length = (int)(strrchr(file->target, '/') - file->target);
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        if (snprintf(file->partial, sizeof file->partial, "%.*s/.throng-%ld-%d.partial", folder_length, file->target,
                     (long)getpid(), attempt) >= MOST_PATH_BYTES)
            return ENAMETOOLONG;
        file->descriptor = open(file->partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        file->is_open = file->descriptor >= 0;
        if (file->is_open) return 0;
        if (errno != EEXIST) break;
    }
    return errno;
}

ThrongStatus whole_file_open(WholeFile *file, const char *path, Error *error)
{
    if (snprintf(file->given, sizeof file->given, "%s", path) >= MOST_PATH_BYTES)
        return refuse(file, ENAMETOOLONG, error);
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && S_ISDIR(old.st_mode)) return refuse(file, EISDIR, error);
    /* A rename would put an ordinary file in the place of a device or a pipe. */
    if (exists && !S_ISREG(old.st_mode))
        return FAIL(error, THRONG_ERROR_FILE, "cannot write %.350s: it is not an ordinary file", path);
    if (exists && access(path, W_OK) != 0) return refuse(file, errno, error);
    int reason = find_target(file);
    if (reason == 0) reason = create_partial(file);
    if (reason != 0) return refuse(file, reason, error);
    if (exists) (void)fchmod(file->descriptor, old.st_mode & 0777U);
    return THRONG_OK;
}

ThrongStatus whole_file_write(WholeFile *file, const uint8_t *bytes, size_t count, Error *error)
{
    for (size_t done = 0; done < count;) {
        const ssize_t written = write(file->descriptor, bytes + done, count - done);
        if (written < 0 && errno != EINTR) return refuse(file, errno, error);
        if (written > 0) done += (size_t)written;
    }
    return THRONG_OK;
}

ThrongStatus whole_file_commit(WholeFile *file, Error *error)
{
    /* Some file systems report a full disk only now. Others cannot sync at all. */
    if ((fsync(file->descriptor) != 0 && errno != EINVAL) || rename(file->partial, file->target) != 0)
        return refuse(file, errno, error);
    (void)close(file->descriptor);
    file->is_open = false;
    return THRONG_OK;
}

void whole_file_abandon(WholeFile *file)
{
    if (!file->is_open) return;
    (void)close(file->descriptor);
    (void)unlink(file->partial);
    file->is_open = false;
}
