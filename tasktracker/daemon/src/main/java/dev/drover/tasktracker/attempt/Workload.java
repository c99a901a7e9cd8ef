package dev.drover.tasktracker.attempt;

import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptReport;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.JobDescriptor;
import dev.drover.protocol.message.LaunchTaskAction;
import dev.drover.protocol.message.LocalJob;
import dev.drover.protocol.message.MapOutputLocation;
import dev.drover.protocol.message.MapOutputSource;
import dev.drover.protocol.message.MapOutputsAction;
import dev.drover.protocol.naming.AttemptNames;
import dev.drover.tasktracker.localization.Localizer;
import dev.drover.tasktracker.pool.ProcessCensus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The jobs and attempts that the JobTracker has given this worker. It belongs to the event loop.
 */
public final class Workload {
  private static final Logger LOG = LoggerFactory.getLogger(Workload.class);

  private final Workshop workshop;
  private final Localizer localizer;
  private final LocalJob workerFacts;
  private final UnaryOperator<String> dialAddress;
  private final Consumer<AttemptReport> reports;
  private final Map<String, WorkerJob> jobs = new ConcurrentHashMap<>();
  private final Map<AttemptId, WorkerAttempt> attempts = new ConcurrentHashMap<>();

  /**
   * Starts with nothing to do.
   *
   * @param workerFacts the fields of a {@link LocalJob} that are the same for every job
   * @param dialAddress gives the address at which to reach a worker, from the one it advertises
   */
  public Workload(
      Workshop workshop,
      Localizer localizer,
      LocalJob workerFacts,
      UnaryOperator<String> dialAddress,
      Consumer<AttemptReport> reports) {
    this.workshop = workshop;
    this.localizer = localizer;
    this.workerFacts = workerFacts;
    this.dialAddress = dialAddress;
    this.reports = reports;
  }

  /** For any thread. */
  public Set<String> jobIds() {
    return Set.copyOf(jobs.keySet());
  }

  /** For any thread. */
  public int attemptCount() {
    return attempts.size();
  }

  public boolean isRunning(AttemptId id) {
    return attempts.containsKey(id);
  }

  public void startJob(JobDescriptor job) {
    jobs.computeIfAbsent(
        job.getSpec().getJobId(), id -> new WorkerJob(job, workerFacts, workshop, localizer));
  }

  public void launch(LaunchTaskAction launch) {
    WorkerJob job = jobs.get(launch.getId().getJobId());
    if (job == null) {
      AttemptStatus.Builder status =
          AttemptStatus.newBuilder().setId(launch.getId()).setState(AttemptState.ATTEMPT_KILLED);
      status.getFailureBuilder().setCause(Failure.Cause.KILLED).setSummary("Its job has ended.");
      reports.accept(AttemptReport.newBuilder().setStatus(status).build());
      return;
    }
    Tracking tracking = new Tracking(job, launch);
    attempts.put(launch.getId(), tracking.attempt);
    job.add(tracking.attempt);
  }

  public void kill(AttemptId id, String reason) {
    attempt(id).ifPresent(attempt -> attempt.kill(reason));
  }

  public void grantCommit(AttemptId id) {
    attempt(id).ifPresent(WorkerAttempt::grantCommit);
  }

  public void announce(MapOutputsAction action) {
    WorkerJob job = jobs.get(action.getJobId());
    if (job != null && action.getStartOver()) {
      job.forgetMapOutputs();
    } else if (job != null) {
      job.announce(
          job.locations.read(action).stream()
              .map(location -> source(action.getJobId(), location))
              .toList());
    }
  }

  public void endJob(String jobId) {
    WorkerJob job = jobs.remove(jobId);
    if (job != null) {
      job.end(attempt -> attempt.kill("Its job has ended."));
    }
  }

  /** Others have taken over this worker's tasks, so its attempts must touch nothing more. */
  public void dropEverything() {
    Failure fenced = Failure.newBuilder().setCause(Failure.Cause.WORKER_LOST).build();
    attempts.clear();
    jobs.values().forEach(job -> job.end(attempt -> attempt.fail(fenced)));
    jobs.clear();
  }

  public CompletableFuture<Optional<String>> dumpStack(AttemptId id) {
    return attempt(id)
        .map(WorkerAttempt::dumpStack)
        .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty()));
  }

  public void tick(Duration elapsed) {
    List.copyOf(attempts.values()).forEach(attempt -> attempt.tick(elapsed));
  }

  public void checkMemory(Map<Path, ProcessCensus.Usage> usageByChild) {
    List.copyOf(attempts.values()).forEach(attempt -> attempt.checkMemory(usageByChild));
  }

  private Optional<WorkerAttempt> attempt(AttemptId id) {
    return Optional.ofNullable(attempts.get(id));
  }

  private MapOutputSource source(String jobId, MapOutputLocation location) {
    MapOutputSource.Builder source =
        MapOutputSource.newBuilder()
            .setLocation(location.toBuilder().setHost(dialAddress.apply(location.getHost())));
    Path file = workshop.outputs().find(jobId, location.getMap(), location.getAttempt());
    if (file != null && location.getWorkerId().equals(workerFacts.getWorkerId())) {
      source.setLocalFile(file.toString());
    }
    return source.build();
  }

  /** Passes on an attempt's news, unless the attempt has been dropped. */
  private final class Tracking implements WorkerAttempt.Listener {
    final WorkerJob job;
    final WorkerAttempt attempt;

    Tracking(WorkerJob job, LaunchTaskAction launch) {
      this.job = job;
      this.attempt = new WorkerAttempt(launch, workshop, this);
    }

    @Override
    public void progressed(AttemptStatus status) {
      if (attempts.get(attempt.id()) == attempt) {
        reports.accept(AttemptReport.newBuilder().setStatus(status).build());
      }
    }

    @Override
    public void ended(AttemptReport report) {
      AttemptStatus end = report.getStatus();
      if (attempts.remove(attempt.id(), attempt)) {
        reports.accept(report);
        if (end.getState() == AttemptState.ATTEMPT_FAILED) {
          LOG.warn(
              "{} failed: {}", AttemptNames.format(attempt.id()), end.getFailure().getSummary());
        }
      }
      job.remove(attempt, end);
    }

    @Override
    public Collection<MapOutputSource> knownMapOutputs() {
      return job.mapOutputs();
    }
  }
}
