// The layer's entry points, and what the device claims to be.
#include "layer/state.hpp"

#include <dlfcn.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace nusselt::layer {

namespace {

const cl_icd_dispatch* driver = nullptr;

template <typename Value>
void read_field(const nlohmann::json& given, const char* name, Value& value) {
    value = given.value(name, value);
}

void read_environment() {
    const char* text = secure_getenv("NUSSELT_LAYER");
    if (text == nullptr) return;
    const auto given = nlohmann::json::parse(text);
    read_field(given, "shares_textures", control().shares_textures);
    read_field(given, "flat_texture_rows", control().flat_texture_rows);
    read_field(given, "hides_doubles", control().hides_doubles);
    read_field(given, "poses_as_gpu", control().poses_as_gpu);
    read_field(given, "channel_of_byte", control().channel_of_byte);
    Fault& fault = control().fault;
    read_field(given, "kind", fault.kind);
    read_field(given, "kernel", fault.kernel);
    read_field(given, "after", fault.after);
    read_field(given, "times", fault.times);
    read_field(given, "limit", fault.limit);
    read_field(given, "old_code", fault.old_code);
    read_field(given, "new_code", fault.new_code);
}

cl_int CL_API_CALL device_info(cl_device_id device, cl_device_info name, std::size_t room, void* out,
                               std::size_t* size) {
    const auto say = [&](auto value) { return answer(&value, sizeof value, room, out, size); };
    if (name == CL_DEVICE_TYPE && control().poses_as_gpu) return say(cl_device_type{CL_DEVICE_TYPE_GPU});
    if (name == CL_DEVICE_SINGLE_FP_CONFIG && control().hides_fma)
        return say(cl_device_fp_config{CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN});
    if (name == CL_DEVICE_IMAGE2D_MAX_HEIGHT && control().flat_texture_rows > 0)
        return say(control().flat_texture_rows);
    if (name == CL_DEVICE_IMAGE_SUPPORT && fires("no_images")) return say(cl_bool{CL_FALSE});
    if (name == CL_DEVICE_LOCAL_MEM_SIZE && fires("local_memory"))
        return say(cl_ulong{control().fault.limit});
    if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE && fires("work_group")) return say(control().fault.limit);
    if (name == CL_DEVICE_UUID_KHR && control().imports_memory) {
        const auto uuid = vulkan_device_uuid();
        return answer(uuid.data(), uuid.size(), room, out, size);
    }
    if (name != CL_DEVICE_EXTENSIONS) return next().clGetDeviceInfo(device, name, room, out, size);
    std::string list(16384, '\0');
    next().clGetDeviceInfo(device, name, list.size(), list.data(), nullptr);
    list.resize(list.find('\0'));
    if (const std::size_t at = list.find("cl_khr_fp64"); control().hides_doubles && at != std::string::npos)
        list[at] = 'x';
    if (control().shares_textures && control().lists_sharing) list += " cl_khr_gl_sharing";
    if (control().imports_memory)
        list += " cl_khr_external_memory cl_khr_external_memory_opaque_fd cl_khr_device_uuid";
    return answer(list.c_str(), list.size() + 1, room, out, size);
}

// Of the library's buffers, only the host transport's is read-only.
cl_int CL_API_CALL write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, std::size_t offset,
                                std::size_t size, const void* data, cl_uint wait_count, const cl_event* waits,
                                cl_event* event) {
    if (fires("drop_write")) return CL_SUCCESS;
    cl_mem_flags flags = 0;
    next().clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, nullptr);
    if (flags != CL_MEM_READ_ONLY) {
        return next().clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, data, wait_count, waits,
                                           event);
    }
    std::vector<std::uint32_t> pixels(size / 4);
    std::memcpy(pixels.data(), data, size);
    permute(pixels);
    return next().clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, size, pixels.data(), wait_count, waits,
                                       event);
}

}  // namespace

cl_int answer(const void* value, std::size_t size, std::size_t room, void* out, std::size_t* size_out) {
    if (size_out != nullptr) *size_out = size;
    if (out == nullptr) return CL_SUCCESS;
    if (room < size) return CL_INVALID_VALUE;
    std::memcpy(out, value, size);
    return CL_SUCCESS;
}

Control& control() {
    static Control shared;
    return shared;
}

const cl_icd_dispatch& next() {
    return *driver;
}

void install() {
    Dl_info library{};
    dladdr(&driver, &library);
    setenv("OPENCL_LAYERS", library.dli_fname, 1);  // NOLINT(concurrency-mt-unsafe): before any thread starts
    // A cached kernel would not pass through the layer as source.
    setenv("NUSSELT_CACHE_DIR", "", 1);  // NOLINT(concurrency-mt-unsafe)
}

bool is_loaded() {
    return driver != nullptr;
}

void require(bool kept, const char* rule) {
    if (!kept) control().broken_rules.emplace_back(rule);
}

void permute(std::span<std::uint32_t> pixels) {
    if (fires("spoil_ids")) std::fill_n(pixels.begin() + 100, 7, 0x7FFF1234);
    const auto& channels = control().channel_of_byte;
    if (std::ranges::is_sorted(channels)) return;
    note_fault();
    for (std::uint32_t& pixel : pixels) {
        std::uint32_t permuted = 0;
        for (unsigned byte = 0; byte < 4; ++byte)
            permuted |= (pixel >> (8 * channels[byte]) & 0xFFU) << (8 * byte);
        pixel = permuted;
    }
}

}  // namespace nusselt::layer

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" cl_int CL_API_CALL clGetLayerInfo(cl_layer_info name, std::size_t room, void* out,
                                             std::size_t* size) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    return nusselt::layer::answer(&version, sizeof version, room, out, size);
}

extern "C" cl_int CL_API_CALL clInitLayer(cl_uint entries, const cl_icd_dispatch* target,
                                          cl_uint* entries_out, const cl_icd_dispatch** table_out) {
    using namespace nusselt::layer;
    static cl_icd_dispatch table{};
    driver = target;
    read_environment();
    table.clGetDeviceInfo = device_info;
    table.clEnqueueWriteBuffer = write_buffer;
    hook_faults(table);
    hook_shared_objects(table);
    hook_gl_sharing(table);
    hook_external_memory(table);
    *entries_out = std::min<cl_uint>(entries, sizeof table / sizeof(void*));
    *table_out = &table;
    return CL_SUCCESS;
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
