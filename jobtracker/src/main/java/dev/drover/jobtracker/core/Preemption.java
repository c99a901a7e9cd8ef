package dev.drover.jobtracker.core;

import dev.drover.protocol.settings.JobTrackerSettings;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes cores back for a queue that has been kept below its fair share. */
final class Preemption {
  private final Cluster cluster;
  private final Attempts attempts;
  private final long delayMillis;
  private Map<String, Long> starvedSince = Map.of();

  Preemption(Cluster cluster, Attempts attempts) {
    this.cluster = cluster;
    this.attempts = attempts;
    this.delayMillis = cluster.settings.get(JobTrackerSettings.PREEMPTION_DELAY).toMillis();
  }

  void sweep() {
    Map<String, Long> stillStarved = new HashMap<>();
    if (delayMillis > 0 && cluster.shares.queues().size() > 1) {
      List<QueueLoad> loads = QueueLoad.of(cluster);
      for (QueueLoad load : loads) {
        long since = starvedSince.getOrDefault(load.queue.name(), cluster.time.now());
        if (load.shortfall() > 0 && cluster.time.since(since) >= delayMillis) {
          takeBackFor(load, loads);
        } else if (load.shortfall() > 0) {
          stillStarved.put(load.queue.name(), since);
        }
      }
    }
    starvedSince = stillStarved;
  }

  /** The newest attempts go first, as they lose least, and no queue is put below its own share. */
  private void takeBackFor(QueueLoad starved, List<QueueLoad> loads) {
    int wanted = starved.shortfall();
    for (QueueLoad load : loads) {
      if (load.queue.usedCores() <= load.fairCores) {
        continue;
      }
      List<Attempt> staying =
          load.jobs.stream()
              .flatMap(job -> job.attempts().stream())
              .filter(attempt -> !attempt.isStopping())
              .sorted(Comparator.comparingLong(attempt -> -attempt.launchedAt))
              .toList();
      int excess = staying.stream().mapToInt(a -> a.stage.spec.getCores()).sum() - load.fairCores;
      for (Attempt attempt : staying) {
        int cores = attempt.stage.spec.getCores();
        if (wanted > 0 && cores <= excess && attempt.isExpendable()) {
          attempts.kill(
              attempt, "Preempted for " + starved.queue + ", which was below its fair share.");
          wanted -= cores;
          excess -= cores;
        }
      }
    }
  }
}
