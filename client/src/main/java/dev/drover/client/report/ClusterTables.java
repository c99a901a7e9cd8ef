package dev.drover.client.report;

import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.QueueReport;
import dev.drover.protocol.message.WorkerReport;
import dev.drover.protocol.naming.Units;

/** A cluster, laid out for a terminal. */
public final class ClusterTables {
  private ClusterTables() {}

  public static String status(ClusterReport cluster) {
    long active =
        cluster.getWorkersList().stream()
            .filter(worker -> worker.getState() == WorkerReport.State.ACTIVE)
            .count();
    Table totals =
        new Table()
            .add("Version:", cluster.getVersion())
            .add("Workers:", active + " active of " + cluster.getWorkersCount())
            .add("Cores:", cluster.getUsedCores() + " of " + cluster.getTotalCores() + " in use")
            .add(
                "Memory:",
                memory(cluster.getUsedMemoryMb(), cluster.getTotalMemoryMb()) + " in use")
            .add(
                "Jobs:",
                cluster.getRunningJobs() + " running, " + cluster.getWaitingJobs() + " waiting");
    if (!cluster.getStatusUrl().isEmpty()) {
      totals.add("Status page:", cluster.getStatusUrl());
    }
    Table workers = new Table().add("WORKER", "HOST", "STATE", "CORES", "MEMORY", "TASKS", "");
    for (WorkerReport worker : cluster.getWorkersList()) {
      workers.add(
          worker.getWorkerId(),
          worker.getInfo().getHost(),
          JobText.word(worker.getState()),
          worker.getUsedCores() + " of " + worker.getInfo().getCores(),
          memory(worker.getUsedMemoryMb(), worker.getInfo().getMemoryMb()),
          worker.getRunningAttempts(),
          worker.getStateReason());
    }
    Table queues = new Table().add("QUEUE", "WEIGHT", "CORES", "FAIR SHARE", "RUNNING", "WAITING");
    for (QueueReport queue : cluster.getQueuesList()) {
      queues.add(
          queue.getName(),
          Units.decimal(queue.getWeight()),
          queue.getUsedCores() + (queue.getMaxCores() == 0 ? "" : " of " + queue.getMaxCores()),
          queue.getFairShareCores(),
          queue.getRunningJobs(),
          queue.getWaitingJobs());
    }
    return totals + "\n\n" + workers + (cluster.getQueuesCount() == 0 ? "" : "\n\n" + queues);
  }

  private static String memory(long usedMb, long totalMb) {
    return Units.bytes(usedMb << 20) + " of " + Units.bytes(totalMb << 20);
  }
}
