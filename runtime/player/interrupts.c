#include "player/interrupts.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>

static atomic_bool heard;

static void hear(int signal_number)
{
    (void)signal_number;
    atomic_store(&heard, true);
}

int interrupts_catch(lua_State *lua)
{
    (void)lua;
    const struct sigaction hearing = {.sa_handler = hear, .sa_flags = SA_RESTART};
    struct sigaction hangup;
    sigaction(SIGINT, &hearing, NULL);
    sigaction(SIGTERM, &hearing, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) sigaction(SIGHUP, &hearing, NULL);
    /* A file that outgrows its quota then fails like one on a full disk. */
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    return 0;
}

int interrupts_heard(lua_State *lua)
{
    lua_pushboolean(lua, atomic_load(&heard));
    return 1;
}
