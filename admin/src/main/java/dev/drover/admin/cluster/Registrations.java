package dev.drover.admin.cluster;

import dev.drover.admin.daemon.Waiting;
import dev.drover.admin.site.TrackerConnection;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.WorkerReport;
import dev.drover.protocol.naming.Units;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** Waits for workers to be heard by the JobTracker. */
final class Registrations {
  private static final Duration LIMIT = Duration.ofSeconds(60);
  private static final Set<WorkerReport.State> PRESENT =
      Set.of(
          WorkerReport.State.ACTIVE,
          WorkerReport.State.SET_ASIDE,
          WorkerReport.State.DRAINING,
          WorkerReport.State.DRAINED);

  private final TrackerConnection tracker;

  Registrations(TrackerConnection tracker) {
    this.tracker = tracker;
  }

  /**
   * Returns the worker's size, in words. Throws {@link UserException} if it can take no tasks.
   *
   * @param sinceMillis earlier heartbeats came from a previous process of the worker or JobTracker
   * @param check throws if the worker is known to have ended
   */
  String await(String workerId, long sinceMillis, Runnable check, String log) {
    Waiting.until(
        LIMIT,
        () -> {
          check.run();
          return find(workerId, sinceMillis).isPresent();
        });
    WorkerReport worker =
        find(workerId, sinceMillis)
            .orElseThrow(
                () ->
                    new UserException(
                        "The worker runs, but has not reached the JobTracker. See " + log + "."));
    return describe(worker);
  }

  static String describe(WorkerReport worker) {
    if (worker.getState() == WorkerReport.State.DRAINED) {
      throw new UserException(
          "The worker was being drained, and shuts down. Start it again to have it serve.");
    }
    if (!problem(worker).isEmpty()) {
      throw new UserException("The worker runs, but can take no tasks. " + problem(worker));
    }
    return Units.count(worker.getInfo().getCores(), "core")
        + ", "
        + worker.getInfo().getMemoryMb()
        + " MB"
        + (worker.getState() == WorkerReport.State.DRAINING
            ? ", but it is being drained and will shut down"
            : "");
  }

  private static String problem(WorkerReport worker) {
    return worker.getHealth().getProblem();
  }

  private Optional<WorkerReport> find(String workerId, long sinceMillis) {
    return tracker.cluster().getWorkersList().stream()
        .filter(worker -> worker.getWorkerId().equals(workerId))
        .filter(worker -> PRESENT.contains(worker.getState()) || !problem(worker).isEmpty())
        .filter(worker -> worker.getLastHeartbeatTime() >= sinceMillis)
        .findAny();
  }
}
