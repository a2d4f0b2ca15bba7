/* What the player needs of the system beyond SDL. Paths are UTF-8. */
#ifndef THRONG_PLAYER_SYSTEM_H
#define THRONG_PLAYER_SYSTEM_H

#include <stdbool.h>

#if defined(_WIN32)
#define LIBRARY_ENDING ".dll"
#elif defined(__APPLE__)
#define LIBRARY_ENDING ".dylib"
#else
#define LIBRARY_ENDING ".so"
#endif

/* Has the standard streams take UTF-8 and pass it on unchanged, until the program ends. */
void system_prepare_streams(void);
bool system_errors_go_to_terminal(void);

/* Lets a run that has files to finish catch Ctrl-C. */
void system_catch_interrupts(void);
bool system_is_interrupted(void);

void system_make_folder(const char *path);

/* Makes an empty file, unless anything has that name, even a dangling link. If not, errno says why. */
bool system_create_file(const char *path);

/* The path from the root, for the caller to free; or NULL. */
char *system_absolute_path(const char *path);

#endif
