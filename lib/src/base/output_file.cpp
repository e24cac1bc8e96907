#include "base/output_file.hpp"

#include "base/fail.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <mutex>
#include <random>
#include <set>

namespace nusselt::io {

namespace fs = std::filesystem;

namespace {

std::string temporary_prefix() {
    return fmt::format(".nusselt-{}-", getpid());
}

std::string temporary_suffix() {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    return fmt::format("-{:08x}.tmp", static_cast<std::uint32_t>(std::hash<std::string_view>()(host.data())));
}

// A writer holds a lock for as long as it lives. A shared folder may not show another machine's locks, so
// its files get a day.
void remove_if_abandoned(const fs::path& file) {
    std::error_code error;
    const fs::file_time_type written = fs::last_write_time(file, error);
    if (error || (!file.string().ends_with(temporary_suffix()) &&
                  written > fs::file_time_type::clock::now() - std::chrono::hours(24)))
        return;
    const int descriptor = open(file.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) unlink(file.c_str());
    close(descriptor);
}

// Once for each folder, or many outputs would cost their square.
void remove_abandoned_in(const fs::path& folder) {
    static std::mutex mutex;
    static std::set<fs::path> cleared;
    if (const std::lock_guard lock(mutex); !cleared.insert(folder).second) return;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        if (fnmatch(".nusselt-[0-9]*-*.tmp", entry->path().filename().c_str(), 0) == 0)
            remove_if_abandoned(entry->path());
    }
}

// False if another run cleared the file away before the lock was taken.
bool claim(int descriptor) {
    flock(descriptor, LOCK_EX);
    struct stat state {};
    return fstat(descriptor, &state) != 0 || state.st_nlink > 0;
}

}  // namespace

void remove_temporaries_of(const fs::path& file) {
    std::error_code ignored;
    const fs::path folder = fs::weakly_canonical(fs::absolute(file, ignored), ignored).parent_path();
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (entry.path().filename().string().starts_with(temporary_prefix()))
            fs::remove(entry.path(), ignored);
    }
}

OutputFile::OutputFile(fs::path file) : name_(std::move(file)), target_(name_) {
    std::error_code ignored;
    const fs::file_status status = fs::status(name_, ignored);
    if (fs::is_directory(status))
        fail(ErrorCode::cannot_write, "cannot write {}: it is a folder", name_.string());
    // A pipe or a device must not be replaced.
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        temporary_ = name_;
        return;
    }
    if (fs::exists(status)) target_ = fs::canonical(name_);
    remove_abandoned_in(fs::absolute(target_, ignored).parent_path());
    for (int attempt = 0; attempt == 0 || (!claim(descriptor_) && attempt < 3); ++attempt) {
        if (descriptor_ >= 0) close(descriptor_);
        temporary_ = target_.parent_path() / fmt::format("{}{:08x}{}", temporary_prefix(),
                                                         std::random_device()(), temporary_suffix());
        descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor_ < 0) fail_to_write();
    }
    if (fs::exists(status))
        fs::permissions(temporary_, status.permissions() | fs::perms::owner_write, ignored);
}

OutputFile::~OutputFile() {
    if (descriptor_ < 0) return;
    close(descriptor_);
    unlink(temporary_.c_str());
}

void OutputFile::commit() {
    if (descriptor_ < 0) return;
    if (fsync(descriptor_) != 0 || rename(temporary_.c_str(), target_.c_str()) != 0) fail_to_write();
    close(std::exchange(descriptor_, -1));
}

void OutputFile::fail_to_write() const {
    fail(ErrorCode::cannot_write, "cannot write {}: {}", name_.string(),
         std::generic_category().message(errno));
}

void write_file(const fs::path& file, const std::function<void(std::ostream&)>& write) {
    OutputFile output(file);
    std::ofstream stream(output.temporary(), std::ios::binary);
    try {
        if (stream) write(stream);
    } catch (const Error&) {
        // A writer that gives up on a bad stream does not know the file's name.
        if (stream) throw;
    }
    stream.close();
    if (!stream) output.fail_to_write();
    output.commit();
}

}  // namespace nusselt::io
