// Takes the site of one patch into its means. This is C++ too, and follows look.cl.

// After a change, the light that a patch has gathered still counts as so many sites.
#define REMEMBERED_SITES 8.0f

// Returns whether the site has the sweep's stamp. If not, nothing changes.
//
// What a patch sends on comes from its latest site alone, so each sweep is a whole bounce. Its noise averages out
// in those that gather it. In the mean, a site counts by how late it is, which forgets the first bounces quickly.
SHARED bool blend(Sweep sweep, __global const PatchLight* site, __global const Finish* finish,
                  __global PatchLight* kept, __global float4* sent) {
    const PatchLight found = *site;
    if (found.shares.z != (float)sweep.stamp) return false;

    PatchLight mean = *kept;
    if (mean.shares.z != (float)sweep.epoch) mean.gathered.w = mean.direct.w = 0.0f;
    mean.direct.w += 1.0f;
    mean.shares += (found.shares - mean.shares) / mean.direct.w;
    mean.shares.z = (float)sweep.epoch;
    const float3 glow = finish->emission.w != 0.0f ? FLOAT3(0, 0, 0) : XYZ(finish->emission);
    if (found.gathered.w > 0.0f) {
        const float count = mean.gathered.w + 1.0f;
        const float3 direct = XYZ(mean.direct) + (XYZ(found.direct) - XYZ(mean.direct)) / count;
        const float3 change = XYZ(found.gathered) - XYZ(mean.gathered);
        mean.gathered = FLOAT4(XYZ(mean.gathered) + 2.0f / (count + 1.0f + REMEMBERED_SITES) * change, count);
        mean.direct = FLOAT4(direct, mean.direct.w);
        mean.towards += (found.towards - mean.towards) / count;
        *sent = FLOAT4(glow + XYZ(finish->reflectance) * (XYZ(found.gathered) + direct), 0);
    } else if (mean.gathered.w == 0.0f) {
        *sent = FLOAT4(glow, 0);
    }
    *kept = mean;
    return true;
}
