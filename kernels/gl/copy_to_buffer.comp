// Copies ID images into a buffer that OpenCL can see. One invocation for each pixel.

layout(local_size_x = 32, local_size_y = 8) in;

#ifdef ENCODING_RGBA8
layout(rgba8, binding = 0) readonly uniform image2DArray images;
uint read_pixel(ivec3 at) { return packUnorm4x8(imageLoad(images, at)); }
#else
layout(r32ui, binding = 0) readonly uniform uimage2DArray images;
uint read_pixel(ivec3 at) { return imageLoad(images, at).x; }
#endif

layout(std430, binding = 0) writeonly buffer Pixels { uint pixels[]; };

void main() {
    ivec3 at = ivec3(gl_GlobalInvocationID);
    ivec3 size = imageSize(images);
    if (at.x < size.x && at.y < size.y) pixels[(at.z * size.y + at.y) * size.x + at.x] = read_pixel(at);
}
