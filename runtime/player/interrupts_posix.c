#include "player/interrupts.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>

static atomic_bool received;

static void on_signal(int signal_number)
{
    (void)signal_number;
    atomic_store(&received, true);
}

int interrupts_catch(lua_State *lua)
{
    (void)lua;
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    struct sigaction hangup;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, NULL);
    /* A file that outgrows its quota then fails like one on a full disk. */
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    return 0;
}

int interrupts_received(lua_State *lua)
{
    lua_pushboolean(lua, atomic_load(&received));
    return 1;
}
