// Turns the hits of each segment into a sparse row, and leaves them zero. The host puts orders.cl first, and defines
// GROUP_SIZE, the largest work group. See PackedRows in packed_rows.hpp for the output.
//
// A few slots are summed in local memory. Among many, a slot's place in its row is the number of marked slots before it.
// So nothing is sorted, and a group needs only two bits of scratch memory for each slot.

typedef struct {
    __global uint* summary;  // A bit for each word of `marks` that is not zero. Both are zero between segments.
    __global uint* marks;    // A bit for each slot.
    __global uint* ranks;    // For each word of `marks`, the number of marks before it.
} Scratch;

uint lowest_bit(uint bits) {
    return 31 - clz(bits & -bits);
}

// The first word from this one on that has a mark, or at least `end`.
uint next_marked(Scratch scratch, uint word, uint end) {
    for (; word < end; word = (word | 31) + 1) {
        const uint bits = scratch.summary[word / 32] >> word % 32;
        if (bits != 0) return word + lowest_bit(bits);
    }
    return word;
}

// A ray that was not traced gets the last slot, which is for nothing else.
uint4 slots_at(__global const uint4* hits, uint slot_count) {
    return min(*hits - 1, (uint4)(slot_count - 1));
}

void mark(Scratch scratch, uint slot, uint before) {
    if (slot == before) return;
    if (atomic_or(scratch.marks + slot / 32, 1u << slot % 32) == 0) atomic_or(scratch.summary + slot / 1024, 1u << slot / 32 % 32);
}

// Neighbouring rays often hit the same, and are added together.
typedef struct {
    uint slot;
    ulong amount;
} Run;

// `sums` has the low words of so many entries and, if they are wide, then their high words.
void add_run(Scratch scratch, Run run, __global uint* sums, uint count, bool is_wide) {
    if (run.amount == 0) return;
    const uint rank = scratch.ranks[run.slot / 32] + popcount(scratch.marks[run.slot / 32] & ((1u << run.slot % 32) - 1));
    if (rank >= count) return;
    const uint low = (uint)run.amount;
    if (!is_wide) {
        atomic_add(sums + rank, low);
        return;
    }
    const uint high = (uint)(run.amount >> 32) + (atomic_add(sums + rank, low) + low < low ? 1 : 0);
    if (high != 0) atomic_add(sums + count + rank, high);
}

// The sum over the group. `before` gets that over the items before this one.
uint group_sum(__local uint* values, uint own, uint* before) {
    const uint item = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    values[item] = own;
    for (uint span = 1; span < get_local_size(0); span *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint more = item >= span ? values[item - span] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        values[item] += more;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    *before = values[item] - own;
    return values[get_local_size(0) - 1];
}

// Each of `group_count` groups takes every so many segments. A segment's note has the start of its words, the number
// of its entries, the digest of its words, and the stamp.
__kernel void compact(ORDERS, uint group_count, uint slot_count, __global uint4* hits, __global uint* all_scratch,
                      uint capacity, __global uint* words, __global uint4* notes) {
    __local uint values[GROUP_SIZE];
    __local uint claimed;
    const uint item = get_local_id(0);
    const uint items = get_local_size(0);
    const uint summary_words = (slot_count + 1023) / 1024;
    Scratch scratch;
    scratch.summary = all_scratch + get_group_id(0) * 65 * summary_words;
    scratch.marks = scratch.summary + summary_words;
    scratch.ranks = scratch.marks + 32 * summary_words;
    const uint words_each = (slot_count / 32 + items) / items;
    const uint end_word = min((item + 1) * words_each, 32 * summary_words);
    const uint segment_count = ARE_ORDERS_STALE ? 0 : sizes.x;

    for (uint number = get_group_id(0); number < segment_count; number += group_count) {
        const Segment segment = SEGMENTS[number];
        const uint first = segment.first_tile * (TILE_RAYS / 4) + item;
        const uint end = segment.end_tile * (TILE_RAYS / 4);
        uint latest = slot_count;
        for (uint i = first; i < end; i += items) {
            const uint4 slots = slots_at(hits + i, slot_count);
            mark(scratch, slots.x, latest);
            mark(scratch, slots.y, slots.x);
            mark(scratch, slots.z, slots.y);
            mark(scratch, slots.w, slots.z);
            latest = slots.w;
        }
        barrier(CLK_GLOBAL_MEM_FENCE);

        uint own = 0;
        for (uint w = next_marked(scratch, item * words_each, end_word); w < end_word; w = next_marked(scratch, w + 1, end_word))
            own += popcount(scratch.marks[w]);
        uint rank;
        uint count = group_sum(values, own, &rank);
        const uint width = segment.is_wide ? 3 : 2;
        if (item == 0) claimed = atomic_add((__global uint*)orders, width * count);
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint start = claimed;
        if (start + width * count > capacity) count = 0;
        __global uint* row = words + start;

        for (uint w = next_marked(scratch, item * words_each, end_word); w < end_word; w = next_marked(scratch, w + 1, end_word)) {
            scratch.ranks[w] = rank;
            for (uint bits = scratch.marks[w]; bits != 0 && rank < count; bits &= bits - 1) row[rank++] = 32 * w + lowest_bit(bits);
        }
        for (uint i = count + item; i < width * count; i += items) row[i] = 0;
        barrier(CLK_GLOBAL_MEM_FENCE);

        uint beam = segment.first_beam;
        Run run = {0, 0};
        for (uint i = first; i < end; i += items) {
            const uint4 found = slots_at(hits + i, slot_count);
            const uint slots[4] = {found.x, found.y, found.z, found.w};
            hits[i] = 0;
            if (segment.is_wide) beam = advance(PLANNED_BEAMS, sizes, beam, i / (TILE_RAYS / 4));
            const uint weight = segment.is_wide ? PLANNED_BEAMS[beam].weight : 1;
#pragma unroll
            for (int k = 0; k < 4; ++k) {
                if (slots[k] != run.slot) {
                    add_run(scratch, run, row + count, count, segment.is_wide);
                    run.slot = slots[k];
                    run.amount = 0;
                }
                run.amount += weight;
            }
        }
        add_run(scratch, run, row + count, count, segment.is_wide);
        barrier(CLK_GLOBAL_MEM_FENCE);

        uint digest = 0;
        for (uint i = item; i < width * count; i += items) {
            const uint word = row[i];
            digest += word * (2 * i + 1);
            if (i < count) scratch.marks[word / 32] = 0;
        }
        for (uint i = item; i < summary_words; i += items) scratch.summary[i] = 0;
        digest = group_sum(values, digest, &rank);
        if (item == 0) notes[number] = (uint4)(start, count, digest, stamp);
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

// `sums` has a low and a high word for each slot.
void add_run_locally(__local uint* sums, Run run) {
    const uint low = (uint)run.amount;
    const uint high = (uint)(run.amount >> 32) + (atomic_add(sums + 2 * run.slot, low) + low < low ? 1 : 0);
    if (high != 0) atomic_add(sums + 2 * run.slot + 1, high);
}

// The same for few slots, with a group for each segment. `values` has a word for each item, one more, and two for each slot.
__kernel void compact_few(ORDERS, uint slot_count, __global uint4* hits, __local uint* values, uint capacity,
                          __global uint* words, __global uint4* notes) {
    const uint item = get_local_id(0);
    const uint items = get_local_size(0);
    __local uint* claimed = values + items;
    __local uint* sums = claimed + 1;
    const bool is_ordered = !ARE_ORDERS_STALE && get_group_id(0) < sizes.x;
    Segment segment = {0, 0, 0, 0};
    if (is_ordered) segment = SEGMENTS[get_group_id(0)];
    for (uint i = item; i < 2 * slot_count; i += items) sums[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint beam = segment.first_beam;
    Run run = {0, 0};
    const uint first = segment.first_tile * (TILE_RAYS / 4);
    const uint end = segment.end_tile * (TILE_RAYS / 4);
    // Half a tile at a time, for longer runs.
    for (uint i = first + 4 * item; i < end; i += 4 * items) {
        const uint4 a = slots_at(hits + i, slot_count);
        const uint4 b = slots_at(hits + i + 1, slot_count);
        const uint4 c = slots_at(hits + i + 2, slot_count);
        const uint4 d = slots_at(hits + i + 3, slot_count);
        const uint slots[16] = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z, c.w, d.x, d.y, d.z, d.w};
        if (segment.is_wide) beam = advance(PLANNED_BEAMS, sizes, beam, i / (TILE_RAYS / 4));
        const uint weight = segment.is_wide ? PLANNED_BEAMS[beam].weight : 1;
#pragma unroll
        for (int k = 0; k < 16; ++k) {
            if (slots[k] != run.slot) {
                if (run.amount != 0) add_run_locally(sums, run);
                run.slot = slots[k];
                run.amount = 0;
            }
            run.amount += weight;
        }
    }
    if (run.amount != 0) add_run_locally(sums, run);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    // To clear each word just as it is read makes a whole job up to a fifth slower on an H100. `compact` does so all the
    // same, because PoCL 3.1 makes wrong code of it with this loop.
    for (uint i = first + item; i < end; i += items) hits[i] = 0;

    const uint slots_each = (slot_count + items - 1) / items;
    const uint end_slot = min((item + 1) * slots_each, slot_count);
    uint own = 0;
    for (uint slot = item * slots_each; slot < end_slot; ++slot) own += (sums[2 * slot] | sums[2 * slot + 1]) != 0 ? 1 : 0;
    uint rank;
    const uint count = group_sum(values, own, &rank);
    const uint width = segment.is_wide ? 3 : 2;
    if (item == 0) *claimed = atomic_add((__global uint*)orders, width * count);
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint start = *claimed;
    const bool fits = start + width * count <= capacity;
    uint digest = 0;
    for (uint slot = item * slots_each; fits && slot < end_slot; ++slot) {
        if ((sums[2 * slot] | sums[2 * slot + 1]) == 0) continue;
        for (uint part = 0; part < width; ++part) {
            const uint word = part == 0 ? slot : sums[2 * slot + part - 1];
            words[start + part * count + rank] = word;
            digest += word * (2 * (part * count + rank) + 1);
        }
        ++rank;
    }
    digest = group_sum(values, digest, &rank);
    if (item == 0 && is_ordered) notes[get_group_id(0)] = (uint4)(start, fits ? count : 0, digest, stamp);
}
