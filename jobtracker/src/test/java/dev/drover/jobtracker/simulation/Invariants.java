package dev.drover.jobtracker.simulation;

import dev.drover.jobtracker.core.Core;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.JobRecord;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.message.TaskSpec;
import dev.drover.protocol.message.WorkerRecord;
import dev.drover.protocol.message.WorkerReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What must hold whatever goes wrong. It sees what the workers really do and what reaches the disk,
 * and shares no logic with the core.
 */
final class Invariants {
  final List<JobRecord> records = new ArrayList<>();
  final Map<AttemptId, SimulatedAttempt> launches = new LinkedHashMap<>();
  final Map<String, JobReport> announcements = new HashMap<>();

  private final World world;
  private final Set<String> onDisk = new HashSet<>();
  private final Set<String> acknowledged = new HashSet<>();

  /** As the journal has them. Tasks are keyed by their attempt 0. */
  private final Map<AttemptId, String> placed = new HashMap<>();

  private final Map<AttemptId, AttemptId> winners = new HashMap<>();
  private final Set<AttemptId> finishedTasks = new HashSet<>();
  private final Map<AttemptId, List<SimulatedAttempt>> commits = new HashMap<>();

  private long checkedUpTo;

  Invariants(World world) {
    this.world = world;
  }

  static void require(boolean condition, String violation) {
    if (!condition) {
      throw new AssertionError(violation);
    }
  }

  boolean isOnDisk(JobPlan plan) {
    return onDisk.contains(plan.id);
  }

  boolean isAcknowledged(JobPlan plan) {
    return acknowledged.contains(plan.id);
  }

  void acknowledged(JobPlan plan) {
    acknowledged.add(plan.id);
  }

  void recorded(JobRecord record) {
    records.add(record);
    switch (record.getChangeCase()) {
      case ACCEPTED ->
          require(
              onDisk.add(record.getAccepted().getJob().getSpec().getJobId()),
              "a job was accepted twice");
      case LAUNCHED -> {
        AttemptId id = record.getLaunched().getId();
        require(!finishedTasks.contains(taskOf(id)), "a finished task was run again");
        placed.put(id, record.getLaunched().getWorkerId());
      }
      case ENDED -> ended(record.getEnded().getDetail());
      case OUTPUT_LOST -> finishedTasks.remove(taskOf(record.getOutputLost().getId()));
      default -> {}
    }
  }

  void launched(SimulatedAttempt attempt) {
    require(launches.put(attempt.id, attempt) == null, "one attempt was launched twice");
    int cores = 0;
    int memory = 0;
    for (SimulatedAttempt each : attempt.worker.running.values()) {
      cores += each.plan.sizeOf(each.id.getKind()).getCores();
      memory += each.plan.sizeOf(each.id.getKind()).getMemoryMb();
    }
    require(
        cores <= attempt.worker.info.getCores() && memory <= attempt.worker.info.getMemoryMb(),
        "a worker's capacity was exceeded");
    if (attempt.id.getKind() == TaskKind.JOB_COMMIT) {
      committing(attempt);
    } else if (attempt.id.getKind() != TaskKind.JOB_SETUP
        && attempt.id.getKind() != TaskKind.JOB_ABORT) {
      require(
          winners.containsKey(attempt.plan.attempt(TaskKind.JOB_SETUP, 0, 0)),
          "a task ran before job set-up");
    }
  }

  /** Another may commit only if that can be repeated, and the first has stopped or been fenced. */
  void committing(SimulatedAttempt attempt) {
    boolean repeatable =
        attempt.id.getKind() == TaskKind.JOB_COMMIT
            ? attempt.plan.jobCommitRepeatable
            : attempt.plan.taskCommitRepeatable;
    List<SimulatedAttempt> earlier =
        commits.computeIfAbsent(taskOf(attempt.id), task -> new ArrayList<>());
    for (SimulatedAttempt other : earlier) {
      require(repeatable, "a commit that cannot be repeated was repeated");
      require(
          !other.isRunning() || isFenced(other) || isFenced(attempt),
          "two attempts of a task commit at once");
    }
    earlier.add(attempt);
  }

  void finished(JobReport report) {
    JobPlan plan = world.plan(report.getSummary().getJobId());
    if (report.getSummary().getState() != JobState.JOB_SUCCEEDED) {
      require(!report.getDiagnostics().isEmpty(), "a job failed without saying why");
      return;
    }
    require(
        winners.containsKey(plan.attempt(TaskKind.JOB_COMMIT, 0, 0)),
        "a job succeeded uncommitted");
    List<SimulatedAttempt> maps = winnersOf(plan, TaskKind.MAP, plan.spec.getMaps());
    for (SimulatedAttempt map : maps) {
      require(map.committed || !plan.mapsCommit, "a map's own output was not committed");
    }
    for (SimulatedAttempt reducer : winnersOf(plan, TaskKind.REDUCE, plan.spec.getReduces())) {
      require(reducer.committed, "a reducer's output was not committed");
      require(
          reducer.fetched.size() >= report.getSummary().getMaps().getSucceeded(),
          "a reducer missed a map");
      reducer.fetched.forEach(
          (map, attempt) ->
              require(
                  plan.deterministic
                      || winners.get(plan.attempt(TaskKind.MAP, map, 0)).getAttempt() == attempt,
                  "the records of different attempts of a map were mixed"));
    }
  }

  void announced(JobReport report) {
    require(announcements.put(report.getSummary().getJobId(), report) == null, "a job ended twice");
  }

  /** Compares the core with the disk after each of its events, once the disk has caught up. */
  void check() {
    SimulatedDisk disk = world.tracker.disk;
    if (!world.tracker.isUp() || !disk.isSynced() || checkedUpTo == world.tracker.events) {
      return;
    }
    checkedUpTo = world.tracker.events;
    Core core = world.tracker.core();
    Set<String> known = new HashSet<>(disk.finished.keySet());
    List<JobSummary> unfinished = core.unfinishedJobs();
    unfinished.forEach(job -> require(known.add(job.getJobId()), "a finished job came back"));
    require(known.containsAll(acknowledged), "an accepted job was lost");
    require(!unfinished.isEmpty() || core.isEmpty(), "state outlived its job");
    for (WorkerReport worker : core.cluster().getWorkersList()) {
      checkUse(worker);
    }
  }

  private void checkUse(WorkerReport worker) {
    int cores = 0;
    int memory = 0;
    for (var attempt : placed.entrySet()) {
      if (attempt.getValue().equals(worker.getWorkerId())) {
        TaskSpec size = world.plan(attempt.getKey().getJobId()).sizeOf(attempt.getKey().getKind());
        cores += size.getCores();
        memory += size.getMemoryMb();
      }
    }
    require(
        worker.getUsedCores() == cores && worker.getUsedMemoryMb() == memory, "capacity leaked");
    require(
        cores <= worker.getInfo().getCores() && memory <= worker.getInfo().getMemoryMb(),
        "a worker was overbooked");
  }

  private void ended(AttemptDetail detail) {
    AttemptId id = detail.getStatus().getId();
    require(placed.remove(id) != null, "an attempt ended twice");
    if (detail.getStatus().getState() == AttemptState.ATTEMPT_SUCCEEDED) {
      require(finishedTasks.add(taskOf(id)), "a task had two winners");
      winners.put(taskOf(id), id);
    }
  }

  private List<SimulatedAttempt> winnersOf(JobPlan plan, TaskKind kind, int tasks) {
    List<SimulatedAttempt> found = new ArrayList<>();
    for (int task = 0; task < tasks; task++) {
      AttemptId winner = winners.get(plan.attempt(kind, task, 0));
      if (winner != null) {
        found.add(launches.get(winner));
      }
    }
    require(
        (tasks - found.size()) * 100 <= plan.sizeOf(kind).getMaxFailurePercent() * tasks,
        "a job succeeded with too many tasks undone");
    return found;
  }

  private boolean isFenced(SimulatedAttempt attempt) {
    WorkerRecord known = world.tracker.disk.workers.get(attempt.worker.id);
    return known == null
        || known.getIncarnation() != attempt.incarnation
        || known.getMembership() == WorkerRecord.Membership.LOST;
  }

  private static AttemptId taskOf(AttemptId attempt) {
    return attempt.toBuilder().clearAttempt().build();
  }
}
