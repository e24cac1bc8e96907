set(sources
    src/cl/api.cpp
    src/cl/device.cpp
    src/cl/device_matrix.cpp
    src/cl/launches.cpp
    src/cl/program_cache.cpp
    src/cl/ray_engine.cpp
    src/cl/reduction.cpp
    src/cl/row_sums.cpp
    src/cpu/reduction.cpp
    src/cpu/row_sums.cpp
    src/embree/device.cpp
    src/embree/embree_engine.cpp
    src/embree/flat_bvh.cpp
    src/embree/packet.cpp
    src/embree/ray_caster.cpp
    src/embree/scene.cpp
    src/engine/devices.cpp
    src/engine/engine.cpp
    src/engine/engine_choice.cpp
    src/engine/job_identity.cpp
    src/engine/job_run.cpp
    src/engine/leak_watch.cpp
    src/engine/matrix_size.cpp
    src/engine/recovery.cpp
    src/engine/self_test.cpp
    src/engine/texture_reducer.cpp
    src/geometry/adjacency.cpp
    src/geometry/box_tree.cpp
    src/geometry/face_cutter.cpp
    src/geometry/first_hit.cpp
    src/geometry/flat_region.cpp
    src/geometry/geometry.cpp
    src/geometry/overlaps.cpp
    src/geometry/overlay.cpp
    src/geometry/shells.cpp
    src/geometry/t_junctions.cpp
    src/geometry/triangulate.cpp
    src/geometry/weld.cpp
    src/gl/api.cpp
    src/gl/binding.cpp
    src/gl/context.cpp
    src/gl/egl_context.cpp
    src/gl/glfw_context.cpp
    src/gl/id_images.cpp
    src/gl/program.cpp
    src/gl/renderer.cpp
    src/gl/scene_buffers.cpp
    src/gl/state_guard.cpp
    src/gl/texture_source.cpp
    src/interop/channel_order.cpp
    src/interop/gl_sharing.cpp
    src/interop/host_copy.cpp
    src/interop/opencl_reducer.cpp
    src/interop/openmp_reducer.cpp
    src/io/checkpoint.cpp
    src/io/companion.cpp
    src/io/glb_writer.cpp
    src/io/gltf_appearance.cpp
    src/io/gltf_model.cpp
    src/io/input_file.cpp
    src/io/npz_writer.cpp
    src/io/output_file.cpp
    src/io/read_gltf.cpp
    src/io/read_mtl.cpp
    src/io/read_obj.cpp
    src/io/read_ply.cpp
    src/io/read_scene.cpp
    src/io/read_sensors.cpp
    src/io/read_stl.cpp
    src/io/read_texture.cpp
    src/io/save.cpp
    src/io/text_reader.cpp
    src/io/write_image.cpp
    src/io/write_npz.cpp
    src/io/write_report.cpp
    src/io/write_text.cpp
    src/job/job.cpp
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
    src/rays/beam_plan.cpp
    src/rays/float_frame.cpp
    src/rays/ray_backend.cpp
    src/rays/sobol.cpp
    src/sampling/division.cpp
    src/sampling/effort.cpp
    src/sampling/placement.cpp
    src/sampling/receivers.cpp
    src/sampling/square_rule.cpp
    src/sampling/views.cpp
    src/scene/check_mesh.cpp
    src/scene/grouping.cpp
    src/scene/inspection.cpp
    src/scene/pattern.cpp
    src/scene/scene.cpp
    src/scene/scene_data.cpp
    src/scene/surfaces.cpp
    src/util/memory.cpp
    src/util/text.cpp
)
if(NUSSELT_WITH_VULKAN AND Vulkan_FOUND)
    list(APPEND sources src/interop/external_memory.cpp src/interop/vulkan_memory.cpp)
else()
    list(APPEND sources src/interop/external_memory_absent.cpp)
endif()

# Either would keep the loop that makes rays from being vectorised.
set_source_files_properties(src/embree/packet.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")

add_library(nusselt STATIC ${sources})
add_library(Nusselt::nusselt ALIAS nusselt)
nusselt_target_defaults(nusselt)
file(GLOB kernels CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/kernels/*/*)
nusselt_embed(nusselt ${kernels})
target_include_directories(nusselt PUBLIC include)
target_link_libraries(nusselt PRIVATE nusselt_internals)
