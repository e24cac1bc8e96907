// The two launches of a sweep. The host puts blend.cl first.

__kernel void look_around(Sweep sweep, __global const Node* restrict nodes,
                          __global const Triangle* restrict triangles, __global const uint* piece_starts,
                          __global const Piece* pieces, __global const Finish* finishes,
                          __global const Gloss* glosses, __global const LampPiece* lamps,
                          __global const PointLight* lights, __global const float4* sent,
                          __global PatchLight* restrict sites) {
    if (get_global_id(0) >= sweep.patch_count) return;
    const World world = {{nodes, triangles}, piece_starts, pieces, finishes, glosses, lamps, lights, sent};
    sites[get_global_id(0)] = look(&world, sweep, get_global_id(0));
}

// `tally` only grows: by one for each patch whose site was fresh.
__kernel void blend_sites(Sweep sweep, __global const PatchLight* sites, __global const Finish* finishes,
                          __global PatchLight* light, __global float4* sent, __global uint* tally) {
    __local uint done;
    if (get_local_id(0) == 0) done = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint patch = sweep.first_patch + get_global_id(0);
    if (get_global_id(0) < sweep.patch_count &&
        blend(sweep, sites + get_global_id(0), finishes + patch, light + patch, sent + patch))
        atomic_inc(&done);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) atomic_add(tally, done);
}
