package dev.drover.jobtracker;

import static dev.drover.protocol.message.AttemptState.ATTEMPT_FAILED;
import static dev.drover.protocol.message.AttemptState.ATTEMPT_RUNNING;
import static dev.drover.protocol.message.AttemptState.ATTEMPT_SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.HttpServer;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.AdminServiceGrpc;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.BlobRef;
import dev.drover.protocol.message.ClientServiceGrpc;
import dev.drover.protocol.message.GetJobEventsRequest;
import dev.drover.protocol.message.HeartbeatRequest;
import dev.drover.protocol.message.JobRef;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.ListAttemptsRequest;
import dev.drover.protocol.message.ListAttemptsResponse;
import dev.drover.protocol.message.ListJobsRequest;
import dev.drover.protocol.message.LogRequest;
import dev.drover.protocol.message.LogStream;
import dev.drover.protocol.message.ProbeLinkRequest;
import dev.drover.protocol.message.PutBlobRequest;
import dev.drover.protocol.message.SubmitJobRequest;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.message.WorkerServiceGrpc;
import dev.drover.protocol.security.Role;
import io.grpc.StatusException;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The services, through real RPC and a real journal. */
class JobTrackerTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private RunningTracker running;

  @BeforeEach
  void start(@TempDir Path data) {
    running = new RunningTracker(data, Map.of("drover.jobtracker.max.file.mb", "2"));
  }

  @AfterEach
  void stop() {
    running.close();
  }

  @Test
  void aJobRunsOnceHoweverOftenItIsSubmitted() throws Exception {
    try (InstantWorker worker = new InstantWorker(running, id -> ATTEMPT_SUCCEEDED)) {
      SubmitJobRequest.Builder job = running.newJob("Word Count", 3, 1);
      String id = running.submit(job);
      running.submit(job);
      JobReport report = running.await(id);

      assertThat(report.getSummary().getState()).isEqualTo(JobState.JOB_SUCCEEDED);
      assertThat(report.getCounters(0).getCounters(0).getValue()).isEqualTo(1 + 2 + 3 + 1);
      assertThat(report.getTrackingUrl()).endsWith(":" + running.tracker.webPort() + "/jobs/" + id);
      assertThat(running.ann.submitJob(job.build()).getJob()).isEqualTo(report);
      assertThat(worker.launches).hasSize(6);
    }
  }

  @Test
  void jobsAndAttemptsArePagedAcrossTheRunningAndTheEnded() throws Exception {
    try (InstantWorker worker = new InstantWorker(running, InstantWorker.hangingFrom(3))) {
      running.await(running.submit(running.newJob("first 100%", 1, 0)));
      running.await(running.submit(running.newJob("second", 1, 0)));
      String id = running.submit(running.newJob("third", 5, 0));
      await()
          .atMost(PATIENCE)
          .until(() -> worker.launches.size() == 12 && running.report(id).getEventCount() == 3);

      ListJobsRequest.Builder jobs = ListJobsRequest.newBuilder().setIncludeFinished(true);
      assertThat(names(jobs)).containsExactly("third", "second", "first 100%");
      assertThat(names(jobs.clone().setOffset(1).setLimit(1))).containsExactly("second");
      assertThat(names(jobs.clone().setSearch(" IR"))).containsExactly("third", "first 100%");
      assertThat(names(jobs.clone().setSearch("%"))).containsExactly("first 100%");
      assertThat(names(ListJobsRequest.newBuilder())).containsExactly("third");

      ListAttemptsResponse page =
          running.ann.listAttempts(
              ListAttemptsRequest.newBuilder()
                  .setJobId(id)
                  .setKind(TaskKind.MAP)
                  .setOffset(1)
                  .setLimit(3)
                  .setWithCounters(true)
                  .build());
      assertThat(page.getTotal()).isEqualTo(5);
      assertThat(page.getAttemptsList())
          .map(a -> a.getStatus().getState())
          .containsExactly(ATTEMPT_RUNNING, ATTEMPT_SUCCEEDED, ATTEMPT_SUCCEEDED);
      assertThat(page.getAttempts(2).getStatus().getCounters(0).getCounters(0).getValue())
          .isEqualTo(2);
      ListAttemptsResponse events =
          running.ann.getJobEvents(
              GetJobEventsRequest.newBuilder().setJobId(id).setOffset(1).build());
      assertThat(events.getTotal()).isEqualTo(3);
      assertThat(events.getAttemptsList())
          .map(a -> a.getStatus().getId().getTask())
          .containsExactly(1, 2);
    }
  }

  @Test
  void questionsReachTheWorker() throws Exception {
    try (InstantWorker worker = new InstantWorker(running, InstantWorker.hangingFrom(0))) {
      running.submit(running.newJob("slow", 1, 0));
      await().atMost(PATIENCE).until(() -> worker.launches.size() == 2);
      AttemptId map = worker.launches.get(1);
      ProbeLinkRequest link =
          ProbeLinkRequest.newBuilder()
              .setFromWorkerId(InstantWorker.ID)
              .setToWorkerId(InstantWorker.ID)
              .build();

      assertThat(running.ann.dumpStack(map).getText()).isEqualTo("a stack");
      assertThat(
              running
                  .ann
                  .readLog(LogRequest.newBuilder().setAttempt(map).build())
                  .getData()
                  .toStringUtf8())
          .isEqualTo("the whole log");
      assertThat(
              AdminServiceGrpc.newBlockingStub(running.connect("root", Role.ADMIN))
                  .probeLink(link)
                  .getError())
          .isEqualTo("refused on port 7");
    }
  }

  @Test
  void aFailedAttemptsLogOutlivesItsWorker() throws Exception {
    JobReport job;
    try (InstantWorker worker =
        new InstantWorker(
            running, id -> id.getKind() == TaskKind.MAP ? ATTEMPT_FAILED : ATTEMPT_SUCCEEDED)) {
      job = running.await(running.submit(running.newJob("broken", 1, 0)));
      assertThat(worker.launches).contains(job.getCulprit().getStatus().getId());
    }
    LogRequest.Builder log =
        LogRequest.newBuilder()
            .setAttempt(job.getCulprit().getStatus().getId())
            .setStream(LogStream.STDERR);

    assertThat(running.ann.readLog(log.build()).getData().toStringUtf8()).isEqualTo("last words");
    assertThat(
            running.ann.readLog(log.setOffset(-5).setMaxBytes(4).build()).getData().toStringUtf8())
        .isEqualTo("word");
    assertThat(running.ann.readLog(log.setOffset(110).build()).getData().isEmpty()).isTrue();
  }

  @Test
  void aMissingFileIsAskedForAndServedToWorkers() {
    byte[] bytes = new byte[1_500_000];
    new Random(1).nextBytes(bytes);
    ByteString jar = ByteString.copyFrom(bytes);
    SubmitJobRequest.Builder job = running.newJob("with a jar", 1, 0);
    job.getSpecBuilder().addResourcesBuilder().setBlob(RunningTracker.refTo(jar));

    assertThat(running.ann.submitJob(job.build()).getMissingList())
        .containsExactly(RunningTracker.refTo(jar));
    assertThat(upload(jar.substring(0, 1000), jar.substring(1000)).join())
        .isEqualTo(RunningTracker.refTo(jar));
    assertThat(running.ann.submitJob(job.build()).hasJob()).isTrue();
    var workers = WorkerServiceGrpc.newBlockingStub(running.connect("elm", Role.WORKER));
    List<ByteString> chunks = new CopyOnWriteArrayList<>();
    workers
        .getBlob(RunningTracker.refTo(jar))
        .forEachRemaining(chunk -> chunks.add(chunk.getData()));
    assertThat(ByteString.copyFrom(chunks).equals(jar)).isTrue();
    assertThatThrownBy(
            () -> workers.getBlob(BlobRef.newBuilder().setSha256("../journal.db").build()).next())
        .hasMessageContaining("SHA-256");
    assertThatThrownBy(() -> upload(jar, jar).join()).hasMessageContaining("larger than 2 MB");
  }

  @Test
  void badJobsAreRefusedWithTheirCause() {
    assertRefused(spec -> spec.setJobId("job_../x"), "id");
    assertRefused(spec -> spec.setReduces(-1), "negative");
    assertRefused(spec -> spec.setPriorityValue(9), "not a priority");
    assertRefused(spec -> spec.setMaps(3), "not the 3 it declares");
    assertRefused(spec -> spec.setMaps(1), "not the 1 it declares");
    assertRefused(spec -> spec.setMaps(Integer.MAX_VALUE), "drover.jobtracker.max.tasks");
    assertRefused(spec -> spec.setQueue("q".repeat(300)), "mapreduce.job.queuename");
    assertRefused(spec -> spec.getSplitsBuilder().setSize(1L << 40), "512 MB");
    assertRefused(
        spec ->
            spec.addResourcesBuilder().getBlobBuilder().setSha256("0".repeat(64)).setSize(1L << 40),
        "drover.jobtracker.max.file.mb");
    assertRefused(
        spec -> spec.getEndNotificationBuilder().setUrl("file:///done"), "end-notification.url");
    assertThat(names(ListJobsRequest.newBuilder().setIncludeFinished(true))).isEmpty();
    assertThatThrownBy(() -> running.report("job_1_0001"))
        .hasMessageContaining("NOT_FOUND: There is no job job_1_0001");
  }

  @Test
  void aWorkerOfAnotherVersionIsRefused() throws InterruptedException, StatusException {
    HeartbeatRequest hello =
        HeartbeatRequest.newBuilder()
            .setWorkerId("old")
            .setInfo(InstantWorker.INFO.toBuilder().setVersion("0.0.1"))
            .build();

    var stream =
        WorkerServiceGrpc.newBlockingV2Stub(running.connect("old", Role.WORKER)).heartbeat();
    stream.write(hello);

    assertThatThrownBy(stream::read)
        .hasMessageContainingAll("FAILED_PRECONDITION", "runs Drover 0.0.1", "same version");
  }

  @Test
  void aPortInUseIsNamedWithItsSetting(@TempDir Path other) {
    Map<String, String> samePort =
        Map.of("drover.jobtracker.port", Integer.toString(running.tracker.port()));

    assertThatThrownBy(() -> new RunningTracker(other, samePort))
        .isInstanceOf(UserException.class)
        .hasMessageContainingAll("port " + running.tracker.port(), "drover.jobtracker.port");
  }

  @Test
  void aFailedEndNotificationIsRepeated() throws IOException {
    List<String> calls = new CopyOnWriteArrayList<>();
    HttpServer listener =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    listener.createContext(
        "/",
        exchange -> {
          calls.add(exchange.getRequestURI().toString());
          exchange.sendResponseHeaders(calls.size() == 1 ? 503 : 200, -1);
          exchange.close();
        });
    listener.start();
    try {
      SubmitJobRequest.Builder job = running.newJob("notifying", 1, 0);
      job.getSpecBuilder()
          .getEndNotificationBuilder()
          .setAttempts(3)
          .setUrl(
              "http://127.0.0.1:" + listener.getAddress().getPort() + "/$jobId?status=$jobStatus");
      String id = running.submit(job);
      running.ann.killJob(JobRef.newBuilder().setJobId(id).build());

      await().atMost(PATIENCE).until(() -> calls.size() == 2);
      assertThat(calls).containsOnly("/" + id + "?status=KILLED");
    } finally {
      listener.stop(0);
    }
  }

  @Test
  void metricsFollowTheCluster() throws IOException {
    running.submit(running.newJob("waiting", 1, 0));
    URLConnection metrics =
        URI.create("http://127.0.0.1:" + running.tracker.webPort() + "/metrics")
            .toURL()
            .openConnection();
    metrics.setRequestProperty("Authorization", "Bearer " + running.security.webToken());
    try (InputStream in = metrics.getInputStream()) {
      assertThat(new String(in.readAllBytes(), StandardCharsets.UTF_8))
          .contains(
              "drover_jobtracker_jobs{state=\"waiting\"} 1",
              "drover_jobtracker_submitted_jobs_total 1");
    }
  }

  private List<String> names(ListJobsRequest.Builder request) {
    return running.ann.listJobs(request.build()).getJobsList().stream()
        .map(JobSummary::getName)
        .toList();
  }

  private void assertRefused(Consumer<JobSpec.Builder> fault, String message) {
    SubmitJobRequest.Builder job = running.newJob("bad", 2, 1);
    fault.accept(job.getSpecBuilder());
    assertThatThrownBy(() -> running.submit(job))
        .isInstanceOf(StatusRuntimeException.class)
        .hasMessageContainingAll("FAILED_PRECONDITION", message);
  }

  private CompletableFuture<BlobRef> upload(ByteString... chunks) {
    CompletableFuture<BlobRef> stored = new CompletableFuture<>();
    StreamObserver<PutBlobRequest> out =
        ClientServiceGrpc.newStub(running.ann.getChannel())
            .putBlob(
                new StreamObserver<>() {
                  @Override
                  public void onNext(BlobRef blob) {
                    stored.complete(blob);
                  }

                  @Override
                  public void onError(Throwable refusal) {
                    stored.completeExceptionally(refusal);
                  }

                  @Override
                  public void onCompleted() {}
                });
    for (ByteString chunk : chunks) {
      out.onNext(PutBlobRequest.newBuilder().setData(chunk).build());
    }
    out.onCompleted();
    return stored;
  }
}
