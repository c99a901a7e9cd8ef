package dev.drover.jobtracker.simulation;

import dev.drover.jobtracker.core.Journal;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.JobRecord;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.LogChunk;
import dev.drover.protocol.message.WorkerRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;

/** A journal that takes time to sync, and in a crash keeps any prefix of what it had not synced. */
final class SimulatedDisk implements Journal {
  private static final class Group {
    final List<Runnable> changes = new ArrayList<>();
    final List<Runnable> replies = new ArrayList<>();
  }

  final Map<String, WorkerRecord> workers = new LinkedHashMap<>();
  final Map<Long, List<JobRecord>> unfinished = new TreeMap<>();
  final Map<String, JobReport> finished = new HashMap<>();
  long lastJobNumber;
  long epoch;
  int slowestSyncMillis = 2;

  private final Timeline timeline;
  private final Invariants invariants;
  private final Queue<Group> unsynced = new ArrayDeque<>();
  private Group open = new Group();
  private boolean syncing;

  SimulatedDisk(Timeline timeline, Invariants invariants) {
    this.timeline = timeline;
    this.invariants = invariants;
  }

  @Override
  public void append(long job, JobRecord record) {
    open.changes.add(
        () -> {
          lastJobNumber = Math.max(lastJobNumber, job);
          unfinished.computeIfAbsent(job, absent -> new ArrayList<>()).add(record);
          invariants.recorded(record);
        });
  }

  @Override
  public void keepLogTails(long job, AttemptId attempt, List<LogChunk> tails) {}

  @Override
  public void finish(long job, JobReport report) {
    open.changes.add(
        () -> {
          unfinished.remove(job);
          finished.put(report.getSummary().getJobId(), report);
          invariants.finished(report);
        });
  }

  @Override
  public void saveWorker(WorkerRecord worker) {
    open.changes.add(() -> workers.put(worker.getWorkerId(), worker));
  }

  @Override
  public void forgetWorker(String workerId) {
    open.changes.add(() -> workers.remove(workerId));
  }

  @Override
  public void whenDurable(Runnable reply) {
    open.replies.add(reply);
  }

  @Override
  public void seal() {
    if (open.changes.isEmpty() && open.replies.isEmpty()) {
      return;
    }
    unsynced.add(open);
    open = new Group();
    if (!syncing) {
      syncing = true;
      timeline.after(timeline.between(1, slowestSyncMillis), this::sync);
    }
  }

  boolean isSynced() {
    return unsynced.isEmpty();
  }

  void crash() {
    for (int kept = timeline.between(0, unsynced.size()); kept > 0; kept--) {
      unsynced.remove().changes.forEach(Runnable::run);
    }
    unsynced.clear();
  }

  private void sync() {
    syncing = false;
    List<Group> groups = List.copyOf(unsynced);
    unsynced.clear();
    groups.forEach(group -> group.changes.forEach(Runnable::run));
    groups.forEach(group -> group.replies.forEach(Runnable::run));
  }
}
