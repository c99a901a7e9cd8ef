package dev.drover.jobtracker.core;

import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.QueueReport;
import dev.drover.protocol.message.WorkerReport;
import dev.drover.protocol.message.WorkerReport.State;

/** Snapshots of the workers and queues. */
final class ClusterReports {
  private ClusterReports() {}

  static ClusterReport.Builder of(Cluster cluster) {
    ClusterReport.Builder report =
        ClusterReport.newBuilder().setSubmittedJobs(cluster.lastJobNumber);
    for (Worker worker : cluster.workers.values()) {
      if (worker.record().hasInfo()) {
        report.addWorkers(describe(worker));
      }
      // A worker that takes no tasks adds only what it is still using.
      boolean open = worker.takesTasks();
      report
          .setTotalCores(
              report.getTotalCores() + (open ? worker.info().getCores() : worker.usedCores))
          .setTotalMemoryMb(
              report.getTotalMemoryMb()
                  + (open ? worker.info().getMemoryMb() : worker.usedMemoryMb))
          .setUsedCores(report.getUsedCores() + worker.usedCores)
          .setUsedMemoryMb(report.getUsedMemoryMb() + worker.usedMemoryMb);
    }
    for (QueueLoad load : QueueLoad.of(cluster)) {
      int waiting = 0;
      for (Job job : load.jobs) {
        waiting += job.startTime == 0 ? 1 : 0;
        report
            .setRunningMaps(report.getRunningMaps() + job.maps.running.size())
            .setRunningReduces(report.getRunningReduces() + job.reduces.running.size());
      }
      int running = load.jobs.size() - waiting;
      report
          .setWaitingJobs(report.getWaitingJobs() + waiting)
          .setRunningJobs(report.getRunningJobs() + running)
          .addQueues(
              QueueReport.newBuilder()
                  .setName(load.queue.name())
                  .setWeight(load.queue.rule().weight())
                  .setMaxCores(load.queue.rule().maxCores())
                  .setFairShareCores(load.fairCores)
                  .setUsedCores(load.queue.usedCores())
                  .setRunningJobs(running)
                  .setWaitingJobs(waiting)
                  .setPendingTasks(load.waitingTasks));
    }
    return report;
  }

  static WorkerReport describe(Worker worker) {
    WorkerReport.Builder report =
        WorkerReport.newBuilder()
            .setWorkerId(worker.id)
            .setInfo(worker.info())
            .setHealth(worker.health)
            .setUsedCores(worker.usedCores)
            .setUsedMemoryMb(worker.usedMemoryMb)
            .setRunningAttempts(worker.attempts.size())
            .setLastHeartbeatTime(worker.heardAtWall);
    return switch (worker.membership()) {
      case LOST, UNRECOGNIZED -> in(report, State.LOST, worker.record().getReason());
      case DRAINED -> in(report, State.DRAINED, "");
      case DRAINING ->
          in(report, State.DRAINING, "It runs tasks, or holds map output that a job needs.");
      case JOINED -> describeJoined(worker, report);
    };
  }

  private static WorkerReport describeJoined(Worker worker, WorkerReport.Builder report) {
    if (!worker.mailbox.isOpen()) {
      return in(
          report, State.UNHEALTHY, "It has not been heard from since the JobTracker started.");
    }
    if (worker.silent) {
      return in(report, State.UNHEALTHY, "Its heartbeat is overdue.");
    }
    if (!worker.health.getProblem().isEmpty()) {
      return in(report, State.UNHEALTHY, worker.health.getProblem());
    }
    return worker.isSetAside()
        ? in(
            report,
            State.SET_ASIDE,
            "It failed "
                + Reputations.FAULTS_IN_A_ROW
                + " tasks in a row through faults of its own.")
        : in(report, State.ACTIVE, "");
  }

  private static WorkerReport in(WorkerReport.Builder report, State state, String reason) {
    return report.setState(state).setStateReason(reason).build();
  }
}
