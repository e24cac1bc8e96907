// Gives each pixel that saw no triangle the ID of its sky patch.

layout(early_fragment_tests) in;

flat in mat3 face_compass;

void main() { write_id(sky_patch(pixel_ray() * face_compass)); }
