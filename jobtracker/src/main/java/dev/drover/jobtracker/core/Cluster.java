package dev.drover.jobtracker.core;

import dev.drover.jobtracker.sharing.Shares;
import dev.drover.protocol.settings.Settings;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** The state that the parts of the core share. */
final class Cluster {
  final Settings settings;
  final Journal journal;
  final Time time;
  final Shares<Job> shares;
  final Capacity capacity = new Capacity();
  final Map<String, Worker> workers = new LinkedHashMap<>();

  /** Unfinished jobs, in order of submission. */
  final Map<String, Job> jobs = new LinkedHashMap<>();

  /** How many of them have each amount as the memory of their smallest task. */
  final NavigableMap<Integer, Integer> jobsByLeastMemoryMb = new TreeMap<>();

  /** Jobs that have changed since the core last settled. */
  final Set<Job> changedJobs = new LinkedHashSet<>();

  /** Workers with a new action or an unanswered heartbeat since then. */
  final Set<Worker> awaitingReply = new LinkedHashSet<>();

  long lastJobNumber;
  long tasksOfUnfinishedJobs;

  /** Since this JobTracker started. */
  long launches;

  long failedAttempts;
  long lostWorkers;

  private int workerOrdinals;

  Cluster(Settings settings, Journal journal, long wallMillis) {
    this.settings = settings;
    this.journal = journal;
    this.time = new Time(wallMillis);
    this.shares = new Shares<>(settings);
  }

  /** A worker that was not known before starts out as lost. */
  Worker worker(String id) {
    return workers.computeIfAbsent(id, absent -> new Worker(id, workerOrdinals++, awaitingReply));
  }
}
