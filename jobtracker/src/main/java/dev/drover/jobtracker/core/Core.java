package dev.drover.jobtracker.core;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.Action;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.HeartbeatRequest;
import dev.drover.protocol.message.HeartbeatResponse;
import dev.drover.protocol.message.Inquiry;
import dev.drover.protocol.message.JobDescriptor;
import dev.drover.protocol.message.JobRecord;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.Priority;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.message.WorkerInfo;
import dev.drover.protocol.message.WorkerRecord;
import dev.drover.protocol.naming.AttemptNames;
import dev.drover.protocol.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The JobTracker without its threads, sockets and disk. Its owner calls {@link #tick}, then any
 * number of events, then {@link #settle}, and so on for ever.
 *
 * <p>A {@link UserException} is a refusal and has changed nothing. After any other exception the
 * core must not be used again.
 */
public final class Core {
  private static final long SWEEP_MILLIS = 500;

  /** Counts since this JobTracker started. */
  public record Activity(long launches, long failedAttempts, long lostWorkers) {}

  private final Cluster cluster;
  private final Ledger ledger;
  private final Attempts attempts;
  private final Reputations reputations;
  private final FetchFailures fetchFailures;
  private final Roster roster;
  private final Heartbeats heartbeats;
  private final Jobs jobs;
  private final Scheduler scheduler;
  private final Watchdog watchdog;
  private final Speculation speculation;
  private final Preemption preemption;
  private long sweptAt;

  /**
   * Makes an empty core, into which the journal's contents are then recovered.
   *
   * @param epoch greater than that of any earlier JobTracker on this journal
   * @param onFinish told of each job's end, on any thread, once that is durable
   */
  public Core(
      Settings settings,
      Journal journal,
      long epoch,
      long lastJobNumber,
      long wallMillis,
      BiConsumer<JobSpec, JobReport> onFinish) {
    cluster = new Cluster(settings, journal, wallMillis);
    cluster.lastJobNumber = lastJobNumber;
    ledger = new Ledger(cluster);
    attempts = new Attempts(cluster, ledger);
    reputations = new Reputations(cluster);
    Outcomes outcomes = new Outcomes(cluster, ledger, attempts, reputations);
    fetchFailures = new FetchFailures(cluster, attempts, outcomes);
    roster = new Roster(cluster, attempts, outcomes, reputations);
    heartbeats = new Heartbeats(cluster, epoch, roster, outcomes, fetchFailures);
    jobs = new Jobs(cluster, ledger, attempts, onFinish);
    scheduler = new Scheduler(cluster, attempts);
    watchdog = new Watchdog(cluster, attempts);
    speculation = new Speculation(cluster);
    preemption = new Preemption(cluster, attempts);
  }

  /** Workers are recovered before jobs. */
  public void recoverWorker(WorkerRecord record) {
    cluster.worker(record.getWorkerId()).setRecord(record);
  }

  /** Returns what takes one unfinished job's records, in order. */
  public Consumer<JobRecord> recoverJob(long number, Function<JobSpec, Splits> splits) {
    return new Consumer<>() {
      private Optional<Job> job = Optional.empty();

      @Override
      public void accept(JobRecord record) {
        if (record.hasAccepted()) {
          JobRecord.Accepted accepted = record.getAccepted();
          job =
              Optional.of(
                  ledger.accept(number, accepted, splits.apply(accepted.getJob().getSpec())));
        } else {
          ledger.apply(job.orElseThrow(), record);
        }
      }
    };
  }

  /** After recovery: gives up workers of another version, as only newcomers state theirs. */
  public void requireWorkerVersion(String version) {
    for (Worker worker : cluster.workers.values()) {
      if (worker.isMember() && !worker.info().getVersion().equals(version)) {
        roster.lose(worker, "ran Drover " + worker.info().getVersion() + ", not " + version);
      }
    }
  }

  /** Tells the time. Deadlines are as exact as this is frequent. */
  public void tick(long wallMillis) {
    cluster.time.advanceTo(wallMillis);
    heartbeats.releaseOverdueHolds();
    if (cluster.time.since(sweptAt) >= SWEEP_MILLIS) {
      sweptAt = cluster.time.now();
      heartbeats.sweep();
      reputations.sweep();
      cluster.jobs.values().forEach(fetchFailures::sweep);
      cluster.jobs.values().forEach(watchdog::sweep);
      cluster.jobs.values().forEach(speculation::sweep);
      preemption.sweep();
      cluster.changedJobs.addAll(cluster.jobs.values());
    }
  }

  /** Draws the consequences of the events since the last call, and lets their replies go. */
  public void settle() {
    boolean jobsChanged = !cluster.changedJobs.isEmpty();
    List.copyOf(cluster.changedJobs).forEach(jobs::advance);
    scheduler.fill(jobsChanged);
    cluster.changedJobs.clear();
    heartbeats.answer();
    cluster.journal.seal();
  }

  /** The call is answered at most once, on any thread. */
  public void heartbeat(HeartbeatRequest request, Consumer<HeartbeatResponse> call) {
    heartbeats.receive(request, call);
  }

  public void hungUp(String workerId, Consumer<HeartbeatResponse> call) {
    heartbeats.hungUp(workerId, call);
  }

  /** The caller has made sure that no job, finished or not, has this id. */
  public JobReport submit(JobDescriptor descriptor, Splits splits) {
    Admission.check(cluster, descriptor.getSpec(), descriptor.getOwner());
    JobRecord.Accepted accepted =
        JobRecord.Accepted.newBuilder().setJob(descriptor).setTime(cluster.time.wall()).build();
    long number = ++cluster.lastJobNumber;
    cluster.journal.append(number, JobRecord.newBuilder().setAccepted(accepted).build());
    Job job = ledger.accept(number, accepted, splits);
    // It has had no chance of a place yet, so there is no reason to give for its waiting.
    return JobReport.newBuilder()
        .setSummary(JobReports.summary(job))
        .setOutputPath(job.spec.getOutputPath())
        .build();
  }

  /** Refuses a job as {@link #submit} would, before its files are read. */
  public void checkAdmission(JobSpec spec, String owner) {
    Admission.check(cluster, spec, owner);
  }

  public void killJob(String jobId, String user) {
    jobs.kill(unfinished(jobId), user);
  }

  public void killAttempt(AttemptId id, boolean countAsFailure, String user) {
    Attempt attempt =
        running(id)
            .filter(found -> found.stage.isMapOrReduce())
            .orElseThrow(
                () ->
                    new UserException(
                        AttemptNames.format(id) + " is not a running map or reduce attempt."));
    String summary = (countAsFailure ? "Failed by " : "Killed by ") + user + ".";
    attempts.stop(attempt, Attempts.failure(Failure.Cause.KILLED, summary), countAsFailure);
  }

  public void setPriority(String jobId, Priority priority) {
    Admission.checkPriority(priority);
    ledger.record(unfinished(jobId), JobRecord.newBuilder().setPriorityChanged(priority));
  }

  /** Drains the workers on a host, or the worker with this id. */
  public void drain(String host) {
    roster.drain(host);
  }

  /** Returns false if the worker cannot be asked now. */
  public boolean inquire(String workerId, Inquiry inquiry) {
    Worker worker = cluster.workers.get(workerId);
    if (worker == null || !worker.isMember() || worker.silent || !worker.mailbox.isOpen()) {
      return false;
    }
    worker.mailbox.post(Action.newBuilder().setInquiry(inquiry).build());
    return true;
  }

  public Optional<WorkerInfo> worker(String workerId) {
    return Optional.ofNullable(cluster.workers.get(workerId)).map(Worker::info);
  }

  /** Empty unless the job is unfinished. */
  public Optional<JobReport> job(String jobId, boolean withCounters) {
    return Optional.ofNullable(cluster.jobs.get(jobId))
        .map(job -> JobReports.running(job, cluster.capacity, withCounters));
  }

  /** Oldest first. */
  public List<JobSummary> unfinishedJobs() {
    return cluster.jobs.values().stream().map(job -> JobReports.summary(job).build()).toList();
  }

  public List<JobSpec> unfinishedSpecs() {
    return cluster.jobs.values().stream().map(job -> job.spec).toList();
  }

  public List<AttemptDetail> runningAttempts(String jobId, boolean withCounters) {
    Job job = cluster.jobs.get(jobId);
    return job == null
        ? List.of()
        : job.attempts().stream().map(attempt -> JobReports.detail(attempt, withCounters)).toList();
  }

  /** With counters. */
  public Optional<AttemptDetail> runningAttempt(AttemptId id) {
    return running(id).map(attempt -> JobReports.detail(attempt, true));
  }

  public ClusterReport cluster() {
    return ClusterReports.of(cluster).build();
  }

  public Activity activity() {
    return new Activity(cluster.launches, cluster.failedAttempts, cluster.lostWorkers);
  }

  /** Whether nothing is left of any job. Each new collection of such state belongs in here. */
  public boolean isEmpty() {
    return cluster.jobs.isEmpty()
        && cluster.changedJobs.isEmpty()
        && cluster.tasksOfUnfinishedJobs == 0
        && cluster.jobsByLeastMemoryMb.isEmpty()
        && cluster.shares.isEmpty()
        && cluster.workers.values().stream()
            .allMatch(
                worker ->
                    worker.attempts.isEmpty()
                        && worker.presences.isEmpty()
                        && worker.usedCores == 0
                        && worker.usedMemoryMb == 0);
  }

  private Job unfinished(String jobId) {
    Job job = cluster.jobs.get(jobId);
    if (job == null) {
      throw new UserException(jobId + " has already ended.");
    }
    return job;
  }

  private Optional<Attempt> running(AttemptId id) {
    Job job = cluster.jobs.get(id.getJobId());
    Task task =
        job == null || id.getKind() == TaskKind.UNRECOGNIZED
            ? null
            : job.stage(id.getKind()).find(id.getTask());
    return task == null
        ? Optional.empty()
        : task.running.stream().filter(attempt -> attempt.id.equals(id)).findFirst();
  }
}
