#include "base/output_file.hpp"

#include "base/fail.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <random>

namespace nusselt::io {

namespace fs = std::filesystem;

namespace {

std::string temporary_prefix() {
    return fmt::format(".nusselt-{}-", getpid());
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
    temporary_ =
        target_.parent_path() / fmt::format("{}{:08x}.tmp", temporary_prefix(), std::random_device()());
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) fail_to_write();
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
