/* One deal: lays out spots for batches of those who are alike, and matches them to each other. */
#ifndef THRONG_ORDERS_SPOT_MATCHING_H
#define THRONG_ORDERS_SPOT_MATCHING_H

#include "motion/orders/spot_layout.h"

typedef struct Claimant {
    int32_t slot;
    Vec2 position;
    Vec2 at;       /* its spot, or its position if it has none */
    int32_t taken; /* its spot among the layout's, or -1 */
    int32_t laid;  /* the same among those that are to be had, or -1 */
    bool inside;   /* it has a spot in the target, or stands there */
    bool served;   /* by this deal */
} Claimant;

/* What a slice of a large crowd needs to know of the rest. */
typedef struct SurveyedClaim {
    int32_t slot;
    Vec2 at;      /* its spot, or where it is if it has none */
    float radius; /* standing */
    bool dealt, due, is_new;
    bool shows_way; /* into the target */
} SurveyedClaim;

/* Scratch, kept from one deal to the next. */
typedef struct SpotDealer {
    SpotLayout layout;
    ARRAY(Claimant) claimants;
    ARRAY(SurveyedClaim) survey;
    ARRAY(int32_t) survey_index;                       /* by slot */
    ARRAY(uint64_t) batch, takers, ranking, vacancies; /* sort keys */
} SpotDealer;

typedef struct Deal {
    SpotDealer *dealer;
    Crowd *crowd;
    const Fields *fields;
    Target *target;
    Claimant *claimants;
    int32_t count;
    bool is_slice;    /* the other claimants keep their spots, and are not listed */
    bool skips_crowd; /* or else the slice is offered the holes nearest the target */
    bool hemmed_in;   /* by walls, so that the crowd could not be skipped */
    bool asks_again;  /* for those who got no spot, since there is room elsewhere */
} Deal;

/* To those in the dealer's batch. False when memory runs out. */
bool deal_listed(Deal *deal);
/* Notes that the order's claim has been weighed against all the others that there are now. */
void mark_dealt(const Deal *deal, Order *order);

#endif
