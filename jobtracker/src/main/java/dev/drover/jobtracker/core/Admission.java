package dev.drover.jobtracker.core;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.Priority;
import dev.drover.protocol.message.TaskSpec;
import dev.drover.protocol.settings.JobTrackerSettings;
import dev.drover.protocol.settings.Setting;
import dev.drover.protocol.settings.ShareRule;
import java.util.Comparator;

/** Refuses a job that this cluster could never run, or has no room to remember. */
final class Admission {
  private Admission() {}

  static void check(Cluster cluster, JobSpec spec, String owner) {
    checkPriority(spec.getPriority());
    int maxJobs = cluster.settings.get(JobTrackerSettings.MAX_JOBS);
    if (cluster.jobs.size() >= maxJobs) {
      throw new UserException(
          "The cluster already has %d unfinished jobs, which is its limit. Submit the job later, or raise %s."
              .formatted(maxJobs, JobTrackerSettings.MAX_JOBS.key()));
    }
    int maxTasks = cluster.settings.get(JobTrackerSettings.MAX_TASKS);
    long tasks = (long) spec.getMaps() + spec.getReduces();
    if (cluster.tasksOfUnfinishedJobs + tasks > maxTasks) {
      throw new UserException(
          "The job has %d tasks, other unfinished jobs have %d, and the limit for all is %d. Use larger splits or fewer reducers, or raise %s."
              .formatted(
                  tasks,
                  cluster.tasksOfUnfinishedJobs,
                  maxTasks,
                  JobTrackerSettings.MAX_TASKS.key()));
    }
    checkSize(cluster, spec, owner, "map", spec.getMap());
    if (spec.getReduces() > 0) {
      checkSize(cluster, spec, owner, "reduce", spec.getReduce());
    }
  }

  static void checkPriority(Priority priority) {
    if (priority == Priority.UNRECOGNIZED) {
      throw new UserException(
          "That is not a priority. Use VERY_LOW, LOW, NORMAL, HIGH or VERY_HIGH.");
    }
  }

  private static void checkSize(
      Cluster cluster, JobSpec spec, String owner, String kind, TaskSpec task) {
    if (task.getCores() < 1 || task.getMemoryMb() < 1 || task.getMaxAttempts() < 1) {
      throw new UserException(
          "A %1$s task needs at least 1 core, 1 MB and 1 attempt. Correct mapreduce.%1$s.cpu.vcores, mapreduce.%1$s.memory.mb or mapreduce.%1$s.maxattempts."
              .formatted(kind));
    }
    String queue = Job.queueOf(spec);
    checkLimit(
        kind, task, "queue " + queue, cluster.shares.queueRule(queue), JobTrackerSettings.QUEUES);
    checkLimit(
        kind, task, "user " + owner, cluster.shares.userRule(owner), JobTrackerSettings.USERS);
    if (cluster.capacity.countLargeEnough(task) > 0
        || cluster.workers.values().stream()
            .anyMatch(w -> w.isMember() && w.isLargeEnoughFor(task))) {
      return;
    }
    // A cluster without workers is still starting, and the job may wait for them.
    Worker largest =
        cluster.workers.values().stream()
            .filter(Worker::isMember)
            .max(
                Comparator.comparingInt(
                        (Worker w) -> Math.min(w.info().getCores(), task.getCores()))
                    .thenComparingInt(w -> w.info().getMemoryMb()))
            .orElse(null);
    if (largest != null) {
      throw new UserException(
          "No worker can hold a %1$s task of %2$s; the largest has %3$s. Lower mapreduce.%1$s.memory.mb or mapreduce.%1$s.cpu.vcores."
              .formatted(
                  kind,
                  Words.size(task.getCores(), task.getMemoryMb()),
                  Words.size(largest.info().getCores(), largest.info().getMemoryMb())));
    }
  }

  private static void checkLimit(
      String kind, TaskSpec task, String holder, ShareRule rule, Setting<?> setting) {
    if (rule.maxCores() > 0 && task.getCores() > rule.maxCores()) {
      throw new UserException(
          "A %1$s task asks for %2$d cores, but the %3$s is limited to %4$d. Lower mapreduce.%1$s.cpu.vcores, or change %5$s."
              .formatted(kind, task.getCores(), holder, rule.maxCores(), setting.key()));
    }
  }
}
