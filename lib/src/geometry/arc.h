// The path of a point in a leg, in double: straight, or an arc if the point is part of a rigid body.
// End points prove nothing about an arc. A quantity is enclosed over a whole interval of the leg by its value and slope
// at the interval's start and a bound on its second derivative; the interval is as long as that enclosure stays safe.
#ifndef DAT_GEOMETRY_ARC_H
#define DAT_GEOMETRY_ARC_H

#include "dat/truncate.h"
#include "math/functions.h"

// Enclosures close in on a crossing quadratically, so only a graze takes this many, and is then cut short.
#define DAT_MOST_ADVANCES 64

// At share t the point has moved by t shift + sin(t angle) across + (1 - cos(t angle)) inward.
typedef struct {
    dvec shift, across, inward;
    double angle;
} dat_arc;

DAT_FN dat_arc straight_arc(dvec shift) {
    dat_arc arc = {shift, {0, 0, 0}, {0, 0, 0}, 0};
    return arc;
}

DAT_FN dat_arc rigid_arc(const dat_rigid_motion *motion, dvec point) {
    dat_arc arc = straight_arc(dvec_of(vec_at(motion->shift, 0)));
    dvec turn = dvec_of(vec_at(motion->turn, 0));
    arc.angle = dvec_length(turn);
    if (arc.angle == 0) return arc;
    dvec axis = dvec_scale(turn, 1 / arc.angle);
    arc.across = dvec_cross(axis, dvec_sub(point, dvec_of(vec_at(motion->center, 0))));
    arc.inward = dvec_cross(axis, arc.across);
    return arc;
}

typedef struct {
    dvec offset, velocity;
} dat_arc_point;

DAT_FN dat_arc_point arc_at(const dat_arc *arc, double t) {
    dat_arc_point point = {dvec_scale(arc->shift, t), arc->shift};
    if (arc->angle == 0) return point;
    dat_turn turn = turn_by(t * arc->angle);
    point.offset = dvec_add_scaled(dvec_add_scaled(point.offset, arc->across, turn.sine), arc->inward, turn.versine);
    point.velocity = dvec_add_scaled(dvec_add_scaled(point.velocity, arc->across, arc->angle * (1 - turn.versine)),
                                     arc->inward, arc->angle * turn.sine);
    return point;
}

DAT_FN vec arc_end(const dat_arc *arc, vec start, float t) {
    return vec_rounded(dvec_add(dvec_of(start), arc_at(arc, t).offset));
}

// No less than the arc's length.
DAT_FN double arc_length(const dat_arc *arc) { return dvec_length(arc->shift) + arc->angle * dvec_length(arc->across); }

// No less than its distance from its chord. For a share t of it, t times this will do.
DAT_FN double arc_bulge(const dat_arc *arc) { return arc->angle * arc->angle / 8 * dvec_length(arc->across); }

// The most acceleration along a unit direction.
DAT_FN double arc_bend(const dat_arc *arc, dvec direction) {
    double a = dvec_dot(direction, arc->across), b = dvec_dot(direction, arc->inward);
    return arc->angle * arc->angle * sqrt(a * a + b * b);
}

// The longest h for which rate h + bend h^2 / 2 stays within `room`.
DAT_FN double safe_advance(double room, double rate, double bend) {
    if (room < 0) room = 0;
    double root = sqrt(rate * rate + 2 * bend * room);
    if (rate > 0) return 2 * room / (rate + root);
    return bend > 0 ? (root - rate) / bend : INFINITY;
}

// Rounded down, and at most 1.
DAT_FN float share_as_float(double t) { return t >= 1 ? 1 : (float)(t * (1 - 2e-7)); }

// How much of the arc, up to `most`, comes no nearer to a plane than `room`, as seen along `away`.
DAT_RARE_FN double share_before_plane(const dat_arc *arc, dvec away, double room, double most) {
    double t = 0, bend = arc_bend(arc, away);
    for (int i = 0; i < DAT_MOST_ADVANCES; i++) {
        dat_arc_point point = arc_at(arc, t);
        double h = safe_advance(room + dvec_dot(away, point.offset), -dvec_dot(away, point.velocity), bend);
        t += h;
        if (t >= most) return most;
        if (h <= 1e-6 * t) break;
    }
    return t;
}

// How much of the arc stays within `radius` of a centre from which it starts at `strayed`.
DAT_RARE_FN double share_within_radius(const dat_arc *arc, dvec strayed, double radius) {
    double t = 0, length = arc_length(arc);
    double bend = 2 * (length * length + radius * arc->angle * arc->angle * dvec_length(arc->across));
    for (int i = 0; i < DAT_MOST_ADVANCES; i++) {
        dat_arc_point point = arc_at(arc, t);
        dvec at = dvec_add(strayed, point.offset);
        double h = safe_advance(radius * radius - dvec_length_sq(at), 2 * dvec_dot(at, point.velocity), bend);
        t += h;
        if (t >= 1 || h <= 1e-6 * t) break;
    }
    return t;
}

#endif
