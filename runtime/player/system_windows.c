/* throng.manifest makes UTF-8 the program's code page, so the C library's calls take UTF-8 here. */
#include "player/system.h"

#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <windows.h>

static atomic_bool interrupted;
static UINT consoles_code_page;

/* The console outlives the program, and keeps the code page that it was last given. */
static void restore_console(void) { SetConsoleOutputCP(consoles_code_page); }

static BOOL WINAPI restore_console_and_end(DWORD event)
{
    (void)event;
    restore_console();
    return FALSE;
}

void system_prepare_streams(void)
{
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    (void)setvbuf(stderr, NULL, _IONBF, 0);
    consoles_code_page = GetConsoleOutputCP();
    if (!consoles_code_page || !SetConsoleOutputCP(CP_UTF8)) return;
    (void)atexit(restore_console);
    SetConsoleCtrlHandler(restore_console_and_end, TRUE);
}

bool system_errors_go_to_terminal(void)
{
    DWORD mode;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode);
}

static BOOL WINAPI on_console_event(DWORD event)
{
    atomic_store(&interrupted, true);
    /* When the console closes, the program is ended as this returns, or else after some seconds. */
    if (event == CTRL_CLOSE_EVENT) Sleep(INFINITE);
    return TRUE;
}

void system_catch_interrupts(void) { SetConsoleCtrlHandler(on_console_event, TRUE); }
bool system_is_interrupted(void) { return atomic_load(&interrupted); }

void system_make_folder(const char *path) { (void)_mkdir(path); }

bool system_create_file(const char *path)
{
    const int file = _open(path, _O_WRONLY | _O_CREAT | _O_EXCL, _S_IREAD | _S_IWRITE);
    return file >= 0 && _close(file) == 0;
}

char *system_absolute_path(const char *path) { return _fullpath(NULL, path, 0); }
