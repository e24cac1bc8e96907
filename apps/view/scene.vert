layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 own_colour;
layout(location = 3) in vec4 own_uvs;
layout(location = 4) in uvec4 numbers;  // Patch, fan, object, and whether the edge across is an outline.

uniform mat4 transform;
uniform samplerBuffer lights;  // See PatchLight in kernels/live/tables.cl.
uniform usamplerBuffer fans;
uniform samplerBuffer shifts;  // For each object.

out vec3 light;
out vec4 uvs;
out vec3 from_edges;
flat out int number;

// What is buried has no say.
vec3 irradiance_at(int fan) {
    vec4 sum = vec4(0.0);
    int end = int(texelFetch(fans, fan + 1).x);
    for (int i = int(texelFetch(fans, fan).x); i < end; ++i) {
        int first = 4 * int(texelFetch(fans, i).x);
        vec4 gathered = texelFetch(lights, first);
        vec4 direct = texelFetch(lights, first + 1);
        if (normal != vec3(0.0)) {
            float turned = dot(normal, texelFetch(lights, first + 2).xyz);
            direct.rgb *= clamp(turned / (dot(direct.rgb, vec3(0.2126, 0.7152, 0.0722)) + 1e-30), 0.0, 4.0);
        }
        float open = direct.w > 0.0 ? gathered.w / direct.w : 1.0;
        sum += (open * open + 1e-6) * vec4(gathered.rgb + direct.rgb, 1.0);
    }
    return sum.rgb / max(sum.w, 1e-6);
}

void main() {
    gl_Position = transform * vec4(position + texelFetch(shifts, int(numbers.z)).xyz, 1.0);
    light = numbers.y == 0xFFFFFFFFu ? own_colour : own_colour * irradiance_at(int(numbers.y));
    uvs = own_uvs;
    from_edges = vec3(0.0);
    from_edges[gl_VertexID % 3] = numbers.w != 0u ? 1.0 : -1.0;
    number = int(numbers.x);
}
