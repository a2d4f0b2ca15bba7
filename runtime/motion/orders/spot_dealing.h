/* Deals spots to those who share a target, and again as they come and go. */
#ifndef THRONG_ORDERS_SPOT_DEALING_H
#define THRONG_ORDERS_SPOT_DEALING_H

#include "motion/orders/spot_layout.h"

typedef struct Claimant {
    int32_t slot;
    Vec2 position;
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

void spot_dealer_free(SpotDealer *dealer, Memory *memory);

/* At the end of a tick: deals for each target whose claims have changed, and whose turn it is. */
void spots_deal(SpotDealer *dealer, Crowd *crowd, const Targets *targets, const Fields *fields);

#endif
