// A ball in a spherical jacket, in metres. The gap between them is meshed.
SetFactory("OpenCASCADE");
Sphere(1) = {0, 0, 0, 0.5};
Sphere(2) = {0, 0, 0, 0.3};
BooleanDifference(3) = {Volume{1}; Delete;}{Volume{2}; Delete;};
inner() = Surface In BoundingBox{-0.4, -0.4, -0.4, 0.4, 0.4, 0.4};
outer() = Surface{:};
outer() -= {inner()};
Physical Surface("inner") = {inner()};
Physical Surface("outer") = {outer()};
Physical Volume("gas") = {3};
Mesh.MeshSizeMax = 0.2;
