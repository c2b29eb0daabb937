#include "score/shares.h"

#include <math.h>

#include "score/points.h"
#include "score/record.h"

double shares_score_groups(json_t *entry, const Part *part) {
    double sum = 0;
    EACH_JSON(scored, json_object_get(entry, "groups")) {
        const Group *group = part_find_group(part, field_text(scored, "name"));
        double most = group ? group->share * part_correctness_points(part) : 0;
        record_set_score(scored, record_has_status(scored, "passed") ? most : 0, most);
        sum += field_number(scored, "score");
    }
    return sum;
}

static double score_time(json_t *timed, const TimingCurve *curve) {
    double points = 0;
    if (!field_is_true(timed, "failed"))
        points = points_for_time(curve, field_number(timed, "seconds") /
                                            field_number(timed, "par_seconds"));
    record_set_score(timed, points, curve->points);
    json_object_set_new(timed, "full_at", json_real(curve->full_at));
    json_object_set_new(timed, "none_at", json_real(curve->none_at));
    return points;
}

double shares_score_timing(json_t *timing, const Part *part) {
    const json_t *cases = json_object_get(timing, "cases");
    if (!cases) {
        TimingCurve curve = part_curve(part, 0);
        return score_time(timing, &curve);
    }
    double sum = 0;
    for (size_t i = 0; i < MIN_OF(json_array_size(cases), part_count_curves(part)); i++) {
        TimingCurve curve = part_curve(part, i);
        sum += score_time(json_array_get(cases, i), &curve);
    }
    record_set_score(timing, sum, part->timing.points);
    json_object_set_new(timing, "full_at", json_real(part->timing.full_at));
    json_object_set_new(timing, "none_at", json_real(part->timing.none_at));
    return sum;
}

double shares_score_failed(json_t *entry, const Part *part) {
    json_t *timing = json_object_get(entry, "timing");
    return shares_score_groups(entry, part) + (timing ? shares_score_timing(timing, part) : 0);
}

json_t *shares_join_timed(json_t *cases) {
    json_t *timing = json_pack("{ss}", "source", field_text(json_array_get(cases, 0), "source"));
    double seconds = 0, par_seconds = 0;
    bool has_failed = false;
    EACH_JSON(timed, cases) {
        seconds += field_number(timed, "seconds");
        par_seconds += field_number(timed, "par_seconds");
        has_failed |= field_is_true(timed, "failed");
        field_set_text(timing, "caution", field_text(timed, "caution"));
    }
    if (has_failed)
        json_object_set_new(timing, "failed", json_true());
    else
        json_object_update_new(timing, json_pack("{sf sf sf}", "seconds", seconds, "par_seconds",
                                                 par_seconds, "ratio",
                                                 round(seconds / par_seconds * 1000) / 1000));
    json_object_set_new(timing, "cases", cases);
    return timing;
}
