/* Notices who has come up to a shut gate on its way, or to those who wait there, and has them stand. */
#ifndef THRONG_FOLLOWING_GATE_WATCH_H
#define THRONG_FOLLOWING_GATE_WATCH_H

#include "level/walls/gates.h"
#include "motion/following/following_pass.h"

/* m along its way, within which a walker has come up to a gate. */
#define GATE_REACH 0.7F

/* Amends what has been decided, for an agent that has a GateWait. One who is `directed` is taking turns at a narrow
 * place. */
void watch_gates(const FollowingPass *pass, const Walker *walker, bool directed, Decision *decision);

/* The gate that it waits at, if that is still shut; else NO_GATE. */
static inline int32_t awaited_gate(const Crowd *crowd, int32_t slot)
{
    const GateWait *wait = crowd->agents[slot].order.at_gate ? crowd_gate_wait(crowd, slot) : NULL;
    return wait && wait->shut_since && gate_shut_since(crowd->level, wait->gate) == wait->shut_since ? wait->gate
                                                                                                     : NO_GATE;
}

/* Notes that it has cause to wait now. One who has only shuffled on, or been sent there anew, is still in the same
 * wait, which has had its event. */
static inline void gate_wait_renew(const Crowd *crowd, int32_t slot)
{
    enum { SAME_WAIT_TICKS = 5 * THRONG_TICKS_PER_SECOND };
    GateWait *wait = &crowd->gate_waits.items[slot];
    wait->lapsed |= !crowd->agents[slot].order.at_gate && (uint32_t)crowd->tick - wait->tick > SAME_WAIT_TICKS;
    wait->tick = (uint32_t)crowd->tick;
}

/* The steering steps for which one who stands at a gate needs no other look. */
int32_t gate_sleep_steps(const Crowd *crowd, const Walker *walker);

#endif
