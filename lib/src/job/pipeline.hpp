#pragma once

#include "base/stopwatch.hpp"
#include "job/pace.hpp"
#include "job/task.hpp"

#include <utility>

namespace nusselt {

/// The loop that all work goes through. While a device works on one batch, the host delivers the one before
/// and plans the next. A backend supplies the steps, which throw Error.
template <typename Batch>
class Pipeline : public Polymorphic {
public:
    /// Progress is the share of `total_work` that is delivered, and stays under one.
    void run(double total_work, const Progress& progress) {
        progress(0);
        double work_done = 0;
        Stopwatch batch_watch;
        do {
            Batch planned = timed(times_["sampling"], [&] { return plan(pace_.work()); });
            if (running_.work > 0) {
                finish(running_);
                pace_.note(running_.work,
                           std::max(batch_watch.lap() - std::exchange(fixed_seconds_, 0), 0.0));
            }
            const Batch finished = std::exchange(running_, std::move(planned));
            if (running_.work > 0) start(running_);
            if (finished.work == 0) continue;
            deliver(finished);
            work_done += static_cast<double>(finished.work);
            if (running_.work > 0) progress(std::min(work_done / total_work, 0.9999));
        } while (running_.work > 0);
    }

protected:
    Pipeline(Pace pace, StepTimes& times) : pace_(pace), times_(times) {}

    [[nodiscard]] const Pace& pace() const { return pace_; }
    [[nodiscard]] StepTimes& times() const { return times_; }
    /// For time that smaller batches would not save.
    void exclude_from_pace(double seconds) { fixed_seconds_ += seconds; }

private:
    /// The next batch, with about this much `work`; or with none, at the end.
    virtual Batch plan(std::size_t work) = 0;
    /// Sets the device going, and does not wait. The results of the batch before must stay valid.
    virtual void start(Batch& /*batch*/) {}
    /// Waits for the device, or does the work on the host.
    virtual void finish(Batch& batch) = 0;
    /// Checks the results, and hands over the rows that they complete.
    virtual void deliver(const Batch& batch) = 0;

    Pace pace_;
    StepTimes& times_;
    double fixed_seconds_ = 0;
    Batch
        running_{};  // It outlives a backend's members, whose device may be reading it when an error unwinds.
};

}  // namespace nusselt
