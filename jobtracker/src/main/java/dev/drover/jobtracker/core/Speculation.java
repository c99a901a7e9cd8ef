package dev.drover.jobtracker.core;

import dev.drover.protocol.settings.JobTrackerSettings;

/** Picks the tasks whose attempts are so slow that they should get a rival. */
final class Speculation {
  /** An attempt is slow once it has taken this many times as long as the stage's others. */
  private static final double SLOW = 2;

  /** One in this many running tasks may have a rival, and always at least one. */
  private static final int RUNNING_PER_RIVAL = 10;

  private final Cluster cluster;
  private final long delayMillis;

  Speculation(Cluster cluster) {
    this.cluster = cluster;
    delayMillis = cluster.settings.get(JobTrackerSettings.SPECULATION_DELAY).toMillis();
  }

  void sweep(Job job) {
    if (job.phase() == Job.Phase.RUNNING) {
      findStragglers(job, job.maps, 0);
      job.reduces.stragglers.clear();
      if (job.maps.done() == job.maps.size) {
        findStragglers(job, job.reduces, job.mapsDoneAt);
      }
    }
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
      if (stage.stragglers.size() >= allowed || elapsed < delayMillis) {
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
