#include "class/offers.h"

#include <string.h>

#include "intake/attempts.h"
#include "intake/hand_in.h"
#include "system/fields.h"
#include "system/moment.h"

OfferStanding offer_standing(const Offer *offer) {
    if (!offer || hand_in_is_empty(offer->hand_in))
        return STANDING_NOTHING;
    if (field_equals(offer->hand_in, "claim", "skeleton") &&
        !*field_text(offer->hand_in, "problem"))
        return STANDING_SKELETON;
    return field_is_true(offer->hand_in, "incidental") ? STANDING_INCIDENTAL : STANDING_FULL;
}

static int order_of(double a, double b) {
    return (a > b) - (a < b);
}

static int order_in_time(const char *a, const char *b, const char *zone) {
    Moment first, second;
    Error ignored;
    if (!*a || !*b || strcmp(a, b) == 0 || !moment_parse_in(a, zone, &first, &ignored) ||
        !moment_parse_in(b, zone, &second, &ignored))
        return 0;
    return order_of((double)moment_first(&first, zone), (double)moment_first(&second, zone));
}

static int order_of_grading(const Offer *a, const Offer *b) {
    return order_of(field_number(a->hand_in, "sequence"), field_number(b->hand_in, "sequence"));
}

int offer_proven_order(const Offer *a, const Offer *b, const char *zone) {
    double upload = field_number(a->hand_in, "upload"), other = field_number(b->hand_in, "upload");
    int order = order_in_time(a->time, b->time, zone);
    if (order == 0)
        order = order_in_time(field_text(a->hand_in, "time"), field_text(b->hand_in, "time"), zone);
    if (order == 0 && upload > 0 && other > 0)
        order = order_of(upload, other);
    return order;
}

int offer_order(const Offer *a, const Offer *b, const char *zone) {
    int order = offer_proven_order(a, b, zone);
    return order ? order : order_of_grading(a, b);
}

const Offer *offers_best(const Offers *offers, const char *zone) {
    const Offer *best = NULL;
    for (size_t i = 0; i < offers->count; i++) {
        const Offer *offer = offers->items[i];
        int order = best ? order_of(offer_standing(offer), offer_standing(best)) : 1;
        if (order == 0)
            order = offer_order(offer, best, zone);
        /* Of an anonymous hand-in and its named twin, the named one can be answered. */
        if (order > 0 || (order == 0 && !identity_is_anonymous(&offer->source)))
            best = offer;
    }
    return best;
}

bool offers_are_namesakes(const Offer *a, const Offer *b) {
    return (a->by_name || b->by_name) && !a->is_settled && !b->is_settled &&
           a->submitter.person == b->submitter.person &&
           strcmp(a->submitter.layout, b->submitter.layout) == 0 &&
           strcmp(a->submitter.layout, LAYOUT_PLAIN) != 0 &&
           strcmp(a->submitter.id, b->submitter.id) != 0;
}
