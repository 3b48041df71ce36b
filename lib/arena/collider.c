/* Contacts, in closed form. Every part is a rectangular core with a radius around it. Cores never
 * meet, so two parts are nearest at a corner of one, and each contact is a corner against a core.
 * The ring is a true circle, which a link can touch from inside only at a corner. */
#include "arena/world.h"

#include <float.h>

/* Each of these tests the corner at `place`, and sets normal and gap if that is under the margin.
 */

SSKIN_INLINE bool meets_core(const sskin_candidate *candidate, vec2 place, double margin,
                             sskin_contact *contact) {
    const sskin_box *flat = candidate->flat.box;
    const vec2 beyond = box_beyond(flat, place);
    const double radii = flat->radius + candidate->sharp.box->radius;
    const double square = vec_dot(beyond, beyond);
    if (square >= (radii + margin) * (radii + margin))
        return false;
    if (candidate->test == TEST_SIDES && beyond.x * beyond.y != 0)
        return false;

    /* A corner inside a core has no normal; the step then fails for its depth. */
    const double distance = sqrt(square + DBL_MIN);
    contact->normal = vec_scale(vec_turn(beyond, flat->axis), 1 / distance);
    contact->gap = distance - radii;
    return true;
}

SSKIN_INLINE bool meets_hollow(const sskin_candidate *candidate, vec2 place, double margin,
                               double radius, sskin_contact *contact) {
    const vec2 inward = vec_sub(candidate->flat.box->centre, place);
    const double room = radius - candidate->sharp.box->radius, near = room - margin;
    const double square = vec_dot(inward, inward);
    if (square <= near * fabs(near))
        return false;

    const double distance = sqrt(square + DBL_MIN);
    contact->normal = vec_scale(inward, 1 / distance);
    contact->gap = room - distance;
    return true;
}

/* Fills in all of the contact but its impulse. */
SSKIN_INLINE bool touches(const sskin_world *world, const sskin_candidate *candidate,
                          sskin_contact *contact) {
    const double margin = world_margin_for(world, MOVER(world, candidate->flat.mover, stride) +
                                                      MOVER(world, candidate->sharp.mover, stride));
    const sskin_box *sharp = candidate->sharp.box;
    const vec2 place = vec_add(sharp->centre, vec_turn(candidate->corner, sharp->axis));
    const bool met = candidate->test == TEST_HOLLOW
                         ? meets_hollow(candidate, place, margin, world->room, contact)
                         : meets_core(candidate, place, margin, contact);
    if (!met)
        return false;

    contact->key = candidate->key;
    contact->pieces[0] = candidate->flat;
    contact->pieces[1] = candidate->sharp;
    contact->point = vec_sub(place, vec_scale(contact->normal, sharp->radius + contact->gap / 2));
    return true;
}

/* Both lists are in order of their keys. */
SSKIN_INLINE void inherit_impulses(sskin_world *world) {
    const sskin_contact *old = world->previous.items;
    sskin_contact *contacts = world->contacts.items;
    const size_t old_count = world->previous.count;

    for (size_t i = 0, j = 0; i < world->contacts.count; i++) {
        while (j < old_count && old[j].key < contacts[i].key)
            j++;

        const bool lasting = j < old_count && old[j].key == contacts[i].key;
        contacts[i].impulse[0] = lasting ? old[j].impulse[0] : 0;
        contacts[i].impulse[1] = lasting ? old[j].impulse[1] : 0;
        world->overlap = larger(world->overlap, -contacts[i].gap);
    }
}

SSKIN_INLINE void collide(sskin_world *world) {
    const sskin_pile retired = world->contacts;
    world->contacts = world->previous;
    world->contacts.count = 0;
    world->previous = retired;
    if (!world_reserve(world, &world->contacts, world->candidates.count, sizeof(sskin_contact)))
        return;

    const sskin_candidate *candidates = world->candidates.items;
    sskin_contact *contacts = world->contacts.items;
    size_t count = 0;
    for (size_t i = 0; i < world->candidates.count; i++)
        if (touches(world, &candidates[i], &contacts[count]))
            count++;

    world->contacts.count = count;
    inherit_impulses(world);
}

WORLD_STAGE(sskin_world_collide, collide)
