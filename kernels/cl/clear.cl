// One work item for each 16 words. Oclgrind does not see that clEnqueueFillBuffer initialises memory.
__kernel void clear(__global uint* words, ulong count) {
    for (ulong i = get_global_id(0); i < count; i += get_global_size(0)) words[i] = 0;
}
