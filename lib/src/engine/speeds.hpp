#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace nusselt {

/// How fast paths were measured to be, in this run and in those of the last week. A file that cannot be used
/// is no error.
class Speeds {
public:
    /// With an empty folder, nothing outlasts this.
    explicit Speeds(const std::filesystem::path& folder);

    [[nodiscard]] std::optional<double> of(const std::string& key) const;
    /// The key is one line.
    void note(const std::string& key, double speed);
    /// Adds what is news to the file.
    void save() const;

private:
    struct Entry {
        double speed;
        std::int64_t time;  // In seconds since 1970.
    };
    using Entries = std::map<std::string, Entry>;

    [[nodiscard]] Entries read() const;

    std::filesystem::path file_;
    Entries stored_;
    Entries noted_;
};

}  // namespace nusselt
