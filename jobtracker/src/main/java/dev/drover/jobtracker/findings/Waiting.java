package dev.drover.jobtracker.findings;

import dev.drover.jobtracker.view.Jobs;
import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.Finding;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.QueueReport;
import dev.drover.protocol.message.WorkerReport;
import java.util.Optional;

/** A job of which nothing runs. One that merely has more tasks than room is healthy. */
final class Waiting {
  private Waiting() {}

  static Optional<Finding> find(Evidence evidence) {
    JobSummary job = evidence.job().getSummary();
    String reason = evidence.job().getWaitingReason();
    if (Jobs.isFinished(job) || reason.isEmpty() || evidence.busy()) {
      return Optional.empty();
    }
    return Optional.of(
        Finding.newBuilder()
            .setKind("waiting")
            .setTitle("The job is waiting")
            .setDetail(reason)
            .setRemedy(remedy(evidence.view().cluster(), job))
            .build());
  }

  private static String remedy(ClusterReport cluster, JobSummary job) {
    if (cluster.getWorkersList().stream()
        .noneMatch(worker -> worker.getState() == WorkerReport.State.ACTIVE)) {
      return "Start a worker with bin/start-cluster.sh. If some should be running, "
          + "bin/drover cluster status shows their state and bin/drover doctor checks them.";
    }
    for (QueueReport queue : cluster.getQueuesList()) {
      if (queue.getName().equals(job.getQueue())
          && queue.getMaxCores() > 0
          && queue.getUsedCores() >= queue.getMaxCores()) {
        return "Wait for the other jobs in the queue '%s', choose another queue with "
                .formatted(queue.getName())
            + "mapreduce.job.queuename, or have the operator raise this queue's limit.";
      }
    }
    if (cluster.getUsedCores() >= cluster.getTotalCores()) {
      return "Wait for running tasks to end. To start sooner, raise this job's priority, "
          + "kill a job that is not needed, or add workers.";
    }
    return "Cores are free, but not for this job. If its tasks are too large, lower "
        + "mapreduce.map.memory.mb, mapreduce.reduce.memory.mb or the matching cpu.vcores, or add "
        + "a larger worker. Otherwise wait for running tasks to end.";
  }
}
