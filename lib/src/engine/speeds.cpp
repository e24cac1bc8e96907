#include "engine/speeds.hpp"

#include "base/numbers.hpp"
#include "base/output_file.hpp"

#include <fmt/core.h>

#include <cmath>
#include <ctime>
#include <fstream>

namespace nusselt {

namespace {

constexpr std::string_view speeds_title = "nusselt speeds 1";
// A device that was only busy gets another chance.
constexpr std::int64_t max_age_seconds = std::int64_t{7} * 24 * 3600;
constexpr std::uintmax_t max_speeds_bytes = mebibyte;

}  // namespace

Speeds::Speeds(const std::filesystem::path& folder)
    : file_(folder.empty() ? folder : folder / "speeds.txt"), stored_(read()) {}

// Each line after the title has a speed, a time and a key.
Speeds::Entries Speeds::read() const {
    Entries entries;
    std::error_code missing;
    if (std::filesystem::file_size(file_, missing) > max_speeds_bytes) return entries;
    std::ifstream in(file_);
    in.imbue(std::locale::classic());
    std::string key;
    if (!std::getline(in, key) || key != speeds_title) return entries;
    const std::int64_t now = std::time(nullptr);
    for (Entry entry{}; in >> entry.speed >> entry.time && std::getline(in >> std::ws, key);) {
        const bool is_recent = entry.time <= now && entry.time > now - max_age_seconds;
        if (is_recent && entry.speed > 0 && std::isnormal(entry.speed)) entries[key] = entry;
    }
    return entries;
}

std::optional<double> Speeds::of(const std::string& key) const {
    for (const Entries* entries : {&noted_, &stored_}) {
        if (const auto found = entries->find(key); found != entries->end()) return found->second.speed;
    }
    return {};
}

void Speeds::note(const std::string& key, double speed) {
    if (speed > 0 && std::isfinite(speed)) noted_[key] = {speed, std::time(nullptr)};
}

void Speeds::save() const {
    if (file_.empty() || noted_.empty()) return;
    Entries entries = read();
    bool has_news = false;
    for (const auto& [key, entry] : noted_) {
        const auto [known, is_new] = entries.try_emplace(key, entry);
        if (!is_new && std::abs(std::log(entry.speed / known->second.speed)) < 0.2) continue;
        known->second = entry;
        has_news = true;
    }
    if (!has_news) return;
    try {
        std::filesystem::create_directories(file_.parent_path());
        io::write_file(file_, [&](std::ostream& out) {
            out << speeds_title << '\n';
            for (const auto& [key, entry] : entries)
                out << fmt::format("{:.4g} {} {}\n", entry.speed, entry.time, key);
        });
    } catch (const std::runtime_error&) {
        // The next run measures again.
    }
}

}  // namespace nusselt
