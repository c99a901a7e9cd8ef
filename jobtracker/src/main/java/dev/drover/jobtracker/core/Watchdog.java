package dev.drover.jobtracker.core;

import dev.drover.protocol.message.Failure;
import dev.drover.protocol.settings.JobTrackerSettings;
import java.util.ArrayList;
import java.util.List;

/** Looks twice a second for what holds a job up: stuck launches, and its own reducers. */
final class Watchdog {
  private static final long MAP_PATIENCE_MILLIS = 1000;

  private final Cluster cluster;
  private final Attempts attempts;
  private final long launchTimeoutMillis;

  Watchdog(Cluster cluster, Attempts attempts) {
    this.cluster = cluster;
    this.attempts = attempts;
    launchTimeoutMillis = cluster.settings.get(JobTrackerSettings.LAUNCH_TIMEOUT);
  }

  void sweep(Job job) {
    job.stages.forEach(this::failStuckLaunches);
    if (job.phase() == Job.Phase.RUNNING) {
      makeWayForMaps(job);
    }
  }

  private void failStuckLaunches(Stage stage) {
    for (Attempt attempt : stage.running) {
      if (cluster.time.since(attempt.launchedAt) <= launchTimeoutMillis) {
        break;
      }
      if (!attempt.hasStarted() && !attempt.isStopping()) {
        String summary =
            "Worker %s did not start it within %d s. See that worker's log, or raise %s."
                .formatted(
                    attempt.worker,
                    launchTimeoutMillis / 1000,
                    JobTrackerSettings.LAUNCH_TIMEOUT.key());
        attempts.stop(attempt, Attempts.failure(Failure.Cause.LOCALIZATION, summary), true);
      }
    }
  }

  /** Kills waiting reducers, newest first, until maps have as many of the job's places as they. */
  private void makeWayForMaps(Job job) {
    Stage maps = job.maps;
    if (maps.waiting() == 0
        || job.reduces.running.isEmpty()
        || cluster.time.since(maps.lastLaunchAt) < MAP_PATIENCE_MILLIS
        || cluster.capacity.countLargeEnough(maps.spec) == 0
        || isFreeingPlaces(job.reduces)) {
      return;
    }
    List<Attempt> waiting = new ArrayList<>();
    for (Attempt reducer : job.reduces.running) {
      if (reducer.isExpendable() && reducer.isFetching() && isInTheWay(reducer)) {
        waiting.add(reducer);
      }
    }
    int placesForMaps = maps.active() - maps.stragglers.size();
    for (int wanted = maps.waiting(); wanted > 0 && placesForMaps < waiting.size(); wanted--) {
      attempts.kill(
          waiting.remove(waiting.size() - 1), "It gave way to a map that it was waiting for.");
      placesForMaps++;
    }
  }

  /** A rival has no use for a place on, say, the worker of the attempt that it is to race. */
  private static boolean isInTheWay(Attempt reducer) {
    Stage maps = reducer.job.maps;
    return maps.waiting() > maps.stragglers.size()
        || maps.stragglers.stream()
            .anyMatch(
                map -> !Placement.unwantedForRival(reducer.job, map).contains(reducer.worker));
  }

  private static boolean isFreeingPlaces(Stage stage) {
    return stage.stopping > 0
        && stage.running.stream()
            .anyMatch(attempt -> attempt.isStopping() && !attempt.worker.silent);
  }
}
