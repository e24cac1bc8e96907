#include "engine/recovery.hpp"

#include "base/fault.hpp"

#include <fmt/format.h>

#include <optional>

namespace nusselt {

namespace {

constexpr int max_tries = 3;
constexpr std::size_t shrink_step = 8;
// This takes the largest batch down to one view.
constexpr std::size_t max_divisor = 32768;
constexpr std::size_t max_lines = 20;

enum class Remedy { repeat, rebuild, shrink, leave };

std::string_view words_for(Remedy remedy) {
    switch (remedy) {
        case Remedy::repeat: return "done again";
        case Remedy::rebuild: return "done again in a new context";
        case Remedy::shrink: return "done again in a new context, in smaller batches";
        case Remedy::leave: break;
    }
    return "that path is not used again";
}

class Recovery {
public:
    explicit Recovery(Resumable& work) : work_(work) {}

    std::vector<std::string> run() {
        for (;;) {
            const std::string path = take_path();
            const std::size_t rows_before = work_.rows_done();
            std::optional<Fault> fault;
            try {
                fault = attempt();
            } catch (const Outpaced& outpaced) {
                note(outpaced.what(), Remedy::leave);
                batch_divisor_ = 1;
                tries_ = 0;
                continue;
            }
            if (!fault) return lines_;
            // A path that makes headway is not left for faults that come now and then.
            tries_ = work_.rows_done() > rows_before ? 1 : tries_ + 1;
            const Remedy remedy = remedy_for(fault->kind());
            note(fmt::format("{} failed at row {} ({}): {}", path, work_.rows_done(), words_for(remedy),
                             fault->what()),
                 remedy);
            apply(remedy);
        }
    }

private:
    std::string take_path() {
        try {
            return work_.take_path();
        } catch (const Error& error) {
            if (lines_.empty()) throw;
            fail(ErrorCode::path_failed, "{}\n{}", fmt::join(lines_, "\n"), error.what());
        }
    }

    std::optional<Fault> attempt() {
        try {
            work_.go_on(batch_divisor_);
            return {};
        } catch (const NoFault& carrier) {
            std::rethrow_exception(carrier.thrown);
        } catch (const Fault& fault) {
            return fault;
        } catch (const Error& error) {
            if (error.code() == ErrorCode::path_failed) return Fault(FaultKind::broken, error.what());
            if (error.code() == ErrorCode::path_unavailable) return Fault(FaultKind::unfit, error.what());
            throw;
        } catch (const std::bad_alloc&) {
            if (batch_divisor_ >= max_divisor) throw;
            return Fault(FaultKind::out_of_memory, "the host is out of memory");
        }
    }

    [[nodiscard]] Remedy remedy_for(FaultKind kind) const {
        if (kind == FaultKind::out_of_memory)
            return batch_divisor_ < max_divisor ? Remedy::shrink : Remedy::leave;
        if (kind == FaultKind::unfit || tries_ >= max_tries) return Remedy::leave;
        if (kind == FaultKind::lost_work) return tries_ == 1 ? Remedy::repeat : Remedy::rebuild;
        // Some drivers report a lack of memory, or their watchdog, as just another failed launch.
        return tries_ == 1 ? Remedy::rebuild : Remedy::shrink;
    }

    void apply(Remedy remedy) {
        if (remedy != Remedy::repeat) work_.drop_path(remedy == Remedy::leave);
        if (remedy == Remedy::shrink) batch_divisor_ = std::min(batch_divisor_ * shrink_step, max_divisor);
        if (remedy != Remedy::leave) return;
        batch_divisor_ = 1;
        tries_ = 0;
    }

    void note(std::string line, Remedy remedy) {
        if (lines_.size() < max_lines || remedy == Remedy::leave) {
            lines_.push_back(std::move(line));
        } else if (!std::exchange(cut_short_, true)) {
            lines_.emplace_back("there were more faults, and that work was done again too");
        }
    }

    Resumable& work_;
    int tries_ = 0;
    std::size_t batch_divisor_ = 1;
    std::vector<std::string> lines_;
    bool cut_short_ = false;
};

}  // namespace

std::vector<std::string> run_with_recovery(Resumable& work) {
    return Recovery(work).run();
}

}  // namespace nusselt
