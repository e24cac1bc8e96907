// Draws triangles into the visibility buffer. Launched over (blocks of triangles, slices, views).
//
// A ray hits a triangle if it lies inside the three planes through the eye and an edge (Olano and Greer,
// 1997), so nothing is clipped. The planes come from exact integer products, and are good to the rounding of
// a float however large or near the triangle is.
//
// An invocation draws its own triangle where that is small, and queues it for a team of invocations
// elsewhere. The slices of a block take turns at the rows of those in the queue.

layout(local_size_x = GROUP_SIZE) in;

const uint group_size = GROUP_SIZE;
const int team_size = 16;
const int lanes_per_row = 4;
const float max_small_box = 64.0;  // In pixels.

// Triangles grow by this many radians, which is more than rounding can open between them.
const float overlap = 5e-7;
// Depth is taken this far inside every edge, where neighbours are in their true order; see hemicube.frag.
const float depth_inset = 4e-6;

// A pixel is the complement of an ID, then the bits of a nearness, so the greatest wins in any order. After a
// view's last pixel, each word counts the groups that have finished with it.
#ifdef WIDE_ATOMICS
layout(std430, binding = 2) buffer Visibility { uint64_t pixels[]; };

void plot(int pixel, float nearness, uint id) {
    atomicMax(pixels[pixel], packUint2x32(uvec2(~id, floatBitsToUint(nearness))));
}

void count_group(int pixel) { atomicAdd(pixels[pixel], packUint2x32(uvec2(1u))); }
#else
layout(std430, binding = 2) buffer Visibility { uint words[]; };
layout(location = 1) uniform int word;  // A first pass settles word 1, and a second word 0.

void plot(int pixel, float nearness, uint id) {
    uint bits = floatBitsToUint(nearness);
    if (word == 1 || words[2 * pixel + 1] == bits) atomicMax(words[2 * pixel + word], word == 1 ? bits : ~id);
}

void count_group(int pixel) { atomicAdd(words[2 * pixel + word], 1u); }
#endif

// A triangle in a view's axes; see hemicube.vert.
struct Outline {
    vec4 edges[3];
    vec3 plane;
    uint id;
};

shared Outline outlines[group_size];
shared uvec2 queue[5u * group_size];  // The outline times 8 plus the face; the first and last row.
shared uint queue_end;

// A bit for each face whose frustum the triangle may reach. Each argument is one coordinate of all corners.
uint faces_reached(vec3 x, vec3 y, vec3 z) {
    // A triangle that passes the eye closely fills a face, though it is inside by less than its corners' rounding.
    float slack = 1e-6 * greatest(abs(x) + abs(y) + abs(z));
    if (greatest(z) < -slack) return 0u;
    bool top = max(max(least(x - z), least(-x - z)), max(least(y - z), least(-y - z))) <= slack;
    bool first = max(least(z - x), max(least(y - x), least(-y - x))) <= slack;
    bool second = max(least(z - y), max(least(x - y), least(-x - y))) <= slack;
    bool third = max(least(z + x), max(least(x - y), least(x + y))) <= slack;
    bool fourth = max(least(z + y), max(least(y - x), least(x + y))) <= slack;
    return uint(top) | uint(first) << 1 | uint(second) << 2 | uint(third) << 3 | uint(fourth) << 4;
}

// The first column and row that the triangle may cover, then the last. Rows count as if every face were a
// whole square, of which a side has the upper half.
vec4 pixel_box(uint face, mat3 corners) {
    float half_side = 0.5 * resolution;
    vec4 whole = vec4(0.0, face == 0u ? 0.0 : half_side, vec2(resolution - 1.0));
    mat3 p = transpose(mat3(on_face(face, corners[0]), on_face(face, corners[1]), on_face(face, corners[2])));
    // A corner beside or behind the eye has no projection that can be trusted.
    if (least(p[2] - 0.01 * (abs(p[0]) + abs(p[1]))) <= 0.0) return whole;

    vec3 scale = half_side / p[2];
    vec3 x = p[0] * scale;
    vec3 y = p[1] * scale;
    float middle = half_side - 0.5;
    float margin = 1e-4 * half_side;
    return vec4(max(ceil(vec2(least(x), least(y)) + (middle - margin)), whole.xy),
                min(floor(vec2(greatest(x), greatest(y)) + (middle + margin)), whole.zw));
}

// False if the eye lies in the triangle's plane.
bool find_outline(View view, Triangle triangle, out Outline outline) {
    ivec3 corners[3];
    for (int i = 0; i < 3; ++i) corners[i] = triangle.corners[i].xyz - view.eye.xyz;
    WideVector exact_normal = wide_cross(corners[1] - corners[0], corners[2] - corners[0]);
    vec3 normal = rounded(exact_normal);
    float height = rounded_dot(exact_normal, corners[0]) - dot(normal, view.eye_rest.xyz);
    if (height == 0.0) return false;

    // The stored normal knows the front of a sliver that the grid has turned over.
    bool shows_front = (height < 0.0) == (dot(normal, triangle.normal.xyz) > 0.0);
    outline.id = uint(shows_front ? triangle.corners[0].w : triangle.corners[1].w);
    outline.plane = turn(view, normal / height);
    for (int i = 0; i < 3; ++i) {
        ivec3 along = corners[(i + 1) % 3] - corners[i];
        vec3 across = rounded(wide_cross(corners[i], along)) - cross(view.eye_rest.xyz, vec3(along));
        across = turn(view, across * (grid_unit * grid_unit));
        vec3 inward = across * (sign(height) * inversesqrt(max(dot(across, across), 1e-36)));
        outline.edges[i] = vec4(inward, dot(outline.plane, inward));
    }
    return true;
}

// Draws every `stride.y`th of the rows, and in each every `stride.x`th pixel, starting at `offset`.
void draw_rows(int first_pixel, Outline outline, uint face, ivec2 rows, ivec2 offset, ivec2 stride) {
    int side = int(resolution);
    float half_side = 0.5 * resolution;
    float middle = half_side - 0.5;
    float pixel_size = 1.0 / half_side;
    int face_start = first_pixel + int(face) * (side / 2) * side;

    // A column of `edges` has one coefficient of each edge.
    mat3 edges = transpose(mat3(on_face(face, outline.edges[0].xyz), on_face(face, outline.edges[1].xyz),
                                on_face(face, outline.edges[2].xyz)));
    vec3 slopes = vec3(outline.edges[0].w, outline.edges[1].w, outline.edges[2].w);
    vec3 plane = on_face(face, outline.plane);
    bvec3 is_left = greaterThanEqual(edges[0], vec3(0.0));
    vec3 to_column = mix(vec3(half_side), vec3(-half_side), is_left) / max(abs(edges[0]), 1e-12);

    for (int row = rows.x + offset.y; row <= rows.y; row += stride.y) {
        float y = (float(row) - middle) * pixel_size;
        vec3 inside = edges[1] * y + edges[2];
        vec3 crossings = (inside + overlap) * to_column + middle;
        int first = int(ceil(clamp(greatest(mix(vec3(0.0), crossings, is_left)), 0.0, resolution)));
        int last = int(floor(clamp(least(mix(crossings, vec3(resolution), is_left)), -1.0, resolution - 1.0)));
        for (int column = first + offset.x; column <= last; column += stride.x) {
            float x = (float(column) - middle) * pixel_size;
            float nearness = plane.x * x + (plane.y * y + plane.z) +
                             dot(max(depth_inset - (edges[0] * x + inside), 0.0), slopes);
            plot(face_start + row * side + column, max(nearness, 1e-30), outline.id);
        }
    }
}

void draw_or_queue(uint layer, int first_pixel, uint number) {
    View view = views[layer];
    Triangle triangle = triangles[number];
    mat3 corners = mat3(seen_from(view, triangle.corners[0].xyz), seen_from(view, triangle.corners[1].xyz),
                        seen_from(view, triangle.corners[2].xyz));
    mat3 coordinates = transpose(corners);
    uint item = gl_LocalInvocationID.x;
    for (uint faces = faces_reached(coordinates[0], coordinates[1], coordinates[2]); faces != 0u;
         faces &= faces - 1u) {
        uint face = uint(findLSB(faces));
        vec4 box = pixel_box(face, corners);
        vec2 size = box.zw - box.xy + 1.0;
        Outline outline;
        if (min(size.x, size.y) <= 0.0 || !find_outline(view, triangle, outline)) continue;
        if (size.x * size.y <= max_small_box) {
            if (gl_WorkGroupID.y == 0u) draw_rows(first_pixel, outline, face, ivec2(box.yw), ivec2(0), ivec2(1));
        } else {
            outlines[item] = outline;
            queue[atomicAdd(queue_end, 1u)] = uvec2(item * 8u + face, uint(box.y) | uint(box.w) << 16);
        }
    }
}

void main() {
    int item = int(gl_LocalInvocationID.x);
    uint layer = gl_WorkGroupID.z;
    int side = int(resolution);
    int first_pixel = int(layer) * (3 * side * side + 1);
    const int team_rows = team_size / lanes_per_row;
    ivec2 offset = ivec2(item % lanes_per_row, item % team_size / lanes_per_row + team_rows * gl_WorkGroupID.y);
    ivec2 stride = ivec2(lanes_per_row, team_rows * gl_NumWorkGroups.y);
    for (uint first = gl_WorkGroupID.x * group_size; first < triangle_count;
         first += gl_NumWorkGroups.x * group_size) {
        if (item == 0) queue_end = 0u;
        barrier();
        if (first + item < triangle_count) draw_or_queue(layer, first_pixel, first + item);
        barrier();
        for (uint i = item / team_size; i < queue_end; i += group_size / team_size) {
            uvec2 entry = queue[i];
            draw_rows(first_pixel, outlines[entry.x / 8u], entry.x % 8u, ivec2(entry.y & 0xFFFFu, entry.y >> 16),
                      offset, stride);
        }
        barrier();
    }
    if (item == 0) count_group(first_pixel + 3 * side * side);
}
