package dev.drover.jobtracker.core;

import dev.drover.protocol.message.Failure;
import dev.drover.protocol.settings.JobTrackerSettings;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sets aside workers that fail what others can do, and forgives them. A failure counts against a
 * worker only when its disk was the cause or the task then succeeds elsewhere, so a broken job
 * harms no worker's name.
 */
final class Reputations {
  static final int FAULTS_IN_A_ROW = 3;
  private static final Logger LOG = LoggerFactory.getLogger(Reputations.class);

  private final Cluster cluster;
  private final long setAsideMillis;
  private final Set<Worker> setAside = new LinkedHashSet<>();

  Reputations(Cluster cluster) {
    this.cluster = cluster;
    this.setAsideMillis = cluster.settings.get(JobTrackerSettings.SET_ASIDE).toMillis();
  }

  void succeeded(Worker worker, List<Worker> failedOn) {
    worker.failedSinceSuccess = false;
    worker.faults = 0;
    for (Worker other : failedOn) {
      if (other.failedSinceSuccess) {
        blame(other);
      }
    }
  }

  void failed(Worker worker, Failure failure) {
    worker.failedSinceSuccess = true;
    if (failure.getCause() == Failure.Cause.DISK) {
      blame(worker);
    }
  }

  /** Forgives those that have served their time, and all if no other worker is left. */
  void sweep() {
    boolean needed = cluster.capacity.workers() == 0;
    for (Worker worker : List.copyOf(setAside)) {
      if (needed || cluster.time.since(worker.setAsideSince) >= setAsideMillis) {
        forgive(worker);
      }
    }
  }

  void forgive(Worker worker) {
    setAside.remove(worker);
    worker.setAsideSince = Time.NEVER;
    worker.failedSinceSuccess = false;
    worker.faults = 0;
    cluster.capacity.update(worker);
  }

  private void blame(Worker worker) {
    boolean halfWouldRemain = setAside.size() + 1 <= cluster.capacity.workers() - 1;
    if (++worker.faults >= FAULTS_IN_A_ROW && worker.takesTasks() && halfWouldRemain) {
      LOG.warn("Setting {} aside after {} failures in a row", worker, worker.faults);
      setAside.add(worker);
      worker.setAsideSince = cluster.time.now();
      cluster.capacity.update(worker);
    }
  }
}
