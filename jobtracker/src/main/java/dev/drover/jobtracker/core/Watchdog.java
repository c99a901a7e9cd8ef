package dev.drover.jobtracker.core;

import dev.drover.protocol.message.Failure;
import dev.drover.protocol.settings.JobTrackerSettings;
import java.util.ArrayList;
import java.util.List;

/**
 * Looks twice a second for what holds a job up: stuck launches, stragglers and its own reducers.
 */
final class Watchdog {
  private static final long MAP_PATIENCE_MILLIS = 1000;

  /** An attempt is slow once it has taken this many times as long as the stage's others. */
  private static final double SLOW = 2;

  /** One in this many running tasks may have a rival, and always at least one. */
  private static final int RUNNING_PER_RIVAL = 10;

  private final Cluster cluster;
  private final Attempts attempts;
  private final long launchTimeoutMillis;
  private final long speculationDelayMillis;

  Watchdog(Cluster cluster, Attempts attempts) {
    this.cluster = cluster;
    this.attempts = attempts;
    launchTimeoutMillis = cluster.settings.get(JobTrackerSettings.LAUNCH_TIMEOUT);
    speculationDelayMillis = cluster.settings.get(JobTrackerSettings.SPECULATION_DELAY).toMillis();
  }

  void sweep(Job job) {
    job.stages.forEach(this::failStuckLaunches);
    if (job.phase() == Job.Phase.RUNNING) {
      makeWayForMaps(job);
      findStragglers(job, job.maps, 0);
      job.reduces.stragglers.clear();
      if (job.maps.done() == job.maps.size) {
        findStragglers(job, job.reduces, job.mapsDoneAt);
      }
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
      if (reducer.isExpendable() && reducer.isFetching()) {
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

  private static boolean isFreeingPlaces(Stage stage) {
    return stage.stopping > 0
        && stage.running.stream()
            .anyMatch(attempt -> attempt.isStopping() && !attempt.worker.silent);
  }

  /** {@code since} is when the stage's attempts had all that they need. */
  private void findStragglers(Job job, Stage stage, long since) {
    stage.stragglers.clear();
    if (!stage.spec.getSpeculative() || !stage.pace.isKnown() || stage.waiting() > 0) {
      return;
    }
    long rivals =
        stage.running.stream().filter(a -> a.speculative && a.task.running.size() > 1).count();
    long allowed = Math.max(1, stage.running.size() / RUNNING_PER_RIVAL) - rivals;
    Placement placement = new Placement(cluster.capacity, cluster.time, job, stage, null);
    for (Attempt attempt : stage.running) {
      long elapsed = cluster.time.since(Math.max(since, attempt.launchedAt));
      if (stage.stragglers.size() >= allowed || elapsed < speculationDelayMillis) {
        break;
      }
      if (isWorthARival(attempt, elapsed) && placement.hasWorkerForRival(attempt.task)) {
        stage.stragglers.add(attempt.task);
      }
    }
  }

  /** It is slow, and at its rate so far a new attempt would still finish before it. */
  private static boolean isWorthARival(Attempt attempt, long elapsed) {
    double expected = attempt.stage.pace.expectedMillis(attempt.inputBytes);
    double progress = Math.min(0.99, attempt.progress());
    return attempt.isExpendable()
        && attempt.task.running.size() == 1
        && elapsed > SLOW * expected
        && elapsed * (1 - progress) > expected * progress;
  }
}
