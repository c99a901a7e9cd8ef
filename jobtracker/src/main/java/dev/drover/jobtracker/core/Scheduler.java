package dev.drover.jobtracker.core;

import java.util.ArrayList;
import java.util.List;

/** Fills free places: the shares say whose turn it is, and the placement where the task goes. */
final class Scheduler {
  private final Cluster cluster;
  private final Attempts attempts;
  private long capacitySeen = -1;

  Scheduler(Cluster cluster, Attempts attempts) {
    this.cluster = cluster;
    this.attempts = attempts;
  }

  void fill(boolean jobsChanged) {
    if (!jobsChanged && capacitySeen == cluster.capacity.changes()) {
      return;
    }
    List<Job> passedOver = new ArrayList<>();
    Worker reserved = null;
    while (!cluster.jobs.isEmpty()
        && cluster.capacity.hasRoomFor(cluster.jobsByLeastMemoryMb.firstKey())) {
      Job job = cluster.shares.firstInLine();
      if (job == null) {
        break;
      }
      Stage stage = job.readyStage();
      if (stage != null && job.share.limitAgainst(stage.spec.getCores()) == null) {
        Placement placement = new Placement(cluster.capacity, cluster.time, job, stage, reserved);
        Placement.Choice choice = placement.choose();
        if (choice != null) {
          attempts.launch(job, stage, choice);
          job.share.setWants(job.readyStage() != null);
          continue;
        }
        reserved = reserved != null ? reserved : placement.toReserve();
      }
      job.share.setWants(false);
      passedOver.add(job);
    }
    passedOver.forEach(job -> job.share.setWants(job.readyStage() != null));
    capacitySeen = cluster.capacity.changes();
  }
}
