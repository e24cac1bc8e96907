#pragma once

#include "base/stopwatch.hpp"
#include "job/pace.hpp"
#include "job/task.hpp"

#include <deque>
#include <utility>

namespace nusselt {

/// The loop that all work goes through. While a device works on some batches, the host delivers the one
/// before and plans the next. A backend supplies the steps, which throw Error.
template <typename Batch>
class Pipeline : public Polymorphic {
public:
    /// Progress is the share of `total_work` that is delivered, and stays under one.
    void run(double total_work, const Progress& progress) {
        progress(0);
        double work_done = 0;
        Stopwatch batch_watch;
        bool is_all_planned = false;
        do {
            Batch planned =
                is_all_planned ? Batch{} : timed(times_["sampling"], [&] { return plan(pace_.work()); });
            is_all_planned = planned.work == 0;
            Batch finished{};
            if (!running_.empty() && (is_all_planned || running_.size() == depth_)) {
                finish(running_.front());
                finished = std::move(running_.front());
                running_.pop_front();
                pace_.note(finished.work,
                           std::max(batch_watch.lap() - std::exchange(fixed_seconds_, 0), 0.0));
            }
            if (!is_all_planned) start(running_.emplace_back(std::move(planned)));
            if (finished.work == 0) continue;
            deliver(finished);
            work_done += static_cast<double>(finished.work);
            if (!running_.empty()) progress(std::min(work_done / total_work, 0.9999));
        } while (!running_.empty());
    }

protected:
    /// Up to `depth` batches are started and not finished.
    Pipeline(Pace pace, StepTimes& times, std::size_t depth = 1)
        : pace_(pace), times_(times), depth_(depth) {}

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
    std::size_t depth_;
    double fixed_seconds_ = 0;
    // These outlive a backend's members, whose device may be reading them when an error unwinds.
    std::deque<Batch> running_;
};

}  // namespace nusselt
