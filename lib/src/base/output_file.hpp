#pragma once

#include "base/non_copyable.hpp"

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace nusselt::io {

/// A file that is written under a temporary name and gets its own only when it is whole.
/// Everything throws Error (cannot_write).
class OutputFile : NonCopyable {
public:
    explicit OutputFile(std::filesystem::path file);
    ~OutputFile();

    /// Where to write.
    [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }
    void commit();

    /// Gives errno as the cause.
    [[noreturn]] void fail_to_write() const;

private:
    std::filesystem::path name_;
    std::filesystem::path target_;
    std::filesystem::path temporary_;
    int descriptor_ = -1;
};

/// Those of this process, beside the file.
void remove_temporaries_of(const std::filesystem::path& file);

/// Writes a whole file through a stream.
void write_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);

}  // namespace nusselt::io
