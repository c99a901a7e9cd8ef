package dev.drover.tasktracker.attempt;

import static dev.drover.protocol.message.AttemptState.ATTEMPT_COMMIT_PENDING;
import static dev.drover.protocol.message.AttemptState.ATTEMPT_FAILED;
import static dev.drover.protocol.message.AttemptState.ATTEMPT_KILLED;
import static dev.drover.protocol.message.AttemptState.ATTEMPT_RUNNING;
import static dev.drover.protocol.message.AttemptState.ATTEMPT_SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import dev.drover.protocol.heartbeat.WorkerSession;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.FromChild;
import dev.drover.protocol.message.JobDescriptor;
import dev.drover.protocol.message.LaunchTaskAction;
import dev.drover.protocol.message.LocalJob;
import dev.drover.protocol.message.MapOutputLocation;
import dev.drover.protocol.message.MapOutputsAction;
import dev.drover.protocol.message.StackDump;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.message.TaskSpec;
import dev.drover.protocol.message.ToChild;
import dev.drover.protocol.settings.Settings;
import dev.drover.tasktracker.concurrent.EventLoop;
import dev.drover.tasktracker.localization.HadoopPackages;
import dev.drover.tasktracker.localization.Localizer;
import dev.drover.tasktracker.localization.ResourceCache;
import dev.drover.tasktracker.logs.AttemptLogs;
import dev.drover.tasktracker.pool.ChildPool;
import dev.drover.tasktracker.pool.FakeChild;
import dev.drover.tasktracker.pool.ProcessCensus;
import dev.drover.tasktracker.shuffle.MapOutputFiles;
import dev.drover.tasktracker.storage.Folders;
import dev.drover.tasktracker.storage.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class WorkloadTest {
  private static final String JOB = "job_1_0001";
  private static final AttemptId MAP = AttemptId.newBuilder().setJobId(JOB).build();
  private static final Duration HOUR = Duration.ofHours(1);

  @TempDir Path root;
  private final EventLoop loop = new EventLoop();
  private final List<FakeChild> children = new CopyOnWriteArrayList<>();
  private final BlockingQueue<AttemptStatus> ended = new LinkedBlockingQueue<>();
  private final MapOutputFiles outputs = new MapOutputFiles();
  private final Semaphore downloads = new Semaphore(1);
  private volatile boolean downloadFails;
  private Scratch scratch;
  private Workload workload;

  @BeforeEach
  void startJob() {
    scratch = new Scratch(List.of(root.resolve("scratch")), "run", 0);
    ChildPool pool =
        new ChildPool(
            FakeChild.addingTo(children), new ChildPool.Limits(0, 9, 9999, HOUR), loop::after);
    Localizer localizer =
        new Localizer(
            scratch,
            new ResourceCache(scratch, 1),
            new HadoopPackages(root),
            (blob, destination) -> {
              if (downloadFails) {
                throw new IOException("no such blob");
              }
              downloads.acquire();
              Files.createFile(destination);
            },
            download -> {});
    workload =
        new Workload(
            new Workshop(
                new Settings(Map.of()), loop, pool, scratch, new AttemptLogs(root), outputs),
            localizer,
            LocalJob.newBuilder().setWorkerId("here").build(),
            address -> address,
            report -> {
              if (WorkerSession.hasEnded(report.getStatus().getState())) {
                ended.add(report.getStatus());
              }
            });
    TaskSpec task = TaskSpec.newBuilder().setMemoryMb(1000).setTimeoutMillis(600_000).build();
    JobDescriptor.Builder job = JobDescriptor.newBuilder();
    job.getSpecBuilder().setJobId(JOB).setMap(task).setReduce(task);
    on(() -> workload.startJob(job.build()));
  }

  @AfterEach
  void stop() {
    loop.close();
    scratch.close();
  }

  @Test
  void mapOutputIsServedFromSuccessUntilTheJobEndsAndThenNothingIsLeft() throws Exception {
    FakeChild child = run(MAP);
    Path output = Files.createFile(Path.of(child.received.get(0).getRun().getMapOutputFile()));
    assertThat(outputs.find(JOB, 0, 0)).isNull();
    say(child, ATTEMPT_SUCCEEDED);
    assertThat(ended.take().getState()).isEqualTo(ATTEMPT_SUCCEEDED);
    assertThat(outputs.find(JOB, 0, 0)).isEqualTo(output);

    on(() -> workload.endJob(JOB));
    await().ignoreExceptions().until(() -> Folders.regularFiles(root).isEmpty());
    assertThat(child.received).anyMatch(ToChild::hasForgetJob);
    assertThat(child.killed).isFalse();
  }

  @Test
  void aKillIsReportedOnlyWhenTheChildHasGone() throws Exception {
    FakeChild child = run(MAP);
    on(() -> workload.kill(MAP, "preempted"));
    assertThat(child.received).anyMatch(ToChild::hasAbort);
    await().until(() -> child.killed);
    assertThat(ended).isEmpty();
    on(child::exit);
    assertThat(ended.take().getFailure().getSummary()).isEqualTo("preempted");
  }

  @Test
  void aKillOutranksSuccess() throws Exception {
    FakeChild child = run(MAP);
    on(() -> workload.kill(MAP, "preempted"));
    say(child, ATTEMPT_SUCCEEDED);
    on(child::exit);
    assertThat(ended.take().getState()).isEqualTo(ATTEMPT_KILLED);
  }

  @Test
  void butNotACommitThatWentThrough() throws Exception {
    FakeChild child = run(MAP);
    on(() -> workload.grantCommit(MAP));
    on(() -> workload.kill(MAP, "preempted"));
    say(child, ATTEMPT_SUCCEEDED);
    assertThat(ended.take().getState()).isEqualTo(ATTEMPT_SUCCEEDED);
    assertThat(child.killed).isTrue();
  }

  @Test
  void silenceFailsWithTheStackDumpButWaitingForAGrantDoesNot() throws Exception {
    FakeChild child = run(MAP);
    say(child, ATTEMPT_COMMIT_PENDING);
    on(() -> workload.tick(HOUR));
    assertThat(child.received).noneMatch(ToChild::hasDumpStack);

    on(() -> workload.grantCommit(MAP));
    on(() -> workload.tick(HOUR));
    StackDump dump = StackDump.newBuilder().setText("at Stuck.here").build();
    on(() -> child.listener.received(FromChild.newBuilder().setStackDump(dump).build()));
    await().until(() -> child.received.stream().anyMatch(ToChild::hasAbort));
    on(child::exit);
    Failure failure = ended.take().getFailure();
    assertThat(failure.getCause()).isEqualTo(Failure.Cause.TIMEOUT);
    assertThat(failure.getDetail()).isEqualTo("at Stuck.here");
  }

  @Test
  void memoryIsJudgedOnTwoSamplesAndApartForJvmAndSubprocesses() throws Exception {
    FakeChild child = run(MAP);
    sample(child, 1200, 1200);
    sample(child, 1200, 1200);
    sample(child, 100, 2000);
    assertThat(child.killed).isFalse();
    sample(child, 100, 2000);
    assertThat(child.killed).isTrue();
    on(child::exit);
    assertThat(ended.take().getFailure().getSummary())
        .contains("subprocesses held 2000 MB", "mapreduce.map.memory.mb");
  }

  @Test
  void killingTheLastAttemptThatWaitsForFilesStopsTheirDownload() throws Exception {
    downloads.drainPermits();
    launch(MAP);
    await().until(downloads::hasQueuedThreads);
    on(() -> workload.kill(MAP, "too slow"));
    assertThat(ended.take().getState()).isEqualTo(ATTEMPT_KILLED);
    await().until(() -> !downloads.hasQueuedThreads());
  }

  @Test
  void aFailedLocalizationIsTriedAgainByTheNextAttempt() throws Exception {
    downloadFails = true;
    launch(MAP);
    assertThat(ended.take().getFailure().getSummary()).contains("no such blob");
    downloadFails = false;
    assertThat(run(MAP.toBuilder().setAttempt(1).build()).received).anyMatch(ToChild::hasRun);
  }

  @Test
  void aFailingJobLeavesWarmChildrenAloneUntilOneOfItsAttemptsSucceeds() throws Exception {
    FakeChild warm = run(MAP);
    FakeChild doomed = runOnNewChild(1);
    succeed(warm);
    say(doomed, ATTEMPT_FAILED);
    on(doomed::exit);
    assertThat(ended.take().getState()).isEqualTo(ATTEMPT_FAILED);

    FakeChild fresh = runOnNewChild(2);
    assertThat(warm.received).filteredOn(ToChild::hasRun).hasSize(1);

    succeed(fresh);
    launch(MAP.toBuilder().setTask(3).build());
    assertThat(fresh.received).filteredOn(ToChild::hasRun).hasSize(2);
  }

  @Test
  void aFailureOnABrokenDiskIsBlamedOnTheDisk() throws Exception {
    FakeChild child = run(MAP);
    Folders.delete(root.resolve("scratch"));
    Files.createFile(root.resolve("scratch"));
    say(child, ATTEMPT_FAILED);
    on(child::exit);
    assertThat(ended.take().getFailure().getCause()).isEqualTo(Failure.Cause.DISK);
  }

  @Test
  void aJobWhoseFilesHaveVanishedGetsThemAgain() throws Exception {
    FakeChild child = run(MAP);
    Files.delete(Path.of(child.received.get(0).getRun().getJob().getConfigurationFile()));
    on(child::exit);
    assertThat(ended.take().getFailure().getCause()).isEqualTo(Failure.Cause.DISK);

    children.clear();
    downloads.release();
    LocalJob again = run(MAP.toBuilder().setAttempt(1).build()).received.get(0).getRun().getJob();
    assertThat(Path.of(again.getConfigurationFile())).exists();
  }

  @Test
  void aJobCommitWhoseChildDiesAtItsStartIsKnownNotToHaveBegun() throws Exception {
    launch(MAP.toBuilder().setKind(TaskKind.JOB_COMMIT).build());
    await().until(() -> !children.isEmpty());
    Folders.delete(root.resolve("scratch"));
    on(children.get(0)::exit);
    assertThat(ended.take().getFailure().getCause()).isEqualTo(Failure.Cause.LOCALIZATION);
  }

  @Test
  void aLateReducerHearsTheLatestLocationOfEachMap() {
    announce(0, 0);
    announce(1, 0);
    announce(0, 1);
    FakeChild child = run(MAP.toBuilder().setKind(TaskKind.REDUCE).build());
    assertThat(child.received.get(1).getMapOutputs().getSourcesList())
        .map(source -> source.getLocation().getAttempt())
        .containsExactly(1, 0);
  }

  @Test
  void aLateReducerHearsNothingFromBeforeTheJobTrackersRestart() {
    announce(0, 0);
    on(
        () ->
            workload.announce(
                MapOutputsAction.newBuilder().setJobId(JOB).setStartOver(true).build()));
    announce(1, 0);
    FakeChild child = run(MAP.toBuilder().setKind(TaskKind.REDUCE).build());
    assertThat(child.received.get(1).getMapOutputs().getSourcesList())
        .map(source -> source.getLocation().getMap())
        .containsExactly(1);
  }

  @Test
  void aFencedWorkerKillsAtOnceAndReportsNothing() {
    FakeChild child = run(MAP);
    on(workload::dropEverything);
    assertThat(child.killed).isTrue();
    assertThat(child.received).noneMatch(ToChild::hasAbort);
    on(child::exit);
    await().ignoreExceptions().until(() -> Folders.regularFiles(root).isEmpty());
    assertThat(ended).isEmpty();
  }

  private void launch(AttemptId id) {
    on(() -> workload.launch(LaunchTaskAction.newBuilder().setId(id).build()));
  }

  private FakeChild run(AttemptId id) {
    launch(id);
    await().pollInterval(Duration.ofMillis(5)).until(() -> !children.isEmpty());
    FakeChild child = children.get(0);
    on(child::ready);
    say(child, ATTEMPT_RUNNING);
    return child;
  }

  private FakeChild runOnNewChild(int task) {
    children.clear();
    return run(MAP.toBuilder().setTask(task).build());
  }

  private void succeed(FakeChild child) throws InterruptedException {
    say(child, ATTEMPT_SUCCEEDED);
    assertThat(ended.take().getState()).isEqualTo(ATTEMPT_SUCCEEDED);
    on(child::ready);
  }

  private void say(FakeChild child, AttemptState state) {
    FromChild.Builder message = FromChild.newBuilder();
    message.getStatusBuilder().getStatusBuilder().setState(state);
    on(() -> child.listener.received(message.build()));
  }

  private void sample(FakeChild child, long jvmMb, long subprocessesMb) {
    ProcessCensus.Usage usage = new ProcessCensus.Usage(jvmMb, subprocessesMb);
    on(() -> workload.checkMemory(Map.of(child.folder(), usage)));
  }

  private void announce(int map, int attempt) {
    MapOutputsAction action =
        MapOutputsAction.newBuilder()
            .setJobId(JOB)
            .addSources(MapOutputLocation.getDefaultInstance())
            .setLocations(ByteString.copyFrom(new byte[] {0, (byte) map, (byte) attempt}))
            .build();
    on(() -> workload.announce(action));
  }

  private void on(Runnable event) {
    CompletableFuture.runAsync(event, loop).join();
  }
}
