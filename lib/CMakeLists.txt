set(sources
    src/c/boundary.cpp
    src/c/result.cpp
    src/c/scene.cpp
    src/c/work.cpp
    src/cl/api.cpp
    src/cl/device.cpp
    src/cl/device_matrix.cpp
    src/cl/launches.cpp
    src/cl/program_cache.cpp
    src/cl/ray_engine.cpp
    src/cl/reduction.cpp
    src/cl/row_sums.cpp
    src/cl/shade.cpp
    src/contour/contour_engine.cpp
    src/contour/device_pairs.cpp
    src/contour/facets.cpp
    src/contour/merge.cpp
    src/contour/pairs.cpp
    src/contour/row_sum.cpp
    src/cpu/reduction.cpp
    src/cpu/row_sums.cpp
    src/embree/device.cpp
    src/embree/embree_engine.cpp
    src/embree/flat_bvh.cpp
    src/embree/packet.cpp
    src/embree/ray_caster.cpp
    src/embree/scene.cpp
    src/embree/shade.cpp
    src/engine/devices.cpp
    src/engine/engine.cpp
    src/engine/engine_choice.cpp
    src/engine/job_identity.cpp
    src/engine/job_run.cpp
    src/engine/leak_watch.cpp
    src/engine/matrix_size.cpp
    src/engine/recovery.cpp
    src/engine/self_test.cpp
    src/engine/shade_run.cpp
    src/engine/texture_reducer.cpp
    src/geometry/adjacency.cpp
    src/geometry/box_tree.cpp
    src/geometry/face_cutter.cpp
    src/geometry/first_hit.cpp
    src/geometry/flat_region.cpp
    src/geometry/geometry.cpp
    src/geometry/mirror.cpp
    src/geometry/overlaps.cpp
    src/geometry/overlay.cpp
    src/geometry/shells.cpp
    src/geometry/t_junctions.cpp
    src/geometry/triangulate.cpp
    src/geometry/weld.cpp
    src/gl/api.cpp
    src/gl/binding.cpp
    src/gl/context.cpp
    src/gl/draw_target.cpp
    src/gl/egl_context.cpp
    src/gl/glfw_context.cpp
    src/gl/id_images.cpp
    src/gl/program.cpp
    src/gl/renderer.cpp
    src/gl/scene_buffers.cpp
    src/gl/state_guard.cpp
    src/gl/texture_source.cpp
    src/gl/tile_renderer.cpp
    src/interop/channel_order.cpp
    src/interop/gl_sharing.cpp
    src/interop/host_copy.cpp
    src/interop/opencl_reducer.cpp
    src/interop/openmp_reducer.cpp
    src/io/checkpoint.cpp
    src/io/city_model.cpp
    src/io/companion.cpp
    src/io/fields.cpp
    src/io/glb_writer.cpp
    src/io/gltf_appearance.cpp
    src/io/gltf_model.cpp
    src/io/input_file.cpp
    src/io/npz_writer.cpp
    src/io/output_file.cpp
    src/io/read_cityjson.cpp
    src/io/read_conditions.cpp
    src/io/read_epw.cpp
    src/io/read_gltf.cpp
    src/io/read_gmsh.cpp
    src/io/read_mtl.cpp
    src/io/read_obj.cpp
    src/io/read_ply.cpp
    src/io/read_scene.cpp
    src/io/read_sensors.cpp
    src/io/read_stl.cpp
    src/io/read_texture.cpp
    src/io/read_vs3.cpp
    src/io/save.cpp
    src/io/sheet.cpp
    src/io/spool.cpp
    src/io/text_reader.cpp
    src/io/write_heat_map.cpp
    src/io/write_image.cpp
    src/io/write_npz.cpp
    src/io/write_radiance.cpp
    src/io/write_report.cpp
    src/io/write_solar.cpp
    src/io/write_text.cpp
    src/io/write_vtk.cpp
    src/job/job.cpp
    src/job/shade_job.cpp
    src/maps/fisheye.cpp
    src/maps/map_picture.cpp
    src/maps/painted_scene.cpp
    src/maps/site_views.cpp
    src/maps/value_map.cpp
    src/matrix/row_assembler.cpp
    src/matrix/sparse_matrix.cpp
    src/matrix/verify.cpp
    src/pictures/atlas.cpp
    src/pictures/bake.cpp
    src/pictures/exposure.cpp
    src/pictures/framing.cpp
    src/pictures/lens.cpp
    src/pictures/lightmap.cpp
    src/pictures/render.cpp
    src/pictures/shader.cpp
    src/projection/fixed_point.cpp
    src/projection/hemicube.cpp
    src/projection/sky.cpp
    src/radiosity/anderson.cpp
    src/radiosity/appearance.cpp
    src/radiosity/contacts.cpp
    src/radiosity/direct_light.cpp
    src/radiosity/fans.cpp
    src/radiosity/lighting.cpp
    src/radiosity/meshing.cpp
    src/radiosity/model.cpp
    src/radiosity/piece.cpp
    src/radiosity/radiosity.cpp
    src/radiosity/solution.cpp
    src/radiosity/stage.cpp
    src/radiosity/transfer.cpp
    src/raster/image_path.cpp
    src/raster/known_images.cpp
    src/raster/path_choice.cpp
    src/raster/raster_engine.cpp
    src/raster/raster_run.cpp
    src/raster/shade.cpp
    src/rays/beam_plan.cpp
    src/rays/float_frame.cpp
    src/rays/footing.cpp
    src/rays/ray_backend.cpp
    src/rays/shade_rays.cpp
    src/rays/sobol.cpp
    src/sampling/division.cpp
    src/sampling/effort.cpp
    src/sampling/placement.cpp
    src/sampling/receivers.cpp
    src/sampling/square_rule.cpp
    src/sampling/tiling.cpp
    src/sampling/views.cpp
    src/scene/buried.cpp
    src/scene/check_mesh.cpp
    src/scene/grouping.cpp
    src/scene/inspection.cpp
    src/scene/pattern.cpp
    src/scene/scene.cpp
    src/scene/scene_data.cpp
    src/scene/selection.cpp
    src/scene/surfaces.cpp
    src/solar/daylight.cpp
    src/solar/exposure.cpp
    src/solar/optics.cpp
    src/solar/perez.cpp
    src/solar/reflections.cpp
    src/solar/sensor_grid.cpp
    src/solar/sources.cpp
    src/solar/step_table.cpp
    src/solar/weather.cpp
    src/thermal/enforce.cpp
    src/thermal/exchange.cpp
    src/thermal/heat.cpp
    src/thermal/view3d.cpp
    src/util/memory.cpp
    src/util/text.cpp
    src/util/version.cpp
)
if(NUSSELT_WITH_VULKAN AND Vulkan_FOUND)
    list(APPEND sources src/interop/external_memory.cpp src/interop/vulkan_memory.cpp)
else()
    list(APPEND sources src/interop/external_memory_absent.cpp)
endif()

# Either would keep the loops for rays and pairs from being vectorised.
set_source_files_properties(src/embree/packet.cpp src/contour/pairs.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")

set_source_files_properties(src/util/version.cpp PROPERTIES COMPILE_DEFINITIONS NUSSELT_VERSION="${PROJECT_VERSION}")

add_library(nusselt_objects OBJECT ${sources})
nusselt_target_defaults(nusselt_objects)
set_target_properties(nusselt_objects PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
file(GLOB kernels CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/kernels/*/*)
nusselt_embed(nusselt_objects ${kernels})
# The kernels for pairs are C++ too.
target_include_directories(nusselt_objects PRIVATE include app_support ${PROJECT_SOURCE_DIR})
target_link_libraries(nusselt_objects PRIVATE nusselt_internals)

add_library(nusselt SHARED $<TARGET_OBJECTS:nusselt_objects>)
add_library(Nusselt::nusselt ALIAS nusselt)
nusselt_target_defaults(nusselt)
# C++ structs may gain fields from one version to the next, so C++ programs are rebuilt for each.
set_target_properties(nusselt PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(nusselt PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(nusselt PRIVATE nusselt_internals)
target_link_options(nusselt PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# For our own programs and tests, which reach what is not exported.
add_library(nusselt_static STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:nusselt_objects>)
nusselt_target_defaults(nusselt_static)
target_include_directories(nusselt_static PUBLIC include app_support)
target_link_libraries(nusselt_static PRIVATE nusselt_internals)
