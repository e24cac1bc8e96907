// Sums by slot, and their compaction to sparse rows. All sums are integers, so their order does not matter.
// The host puts this before the kernel that adds to them, and defines GROUP_SIZE, the largest work group.
//
// totals   a sum for each slot of each view; zero between batches
// marks    a bit for each slot of each segment, set where some total is not zero; zero between batches
// ledger   the small tables of a batch, together because each transfer has a fixed cost: the number of
//          entries and their digest, a note for each view, and a note for each segment

typedef struct {
    uint weight;
    uint segment;
    uint stamp;
    uint invalid_pixels;
} ViewNote;

typedef struct {
    uint first_view;
    uint end_view;
    uint first_entry;
    uint entry_count;
} SegmentNote;

#define SUMS_PARAMETERS uint slot_count, __global uint* totals, __global uint* marks, __global uint* ledger
#define SUMS_ARGUMENTS slot_count, totals, marks, ledger

typedef struct {
    __global uint* totals;
    __global uint* marks;
    __global ViewNote* note;
} Sums;

Sums sums_of_view(uint view, SUMS_PARAMETERS) {
    Sums sums;
    sums.note = (__global ViewNote*)(ledger + 4) + view;
    sums.totals = totals + (size_t)view * slot_count;
    sums.marks = marks + (size_t)sums.note->segment * ((slot_count + 31) / 32);
    return sums;
}

void add_to_slot(Sums sums, uint slot, uint amount) {
    if (atomic_add(sums.totals + slot, amount) == 0) atomic_or(sums.marks + slot / 32, 1u << slot % 32);
}

// Launched over (one group, segments), a group for each segment. It lists the marked slots in room claimed
// from the ledger, sums each over the segment's views, and leaves the totals and the marks zero.
__kernel void compact(uint view_count, uint capacity, __global uint* slots, __global ulong* sums, SUMS_PARAMETERS) {
    __local uint places[GROUP_SIZE];
    const uint item = get_local_id(0);
    const uint items = get_local_size(0);
    const uint segment = get_global_id(1);
    __global const ViewNote* views = (__global const ViewNote*)(ledger + 4);
    __global SegmentNote* note = (__global SegmentNote*)(ledger + 4) + view_count + segment;

    const uint words = (slot_count + 31) / 32;
    const uint words_per_item = (words + items - 1) / items;
    const uint first_word = item * words_per_item;
    const uint end_word = min(first_word + words_per_item, words);
    marks += (size_t)segment * words;
    uint count = 0;
    for (uint word = first_word; word < end_word; ++word) count += popcount(marks[word]);
    places[item] = count;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (item == 0) {
        uint total = 0;
        for (uint i = 0; i < items; ++i) {
            const uint own = places[i];
            places[i] = total;
            total += own;
        }
        note->first_entry = atomic_add(ledger, total);
        note->entry_count = total;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    uint place = note->first_entry + places[item];
    for (uint word = first_word; word < end_word && count != 0; ++word) {
        uint bits = marks[word];
        if (bits != 0) marks[word] = 0;
        for (; bits != 0 && place < capacity; bits &= bits - 1) slots[place++] = 32 * word + 31 - clz(bits & -bits);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);

    const SegmentNote own = *note;
    uint digest = 0;
    for (uint entry = own.first_entry + item; entry < min(own.first_entry + own.entry_count, capacity); entry += items) {
        __global uint* column = totals + min(slots[entry], slot_count - 1);
        ulong sum = 0;
        // Reads and writes are kept apart, so that several reads can be in flight.
        for (uint view = own.first_view; view < own.end_view; ++view) {
            sum += (ulong)views[view].weight * column[(size_t)view * slot_count];
        }
        for (uint view = own.first_view; view < own.end_view; ++view) column[(size_t)view * slot_count] = 0;
        sums[entry] = sum;
        digest += (slots[entry] * 0x9E3779B1u + entry) * ((uint)(sum ^ sum >> 31) * 2 + 1);
    }
    places[item] = digest;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item != 0) return;
    for (uint i = 1; i < items; ++i) digest += places[i];
    atomic_add(ledger + 1, digest);
}
