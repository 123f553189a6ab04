#include "search/campaign/visit.h"

#include <utility>

#include "measure/allowance.h"

namespace strop {
namespace {

/// How far a slice may overrun, to time the candidates that are already compiled.
constexpr double kOvertime = 0.1;

}  // namespace

Visit::Visit(TuneRequest request, RecordId run, Lane lane, std::string database_path,
             TuneMonitor monitor)
    : request_(std::move(request)),
      run_(run),
      lane_(std::move(lane)),
      database_path_(std::move(database_path)),
      monitor_(std::move(monitor)) {
  if (lane_.gpu) request_.target.gpu.value().ordinal = lane_.gpu->ordinal;
  monitor_.stop = &stop_;
  monitor_.progress = [this](const TuneProgress& now) {
    const std::scoped_lock lock(progress_mutex_);
    progress_ = now;
  };
  thread_ = std::thread([this] { work(); });
}

Visit::~Visit() {
  cut_short();
  give(Pause());
  thread_.join();
}

TuneProgress Visit::progress() const {
  const std::scoped_lock lock(progress_mutex_);
  return progress_;
}

/// The last report waits until the workers are gone.
void Visit::work() {
  accept(orders_.take());
  Report last;
  try {
    confine_thread(lane_.mask);
    Database database = Database::open(database_path_);
    Search search(request_, database, monitor_, run_);
    last = follow_orders(search);
  } catch (...) {
    last.error = std::current_exception();
  }
  reports_.put(std::move(last));
}

Visit::Report Visit::follow_orders(Search& search) {
  try {
    search.begin();
    while (const auto* order = std::get_if<Continue>(&order_)) {
      Report report = continue_search(search, order->seconds);
      // With no winner there is no rematch to wait for.
      if (report.end == TuneEnd::Failed || (report.end && !progress().best_seconds)) {
        return {.result = search.close(*report.end)};
      }
      search.rest();
      reports_.put(std::move(report));
      await_order(search);
    }
  } catch (const Cancelled&) {
    return {.slice = slice_so_far(), .result = search.pause()};
  }
  const auto* order = std::get_if<Close>(&order_);
  return {.result = order != nullptr ? search.close(order->end, order->seconds) : search.pause()};
}

Visit::Report Visit::continue_search(Search& search, double seconds) {
  while (true) {
    const std::optional<TuneEnd> end = search.step();
    if (end == TuneEnd::Interrupted) throw Cancelled();
    if (!set_up_seconds_) set_up_seconds_ = since_order_.seconds();

    Slice slice = slice_so_far();
    slice.ended = end.has_value();
    const double limit = search.between_batches() ? seconds : (1 + kOvertime) * seconds;
    if (end || (slice.best_seconds && slice.seconds >= limit)) return {.slice = slice, .end = end};
  }
}

/// The other lanes of the round may take minutes more.
void Visit::await_order(Search& search) {
  std::optional<Order> order;
  while (!(order = orders_.take_within(kHeartbeatSeconds / 4))) search.keep_alive();
  accept(*order);
}

void Visit::accept(Order order) {
  order_ = order;
  since_order_ = Stopwatch();
}

Slice Visit::slice_so_far() const {
  const TuneProgress now = progress();
  return {.seconds = since_order_.seconds(),
          .set_up_seconds = set_up_seconds_,
          .best_seconds = now.best_seconds,
          .share_of_peak = now.share_of_peak};
}

}  // namespace strop
