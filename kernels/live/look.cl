// What one site of a patch receives. This is C++ too. Each side defines Tracer, Meeting, first_meeting() and
// HAS_GLOSS, which is false if all rays stop at once.

#define LAMP_RAYS 2
#define SUN_RADIUS 0.00465f
#define MAX_SURFACES_PASSED 256
#define NO_PATCH 0xFFFFFFFFu
#define ONE_TURN 6.2831853f

typedef struct {
    Tracer tracer;
    __global const uint* piece_starts;
    __global const Piece* pieces;
    __global const Finish* finishes;
    __global const Gloss* glosses;
    __global const LampPiece* lamps;
    __global const PointLight* lights;
    __global const float4* sent;  // The radiosity of each patch, but for what a lamp emits.
} World;

typedef struct {
    uint key;     // Of its patch.
    uint number;  // Among all that the patch has had.
    float3 origin;
    float3 normal;
} Viewpoint;

SHARED uint mixed_bits(uint bits) {
    bits = (bits ^ bits >> 16) * 0x7FEB352Du;
    bits = (bits ^ bits >> 15) * 0x846CA68Bu;
    return bits ^ bits >> 16;
}

// A Kronecker sequence, shifted at random for each patch. `stride` is an irrational share of 2^32.
SHARED float draw(const Viewpoint* from, uint stride) {
    return (float)((mixed_bits(from->key + stride) + from->number * stride) >> 8) * 0x1p-24f;
}

SHARED float lightness(float3 colour) {
    return 0.2126f * colour.x + 0.7152f * colour.y + 0.0722f * colour.z;
}

SHARED float largest(float3 v) {
    return fmax(fabs(v.x), fmax(fabs(v.y), fabs(v.z)));
}

SHARED float3 across(float3 axis, float turns) {
    const float3 start = normalize(cross(fabs(axis.x) < 0.6f ? FLOAT3(1, 0, 0) : FLOAT3(0, 1, 0), axis));
    return COSINE(ONE_TURN * turns) * start + SINE(ONE_TURN * turns) * cross(axis, start);
}

SHARED float3 point_on(__global const Piece* piece, float u, float v) {
    const float along = piece->edge_u.w != 0.0f ? sqrt(u) : u;
    return XYZ(piece->corner) + along * XYZ(piece->edge_u) +
           (piece->edge_u.w != 0.0f ? along * v : v) * XYZ(piece->edge_v);
}

typedef struct {
    float3 passed;
    float3 mirrored;
} Scatter;

SHARED Scatter scatter_at(const World* world, Sweep sweep, Meeting met, float3 direction) {
    Specular shares[3];
    for (int colour = 0; colour < 3; ++colour) {
        const bool is_bare = met.patch == sweep.bare_back;
        Specular surface = world->glosses[is_bare ? met.front : met.patch].colours[colour];
        if (is_bare) surface.mirrored = 0.0f;
        shares[colour] = specular_at(surface, fabs(dot(met.normal, direction)));
    }
    const Scatter scatter = {FLOAT3(shares[0].passed, shares[1].passed, shares[2].passed),
                             FLOAT3(shares[0].mirrored, shares[1].mirrored, shares[2].mirrored)};
    return scatter;
}

// Where a ray starts again from what it met, on the side that it now heads for.
SHARED float3 beyond(Meeting met, float3 origin, float3 direction, float3 onward) {
    const float3 point = origin + met.distance * direction;
    const float lift = 1e-6f * (largest(point) + met.distance);
    return point + (dot(met.normal, onward) < 0.0f ? -lift : lift) * met.normal;
}

// What gets so far in a straight line.
SHARED float3 passing(const World* world, Sweep sweep, float3 origin, float3 direction, float reach) {
    float3 share = FLOAT3(1, 1, 1);
    for (int count = 0; count < MAX_SURFACES_PASSED && largest(share) > 0.0f; ++count) {
        const Meeting met = first_meeting(&world->tracer, origin, direction);
        if (met.patch == NO_PATCH || met.distance >= reach) return share;
        if (!HAS_GLOSS) break;
        share *= scatter_at(world, sweep, met, direction).passed;
        origin = beyond(met, origin, direction, direction);
        reach -= met.distance;
    }
    return FLOAT3(0, 0, 0);
}

SHARED void add_direct(PatchLight* found, const Viewpoint* from, float3 towards, float3 irradiance) {
    found->direct += FLOAT4(irradiance, 0);
    found->towards += FLOAT4(lightness(irradiance) / fmax(dot(towards, from->normal), 0.01f) * towards, 0);
}

// Rays find a large or near lamp, and aiming finds a small one. Each counts by Veach's balance heuristic.
// `kernel_value` is the form factor for each unit of the lamp's area.
SHARED float lamp_weight(Sweep sweep, __global const Finish* lamp, float kernel_value) {
    const float aimed = LAMP_RAYS * sweep.up.w * lamp->reflectance.w * lightness(XYZ(lamp->emission));
    return kernel_value / (aimed + RAYS_PER_SITE * kernel_value + 1e-30f);
}

SHARED float kernel_between(float3 normal, float3 lamp_normal, float3 towards, float distance) {
    return 2.0f * fabs(dot(normal, towards) * dot(lamp_normal, towards)) /
           (ONE_TURN * fmax(distance * distance, 1e-20f));
}

// Returns whether the ray met a back that hides all behind it.
SHARED bool gather_along(const World* world, Sweep sweep, const Viewpoint* from, float3 direction, uint ray,
                         PatchLight* found) {
    float3 origin = from->origin;
    float3 weight = FLOAT3(1, 1, 1);
    bool was_mirrored = false;
    for (uint count = 0; count < MAX_SURFACES_PASSED; ++count) {
        const Meeting met = first_meeting(&world->tracer, origin, direction);
        if (met.patch == NO_PATCH) {
            const float3 far = dot(direction, XYZ(sweep.up)) > 0.0f ? XYZ(sweep.sky) : XYZ(sweep.ground);
            found->gathered += FLOAT4(weight * far, 0);
            found->shares.y += lightness(weight);
            return false;
        }
        found->gathered += FLOAT4(weight * XYZ(world->sent[met.patch]), 0);
        __global const Finish* finish = world->finishes + met.patch;
        if (sweep.lamp_count > 0 && !was_mirrored && finish->emission.w != 0.0f) {
            const float way = length(origin - from->origin) + met.distance;
            const float share = lamp_weight(sweep, finish, kernel_between(from->normal, met.normal, direction, way));
            add_direct(found, from, direction, share * weight * XYZ(finish->emission));
        }
        Scatter scatter = {FLOAT3(0, 0, 0), FLOAT3(0, 0, 0)};
        if (HAS_GLOSS) scatter = scatter_at(world, sweep, met, direction);
        const float passed = largest(scatter.passed);
        const float all = fmax(passed + largest(scatter.mirrored), 1.0f);
        const float choice = all * choice_for(from->key, from->number * RAYS_PER_SITE + ray, count);
        if (choice >= passed + largest(scatter.mirrored)) {
            if (met.patch == sweep.bare_back) found->shares.x += lightness(weight);
            return met.patch == sweep.bare_back && count == 0 && passed == 0.0f;
        }
        const bool passes = choice < passed;
        const float3 share = passes ? scatter.passed : scatter.mirrored;
        const float3 onward =
            passes ? direction : normalize(direction - 2.0f * dot(direction, met.normal) * met.normal);
        weight *= all / largest(share) * share;
        origin = beyond(met, origin, direction, onward);
        direction = onward;
        was_mirrored = was_mirrored || !passes;
    }
    return false;
}

SHARED void aim_at_lamps(const World* world, Sweep sweep, Viewpoint from, PatchLight* found) {
    from.number *= LAMP_RAYS;
    for (int ray = 0; ray < LAMP_RAYS; ++ray, ++from.number) {
        const float choice = draw(&from, 0x9E3779B9u);
        uint chosen = 0;
        for (uint span = sweep.lamp_count; span > 1; span -= span / 2) {
            if (world->lamps[chosen + span / 2 - 1].share_so_far <= choice) chosen += span / 2;
        }
        __global const Piece* piece = world->pieces + world->lamps[chosen].piece;
        __global const Finish* lamp = world->finishes + world->lamps[chosen].patch;
        const float3 offset = point_on(piece, draw(&from, 0xA54FF53Bu), draw(&from, 0x510E527Fu)) - from.origin;
        if (!(dot(offset, from.normal) > 0.0f && dot(offset, XYZ(piece->normal)) < 0.0f)) continue;
        const float way = length(offset);
        const float3 towards = offset / way;
        const float share = lamp_weight(sweep, lamp, kernel_between(from.normal, XYZ(piece->normal), towards, way));
        add_direct(found, &from, towards,
                   share * lamp->reflectance.w * XYZ(lamp->emission) *
                       passing(world, sweep, from.origin, towards, way * (1.0f - 1e-4f)));
    }
}

// The way to a light, and its distance.
SHARED float4 way_to(__global const PointLight* light, const Viewpoint* from) {
    if (light->position.w != 0.0f) return FLOAT4(-XYZ(light->axis), INFINITY);
    const float3 offset = XYZ(light->position) - from->origin;
    const float way = fmax(length(offset), 1e-9f);
    return FLOAT4(offset / way, way);
}

SHARED float3 unshadowed(__global const PointLight* light, const Viewpoint* from, float4 way) {
    const float cosine = fmax(dot(from->normal, XYZ(way)), 0.0f);
    if (light->position.w != 0.0f) return cosine * XYZ(light->intensity);
    const float cone = fmin(fmax(light->cone.x - light->cone.y * dot(XYZ(light->axis), XYZ(way)), 0.0f), 1.0f);
    const float reached = fmin(way.w * light->intensity.w, 1.0f);
    return cosine * cone * cone * (1.0f - reached * reached * reached * reached) / (way.w * way.w) *
           XYZ(light->intensity);
}

// Up to four lights all get a ray. Of more, about eight do: the brighter, the likelier.
SHARED void aim_at_lights(const World* world, Sweep sweep, const Viewpoint* from, PatchLight* found) {
    float total = 0.0f;
    for (uint i = 0; i < sweep.light_count; ++i)
        total += lightness(unshadowed(world->lights + i, from, way_to(world->lights + i, from)));
    float credit = draw(from, 0x9B05688Du);
    for (uint i = 0; i < sweep.light_count; ++i) {
        __global const PointLight* light = world->lights + i;
        const float4 way = way_to(light, from);
        const float3 irradiance = unshadowed(light, from, way);
        if (!(lightness(irradiance) > 0.0f)) continue;
        const float chance = fmin(4.0f * (lightness(irradiance) / total + 1.0f / (float)sweep.light_count), 1.0f);
        credit += chance;
        if (credit < 1.0f) continue;
        credit -= 1.0f;
        float3 towards = XYZ(way);
        if (light->position.w != 0.0f)
            towards = normalize(towards + SUN_RADIUS * sqrt(draw(from, 0x1F83D9ABu)) *
                                              across(towards, draw(from, 0x5BE0CD19u)));
        // A light may sit right on a surface.
        const float reach = way.w * (1.0f - 1e-4f) - 2e-6f * largest(from->origin);
        add_direct(found, from, XYZ(way), irradiance / chance * passing(world, sweep, from->origin, towards, reach));
    }
}

SHARED PatchLight look(const World* world, Sweep sweep, uint item) {
    const uint patch = sweep.first_patch + item;
    Viewpoint from = {mixed_bits(mixed_bits(patch) + sweep.seed), sweep.site, FLOAT3(0, 0, 0), FLOAT3(0, 0, 0)};
    const float4 none = FLOAT4(FLOAT3(0, 0, 0), 0);
    PatchLight found = {none, none, none, none};
    found.direct.w = 1.0f;
    found.shares.z = (float)sweep.stamp;

    const float choice = draw(&from, 0xCBBB9D5Du);
    uint chosen = world->piece_starts[patch];
    const uint piece_count = world->piece_starts[patch + 1] - chosen;
    for (uint span = piece_count; span > 1; span -= span / 2) {
        if (world->pieces[chosen + span / 2 - 1].corner.w <= choice) chosen += span / 2;
    }
    __global const Piece* piece = world->pieces + chosen;
    if (piece_count == 0 || piece->edge_v.w == 0.0f) return found;
    from.origin = point_on(piece, draw(&from, 0x6A09E667u), draw(&from, 0xBB67AE85u));
    from.normal = XYZ(piece->normal);

    int backs = 0;
    for (uint ray = 0; ray < RAYS_PER_SITE; ++ray) {
        const float spread = ((float)ray + draw(&from, 0xC13FA9A9u)) / RAYS_PER_SITE;
        const float3 direction =
            sqrt(spread) * across(from.normal, draw(&from, 0x91E10DA5u) + 0.381966f * (float)ray) +
            sqrt(fmax(1.0f - spread, 1e-7f)) * from.normal;
        backs += gather_along(world, sweep, &from, normalize(direction), ray, &found) ? 1 : 0;
    }
    found.shares.x /= RAYS_PER_SITE;
    found.shares.y /= RAYS_PER_SITE;
    if (backs == RAYS_PER_SITE) return found;
    if (sweep.lamp_count > 0) aim_at_lamps(world, sweep, from, &found);
    aim_at_lights(world, sweep, &from, &found);
    found.gathered = FLOAT4(XYZ(found.gathered) / (float)RAYS_PER_SITE + XYZ(world->finishes[patch].mirrored), 1);
    const float light = lightness(XYZ(found.gathered));
    found.towards.w = light * light;
    return found;
}
