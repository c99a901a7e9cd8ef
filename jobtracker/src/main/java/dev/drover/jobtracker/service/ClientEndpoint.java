package dev.drover.jobtracker.service;

import static dev.drover.jobtracker.service.Calls.acknowledge;
import static dev.drover.jobtracker.service.Calls.answer;

import dev.drover.jobtracker.findings.Findings;
import dev.drover.jobtracker.store.BlobStore;
import dev.drover.jobtracker.store.History;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.Acknowledgement;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.BlobRef;
import dev.drover.protocol.message.ClientServiceGrpc;
import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.Explanation;
import dev.drover.protocol.message.GetClusterRequest;
import dev.drover.protocol.message.GetJobEventsRequest;
import dev.drover.protocol.message.GetJobRequest;
import dev.drover.protocol.message.JobConfiguration;
import dev.drover.protocol.message.JobRef;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.KillAttemptRequest;
import dev.drover.protocol.message.ListAttemptsRequest;
import dev.drover.protocol.message.ListAttemptsResponse;
import dev.drover.protocol.message.ListJobsRequest;
import dev.drover.protocol.message.ListJobsResponse;
import dev.drover.protocol.message.LogChunk;
import dev.drover.protocol.message.LogRequest;
import dev.drover.protocol.message.NewJobIdRequest;
import dev.drover.protocol.message.NewJobIdResponse;
import dev.drover.protocol.message.PutBlobRequest;
import dev.drover.protocol.message.SetPriorityRequest;
import dev.drover.protocol.message.StackDumpResponse;
import dev.drover.protocol.message.SubmitJobRequest;
import dev.drover.protocol.message.SubmitJobResponse;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.rpc.Authentication;
import dev.drover.protocol.security.Caller;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Serves clients. Every call about one job goes through {@link #ownedJob}. */
final class ClientEndpoint extends ClientServiceGrpc.ClientServiceImplBase {
  private static final long LONGEST_WAIT_MILLIS = 60_000;

  private final CoreThread core;
  private final TrackerView view;
  private final History history;
  private final BlobStore blobs;
  private final Submissions submissions;
  private final JobEndings endings;
  private final Executor executor;
  private final boolean severalMachines;

  ClientEndpoint(
      CoreThread core,
      TrackerView view,
      History history,
      BlobStore blobs,
      Submissions submissions,
      JobEndings endings,
      Executor executor,
      boolean severalMachines) {
    this.core = core;
    this.view = view;
    this.history = history;
    this.blobs = blobs;
    this.submissions = submissions;
    this.endings = endings;
    this.executor = executor;
    this.severalMachines = severalMachines;
  }

  @Override
  public void newJobId(NewJobIdRequest request, StreamObserver<NewJobIdResponse> call) {
    answer(
        call,
        () ->
            NewJobIdResponse.newBuilder()
                .setJobId(submissions.newJobId())
                .setSeveralMachines(severalMachines)
                .build());
  }

  @Override
  public StreamObserver<PutBlobRequest> putBlob(StreamObserver<BlobRef> call) {
    return new BlobReceiver(blobs, call);
  }

  @Override
  public void submitJob(SubmitJobRequest request, StreamObserver<SubmitJobResponse> call) {
    answer(call, () -> submissions.submit(request, Authentication.caller().name()));
  }

  /** A wait holds no thread. */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the caller.
  public void getJob(GetJobRequest request, StreamObserver<JobReport> call) {
    String jobId = request.getJobId();
    CompletableFuture<Optional<JobReport>> end = endings.watch(jobId);
    ((ServerCallStreamObserver<JobReport>) call)
        .setOnCancelHandler(() -> end.complete(Optional.empty()));
    JobReport now;
    try {
      now = view.requireJob(jobId, request.getWithCounters());
      requireControl(jobId, now.getSummary().getOwner());
    } catch (RuntimeException e) {
      end.complete(Optional.empty());
      Calls.fail(call, e);
      return;
    }
    if (request.getWaitMillis() <= 0 || now.getSummary().getFinishTime() != 0) {
      end.complete(Optional.empty());
      Calls.reply(call, now);
      return;
    }
    end.completeOnTimeout(
            Optional.empty(),
            Math.min(request.getWaitMillis(), LONGEST_WAIT_MILLIS),
            TimeUnit.MILLISECONDS)
        .thenAcceptAsync(
            last ->
                answer(
                    call,
                    () ->
                        last.map(view::withLink)
                            .orElseGet(() -> view.requireJob(jobId, request.getWithCounters()))),
            executor);
  }

  @Override
  public void listJobs(ListJobsRequest request, StreamObserver<ListJobsResponse> call) {
    answer(call, () -> view.jobs(request));
  }

  @Override
  public void listAttempts(ListAttemptsRequest request, StreamObserver<ListAttemptsResponse> call) {
    answer(call, () -> view.attempts(ownedJob(request.getJobId()), request));
  }

  @Override
  public void getJobEvents(GetJobEventsRequest request, StreamObserver<ListAttemptsResponse> call) {
    answer(
        call,
        () -> {
          History.Entry job = ownedJob(request.getJobId());
          return ListAttemptsResponse.newBuilder()
              .addAllAttempts(
                  history.events(
                      job,
                      Math.max(0, request.getOffset()),
                      TrackerView.pageSize(request.getLimit())))
              .setTotal(history.eventCount(job))
              .build();
        });
  }

  @Override
  public void getJobConfiguration(JobRef request, StreamObserver<JobConfiguration> call) {
    answer(
        call,
        () -> {
          ownedJob(request.getJobId());
          return view.configuration(request.getJobId())
              .orElseThrow(
                  () ->
                      new UserException(
                          "The configuration of " + request.getJobId() + " is no longer kept."));
        });
  }

  @Override
  public void explainJob(JobRef request, StreamObserver<Explanation> call) {
    answer(
        call,
        () -> {
          ownedJob(request.getJobId());
          return Findings.explain(view, view.requireJob(request.getJobId(), true));
        });
  }

  @Override
  public void killJob(JobRef request, StreamObserver<Acknowledgement> call) {
    acknowledge(
        call,
        () -> {
          ownedJob(request.getJobId());
          view.killJob(request.getJobId(), Authentication.caller().name());
        });
  }

  @Override
  public void killAttempt(KillAttemptRequest request, StreamObserver<Acknowledgement> call) {
    String user = Authentication.caller().name();
    acknowledge(
        call,
        () -> {
          AttemptId id = ownedAttempt(request.getAttempt());
          core.order(owned -> owned.killAttempt(id, request.getCountAsFailure(), user));
        });
  }

  @Override
  public void setPriority(SetPriorityRequest request, StreamObserver<Acknowledgement> call) {
    acknowledge(
        call,
        () -> {
          ownedJob(request.getJobId());
          view.setPriority(request.getJobId(), request.getPriority());
        });
  }

  @Override
  public void readLog(LogRequest request, StreamObserver<LogChunk> call) {
    answer(
        call,
        () -> {
          ownedAttempt(request.getAttempt());
          return view.readLog(request);
        });
  }

  @Override
  public void dumpStack(AttemptId request, StreamObserver<StackDumpResponse> call) {
    answer(
        call,
        () ->
            StackDumpResponse.newBuilder().setText(view.dumpStack(ownedAttempt(request))).build());
  }

  @Override
  public void getCluster(GetClusterRequest request, StreamObserver<ClusterReport> call) {
    answer(call, view::cluster);
  }

  private History.Entry ownedJob(String jobId) {
    History.Entry job = history.find(jobId).orElseThrow(() -> TrackerView.noSuchJob(jobId));
    requireControl(jobId, job.owner());
    return job;
  }

  private AttemptId ownedAttempt(AttemptId id) {
    ownedJob(id.getJobId());
    if (id.getKind() == TaskKind.UNRECOGNIZED) {
      throw new UserException(
          "There is no kind of task with the number " + id.getKindValue() + ".");
    }
    return id;
  }

  private static void requireControl(String jobId, String owner) {
    Caller caller = Authentication.caller();
    if (!caller.mayControl(owner)) {
      throw Status.PERMISSION_DENIED
          .withDescription(
              "%s belongs to %s, and your credential is that of %s. Ask its owner or the administrator."
                  .formatted(jobId, owner, caller.name()))
          .asRuntimeException();
    }
  }
}
