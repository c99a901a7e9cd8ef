package dev.drover.tasktracker.attempt;

import dev.drover.protocol.heartbeat.WorkerSession;
import dev.drover.protocol.message.AbortAttempt;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptReport;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.ChildStatus;
import dev.drover.protocol.message.CommitGranted;
import dev.drover.protocol.message.DumpStack;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.FromChild;
import dev.drover.protocol.message.LaunchTaskAction;
import dev.drover.protocol.message.MapOutputSource;
import dev.drover.protocol.message.MapOutputs;
import dev.drover.protocol.message.Phase;
import dev.drover.protocol.message.PhaseStart;
import dev.drover.protocol.message.RunTask;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.message.ToChild;
import dev.drover.protocol.naming.AttemptNames;
import dev.drover.protocol.settings.TaskTrackerSettings;
import dev.drover.tasktracker.localization.LocalizedJob;
import dev.drover.tasktracker.pool.Child;
import dev.drover.tasktracker.pool.ChildRequest;
import dev.drover.tasktracker.pool.ChildUser;
import dev.drover.tasktracker.pool.ProcessCensus;
import dev.drover.tasktracker.storage.Disk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One attempt, from its launch to its one final report. Success is reported at once. Any other end
 * is reported only when the child and its subprocesses are gone, so that the next attempt never
 * overlaps with this one. It belongs to the event loop.
 */
final class WorkerAttempt implements ChildUser {
  interface Listener {
    void progressed(AttemptStatus status);

    void ended(AttemptReport report);

    /** The map outputs that a new reducer must be told of. */
    Collection<MapOutputSource> knownMapOutputs();
  }

  private enum Stage {
    /** For the job's files, then for a child. It is silent, so the JobTracker's deadline runs. */
    WAITING,
    RUNNING,
    /** Has a verdict, and waits for its child to exit. */
    STOPPING,
    ENDED
  }

  private static final Duration ABORT_GRACE = Duration.ofSeconds(2);
  private static final long DUMP_WAIT_SECONDS = 3;

  private final LaunchTaskAction launch;
  private final Workshop workshop;
  private final Listener listener;
  private final long launchNanos = System.nanoTime();
  private final List<Path> scratchFolders = new ArrayList<>();
  private final List<CompletableFuture<Optional<String>>> dumpRequests = new ArrayList<>();
  private final Path mapOutput;

  private Stage stage = Stage.WAITING;
  private AttemptStatus status;
  private boolean commitGranted;
  private @Nullable LocalizedJob job;
  private @Nullable Watchdog watchdog;
  private @Nullable Child child;

  WorkerAttempt(LaunchTaskAction launch, Workshop workshop, Listener listener) {
    this.launch = launch;
    this.workshop = workshop;
    this.listener = listener;
    String name = AttemptNames.format(launch.getId());
    List<Disk> disks = workshop.scratch().inTurn();
    disks.forEach(disk -> scratchFolders.add(disk.resolve(Disk.Area.ATTEMPTS, name)));
    mapOutput = disks.get(0).resolve(Disk.Area.OUTPUTS, name);
    status =
        AttemptStatus.newBuilder()
            .setId(launch.getId())
            .addPhases(PhaseStart.newBuilder().setPhase(Phase.PHASE_LAUNCH))
            .build();
  }

  AttemptId id() {
    return launch.getId();
  }

  boolean lacksFiles() {
    return stage == Stage.WAITING && job == null;
  }

  /** The job's files are here. */
  void start(LocalizedJob localized, boolean jobIsFailing) {
    if (!lacksFiles()) {
      return;
    }
    job = localized;
    ChildRequest request =
        ChildRequest.forAttempt(localized.job(), id(), workshop.logs().folder(id()), jobIsFailing);
    watchdog =
        new Watchdog(
            id().getKind(),
            ChildRequest.taskSpec(localized.job().getJob().getSpec(), id().getKind())
                .getTimeoutMillis(),
            Math.max(request.profile().memoryMb(), request.profile().heapMb()),
            workshop.settings().get(TaskTrackerSettings.MEMORY_ALLOWANCE_MB));
    workshop.pool().acquire(request, this);
  }

  @Override
  public void assigned(Child assigned) {
    LocalizedJob localized = Objects.requireNonNull(job);
    stage = Stage.RUNNING;
    child = assigned;
    long siteLimit = (long) workshop.settings().get(TaskTrackerSettings.LOG_LIMIT_KB) << 10;
    long logLimit =
        localized.logLimitBytes() > 0 ? Math.min(siteLimit, localized.logLimitBytes()) : siteLimit;

    assigned.redirectOutput(
        (stream, data, length) -> workshop.logs().append(id(), stream, data, length, logLimit));
    RunTask.Builder run =
        RunTask.newBuilder()
            .setId(id())
            .setJob(localized.job())
            .setSplit(launch.getSplit())
            .setJobWasKilled(launch.getJobWasKilled())
            .setLogFolder(workshop.logs().folder(id()).toString())
            .setLogLimitBytes(logLimit)
            .setMapOutputFile(mapOutput.toString())
            .setElapsedMillis(elapsedMillis());
    scratchFolders.forEach(folder -> run.addScratchFolders(folder.toString()));
    assigned.send(ToChild.newBuilder().setRun(run).build());
    announce(listener.knownMapOutputs());
    listener.progressed(status);
  }

  /** Tells a running reducer where map outputs are. */
  void announce(Collection<MapOutputSource> sources) {
    if (id().getKind() == TaskKind.REDUCE && stage == Stage.RUNNING && !sources.isEmpty()) {
      send(ToChild.newBuilder().setMapOutputs(MapOutputs.newBuilder().addAllSources(sources)));
    }
  }

  void grantCommit() {
    if (stage == Stage.RUNNING) {
      commitGranted = true;
      send(ToChild.newBuilder().setCommitGranted(CommitGranted.getDefaultInstance()));
    }
  }

  void kill(String reason) {
    Failure killed = Failure.newBuilder().setCause(Failure.Cause.KILLED).setSummary(reason).build();
    if (decide(AttemptState.ATTEMPT_KILLED, killed)) {
      abort();
    }
  }

  /** Ends the attempt without letting its child do anything more. */
  void fail(Failure failure) {
    if (decide(AttemptState.ATTEMPT_FAILED, failure) || stage == Stage.STOPPING) {
      workshop.pool().discard(this);
    }
  }

  /** Completes with nothing if there is no child, or it does not answer in time. */
  CompletableFuture<Optional<String>> dumpStack() {
    if (child == null) {
      return CompletableFuture.completedFuture(Optional.empty());
    }
    CompletableFuture<Optional<String>> dump = new CompletableFuture<>();
    dumpRequests.removeIf(CompletableFuture::isDone);
    dumpRequests.add(dump);
    send(ToChild.newBuilder().setDumpStack(DumpStack.getDefaultInstance()));
    return dump.completeOnTimeout(Optional.empty(), DUMP_WAIT_SECONDS, TimeUnit.SECONDS);
  }

  void tick(Duration elapsed) {
    if (stage == Stage.RUNNING && watchdog != null && !awaitsGrant()) {
      Failure timeout = watchdog.judgeSilence(elapsed);
      if (timeout != null && decide(AttemptState.ATTEMPT_FAILED, timeout)) {
        abortAfterDump();
      }
    }
  }

  void checkMemory(Map<Path, ProcessCensus.Usage> usageByChild) {
    ProcessCensus.Usage usage = child == null ? null : usageByChild.get(child.folder());
    Failure excess = usage == null || watchdog == null ? null : watchdog.judgeMemory(usage);
    if (excess != null) {
      fail(excess);
    }
  }

  @Override
  public void received(FromChild message) {
    if (message.hasStatus()) {
      update(message.getStatus());
    } else if (message.hasStackDump()) {
      dumpRequests.forEach(dump -> dump.complete(Optional.of(message.getStackDump().getText())));
    }
  }

  @Override
  public void exited(Child.Exit exit) {
    if (stage != Stage.STOPPING) {
      setVerdict(
          AttemptState.ATTEMPT_FAILED,
          Failure.newBuilder()
              .setCause(causeOfExit())
              .setSummary(exitSummary(exit))
              .setStderrTail(exit.outputTail())
              .build());
    }
    endWithoutSuccess();
  }

  /** The JobTracker must know that a job commit never began, or it could not try it again. */
  private Failure.Cause causeOfExit() {
    return stage == Stage.WAITING && id().getKind() == TaskKind.JOB_COMMIT
        ? Failure.Cause.LOCALIZATION
        : Failure.Cause.CHILD_EXITED;
  }

  private String exitSummary(Child.Exit exit) {
    if (stage == Stage.RUNNING) {
      return "The task's JVM " + exit.description() + " before the task had finished.";
    }
    return ("The task's JVM "
            + exit.description()
            + " as it started. Check the job's JVM options. "
            + exit.outputTail().lines().findFirst().orElse(""))
        .strip();
  }

  private void update(ChildStatus update) {
    AttemptStatus latest = update.getStatus().toBuilder().setId(id()).build();
    boolean succeeded = latest.getState() == AttemptState.ATTEMPT_SUCCEEDED;
    boolean ended = WorkerSession.hasEnded(latest.getState());
    if (stage == Stage.STOPPING) {
      if (ended) {
        workshop.pool().discard(this);
      }
      // A commit that went through cannot be taken back, so it outranks the verdict.
      if (!succeeded || !commitGranted) {
        return;
      }
    }
    status = latest;
    if (succeeded) {
      succeed();
    } else if (ended) {
      stage = Stage.STOPPING;
      workshop.pool().discard(this);
    } else {
      if (update.getMadeProgress() && watchdog != null) {
        watchdog.noteProgress();
      }
      listener.progressed(status);
    }
  }

  private void succeed() {
    workshop.pool().release(this);
    boolean served =
        id().getKind() == TaskKind.MAP
            && workshop
                .outputs()
                .add(id().getJobId(), id().getTask(), id().getAttempt(), mapOutput);
    end(served);
    listener.ended(AttemptReport.newBuilder().setStatus(status).build());
  }

  private void endWithoutSuccess() {
    end(false);
    PostMortem postMortem = new PostMortem(status, scratchFolders, job, workshop);
    workshop.loop().inBackground(postMortem::report, listener::ended);
  }

  private void end(boolean keepMapOutput) {
    stage = Stage.ENDED;
    child = null;
    status = status.toBuilder().setElapsedMillis(elapsedMillis()).build();
    scratchFolders.forEach(workshop.scratch()::deleteLater);
    if (!keepMapOutput) {
      workshop.scratch().deleteLater(mapOutput);
    }
  }

  /** Gives the verdict unless there is one. True if there is now a child to stop. */
  private boolean decide(AttemptState state, Failure failure) {
    if (stage == Stage.STOPPING || stage == Stage.ENDED) {
      return false;
    }
    setVerdict(state, failure);
    if (stage == Stage.WAITING) {
      workshop.pool().cancel(this);
      endWithoutSuccess();
      return false;
    }
    stage = Stage.STOPPING;
    return true;
  }

  private void setVerdict(AttemptState state, Failure failure) {
    status = status.toBuilder().setState(state).setFailure(failure).build();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The dump always completes normally.
  private void abortAfterDump() {
    dumpStack()
        .thenAcceptAsync(
            dump -> {
              if (stage == Stage.STOPPING) {
                String detail = dump.orElse("The JVM did not answer a request for a stack dump.");
                setVerdict(
                    status.getState(), status.getFailure().toBuilder().setDetail(detail).build());
                abort();
              }
            },
            workshop.loop());
  }

  private void abort() {
    send(ToChild.newBuilder().setAbort(AbortAttempt.getDefaultInstance()));
    workshop.loop().after(ABORT_GRACE, () -> workshop.pool().discard(this));
  }

  /** The wait is the JobTracker's doing, and may last as long as its restart. */
  private boolean awaitsGrant() {
    return status.getState() == AttemptState.ATTEMPT_COMMIT_PENDING && !commitGranted;
  }

  private void send(ToChild.Builder message) {
    if (child != null) {
      child.send(message.build());
    }
  }

  private long elapsedMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - launchNanos);
  }
}
