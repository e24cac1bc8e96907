#include "device/cl/program_cache.hpp"

#include "base/input_file.hpp"
#include "base/machine.hpp"
#include "base/output_file.hpp"

#include <ostream>

namespace nusselt::ocl {

namespace {

// FNV-1a, in 16 digits.
std::string hash_of(std::string_view bytes) {
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
    return fmt::format("{:016x}", hash);
}

}  // namespace

ProgramCache::ProgramCache(const std::string& key) : ProgramCache(key, cache_folder()) {}

ProgramCache::ProgramCache(const std::string& key, const std::filesystem::path& folder) : key_(key) {
    if (!folder.empty()) file_ = folder / (hash_of(key) + ".bin");
}

std::string ProgramCache::header_for(std::string_view binary) const {
    return fmt::format("nusselt kernel 1\n{}\n{}\n", hash_of(binary), key_);
}

std::optional<ProgramCache::Binary> ProgramCache::load() const {
    if (file_.empty()) return {};
    try {
        const std::string bytes = io::read_bytes(file_);
        const std::string_view binary =
            std::string_view(bytes).substr(std::min(header_for("").size(), bytes.size()));
        if (!bytes.starts_with(header_for(binary))) return {};
        return Binary(binary.begin(), binary.end());
    } catch (const Error&) {
        return {};
    }
}

void ProgramCache::store(const Binary& binary) const {
    if (file_.empty() || binary.empty()) return;
    const std::string bytes(binary.begin(), binary.end());
    try {
        std::filesystem::create_directories(file_.parent_path());
        io::write_file(file_, [&](std::ostream& out) { out << header_for(bytes) << bytes; });
    } catch (const std::runtime_error&) {
        // The next run compiles again.
    }
}

void ProgramCache::clear() {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(cache_folder(), ignored)) {
        const std::string name = entry.path().filename().string();
        if (name.find_first_not_of("0123456789abcdef") == hash_of("").size() &&
            entry.path().extension() == ".bin")
            std::filesystem::remove(entry.path(), ignored);
    }
}

}  // namespace nusselt::ocl
