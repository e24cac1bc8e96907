#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace nusselt::ocl {

/// One compiled program on disk, in cache_folder(). An entry appears by
/// rename, so runs at the same time see all of it or none. A cache that cannot be used is no error.
class ProgramCache {
public:
    using Binary = std::vector<unsigned char>;

    /// `key` holds all that the binary depends on.
    explicit ProgramCache(const std::string& key);
    /// An empty folder turns the cache off.
    ProgramCache(const std::string& key, const std::filesystem::path& folder);

    /// Nothing if the entry is absent, damaged, or of another key or version.
    [[nodiscard]] std::optional<Binary> load() const;
    void store(const Binary& binary) const;

    /// Removes every entry, so that code that gave a wrong answer is compiled anew.
    static void clear();

private:
    [[nodiscard]] std::string header_for(std::string_view binary) const;

    std::string key_;
    std::filesystem::path file_;
};

}  // namespace nusselt::ocl
