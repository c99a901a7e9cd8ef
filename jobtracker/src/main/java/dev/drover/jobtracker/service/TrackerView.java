package dev.drover.jobtracker.service;

import dev.drover.jobtracker.core.Core;
import dev.drover.jobtracker.store.BlobStore;
import dev.drover.jobtracker.store.History;
import dev.drover.jobtracker.view.AttemptSelection;
import dev.drover.jobtracker.view.ClusterView;
import dev.drover.jobtracker.view.Figures;
import dev.drover.jobtracker.view.JobAttempts;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.Inquiry;
import dev.drover.protocol.message.InquiryAnswer;
import dev.drover.protocol.message.JobConfiguration;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.ListAttemptsRequest;
import dev.drover.protocol.message.ListAttemptsResponse;
import dev.drover.protocol.message.ListJobsRequest;
import dev.drover.protocol.message.ListJobsResponse;
import dev.drover.protocol.message.LogChunk;
import dev.drover.protocol.message.LogRequest;
import dev.drover.protocol.message.Priority;
import dev.drover.protocol.naming.AttemptNames;
import dev.drover.protocol.settings.Installation;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Joins what the core, the history and the workers know. The core is always asked first. */
final class TrackerView implements ClusterView {
  static final int MAX_PAGE = 10_000;
  private static final int MAX_LOG_BYTES = 1 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(4);

  private final CoreThread core;
  private final History history;
  private final BlobStore blobs;
  private final Inquiries inquiries;
  private final AttemptReader attemptReader;
  private final long startTime = System.currentTimeMillis();
  private volatile String statusUrl = "";

  TrackerView(CoreThread core, History history, BlobStore blobs, Inquiries inquiries) {
    this.core = core;
    this.history = history;
    this.blobs = blobs;
    this.inquiries = inquiries;
    this.attemptReader = new AttemptReader(history);
  }

  static int pageSize(int limit) {
    return limit <= 0 ? MAX_PAGE : Math.min(limit, MAX_PAGE);
  }

  static StatusRuntimeException noSuchJob(String jobId) {
    return Status.NOT_FOUND
        .withDescription(
            "There is no job "
                + jobId
                + ", or it has left the history. 'drover job list --all' lists the jobs.")
        .asRuntimeException();
  }

  void setStatusUrl(String url) {
    statusUrl = url;
  }

  JobReport withLink(JobReport report) {
    return statusUrl.isEmpty()
        ? report
        : report.toBuilder()
            .setTrackingUrl(statusUrl + "jobs/" + report.getSummary().getJobId())
            .build();
  }

  JobReport requireJob(String jobId, boolean withCounters) {
    return job(jobId, withCounters).orElseThrow(() -> noSuchJob(jobId));
  }

  @Override
  public ClusterReport cluster() {
    return core.ask(Core::cluster).toBuilder()
        .setVersion(Installation.VERSION)
        .setStartTime(startTime)
        .setStatusUrl(statusUrl)
        .build();
  }

  @Override
  public ListJobsResponse jobs(ListJobsRequest request) {
    String search = History.fold(request.getSearch());
    List<JobSummary> unfinished = new ArrayList<>(core.ask(Core::unfinishedJobs));
    unfinished.removeIf(job -> !History.searchText(job).contains(search));
    Collections.reverse(unfinished);
    Page<JobSummary> page = new Page<>(unfinished, request.getOffset(), request.getLimit());
    if (!request.getIncludeFinished()) {
      return ListJobsResponse.newBuilder()
          .addAllJobs(page.head())
          .setTotal(unfinished.size())
          .build();
    }
    ListJobsResponse finished = history.finishedJobs(search, page.restOffset(), page.restLimit());
    List<JobSummary> jobs = page.join(finished.getJobsList(), JobSummary::getJobId);
    return ListJobsResponse.newBuilder()
        .addAllJobs(jobs)
        .setTotal(unfinished.size() + finished.getTotal() - page.overlap())
        .build();
  }

  @Override
  public Optional<JobReport> job(String jobId) {
    return job(jobId, true);
  }

  @Override
  public JobAttempts attempts(String jobId) {
    List<Figures> running = running(jobId);
    return history
        .find(jobId)
        .map(job -> attemptReader.sample(job, running))
        .orElse(new JobAttempts(List.of(), true));
  }

  @Override
  public ListAttemptsResponse attempts(String jobId, AttemptSelection selection) {
    List<Figures> running = running(jobId);
    return history
        .find(jobId)
        .map(job -> attemptReader.select(job, running, selection))
        .orElse(ListAttemptsResponse.getDefaultInstance());
  }

  @Override
  public List<AttemptDetail> attemptsOfTask(AttemptId id) {
    ListAttemptsRequest request =
        ListAttemptsRequest.newBuilder()
            .setJobId(id.getJobId())
            .setKind(id.getKind())
            .setTask(id.getTask())
            .build();
    return history
        .find(id.getJobId())
        .map(job -> attempts(job, request).getAttemptsList())
        .orElse(List.of());
  }

  /** Running attempts first, then ended ones by kind, task and attempt. */
  ListAttemptsResponse attempts(History.Entry job, ListAttemptsRequest request) {
    List<AttemptDetail> running =
        core
            .ask(owned -> owned.runningAttempts(request.getJobId(), request.getWithCounters()))
            .stream()
            .filter(attempt -> matches(attempt.getStatus(), request))
            .toList();
    Page<AttemptDetail> page = new Page<>(running, request.getOffset(), request.getLimit());
    ListAttemptsResponse ended =
        history.attempts(job, request, page.restOffset(), page.restLimit());
    List<AttemptDetail> attempts =
        page.join(ended.getAttemptsList(), attempt -> attempt.getStatus().getId());
    return ListAttemptsResponse.newBuilder()
        .addAllAttempts(attempts)
        .setTotal(running.size() + ended.getTotal() - page.overlap())
        .build();
  }

  @Override
  public Optional<AttemptDetail> attempt(AttemptId id) {
    return core.ask(owned -> owned.runningAttempt(id))
        .or(() -> history.find(id.getJobId()).flatMap(job -> history.attempt(job, id)));
  }

  @Override
  public Optional<JobConfiguration> configuration(String jobId) {
    History.Entry job = history.find(jobId).orElse(null);
    try {
      return job == null
          ? Optional.empty()
          : Optional.of(
              JobConfiguration.parseFrom(
                  Files.readAllBytes(blobs.path(job.configurationSha256()))));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public LogChunk readLog(LogRequest request) {
    AttemptId id = request.getAttempt();
    String worker =
        attempt(id)
            .orElseThrow(() -> new UserException("There is no " + AttemptNames.format(id) + "."))
            .getWorkerId();
    int asked = request.getMaxBytes();
    LogRequest bounded =
        request.toBuilder()
            .setMaxBytes(asked <= 0 ? MAX_LOG_BYTES : Math.min(asked, MAX_LOG_BYTES))
            .build();
    InquiryAnswer answer =
        inquiries.ask(worker, Inquiry.newBuilder().setReadLog(bounded), PATIENCE);
    if (answer.getError().isEmpty()) {
      return answer.getLog();
    }
    return history
        .find(id.getJobId())
        .flatMap(job -> history.logTail(job, request))
        .map(tail -> slice(tail, bounded))
        .orElseThrow(
            () ->
                new UserException(
                    "Cannot read the log of "
                        + AttemptNames.format(id)
                        + ". "
                        + answer.getError()));
  }

  @Override
  public String dumpStack(AttemptId id) {
    String worker =
        core.ask(owned -> owned.runningAttempt(id))
            .orElseThrow(() -> new UserException(AttemptNames.format(id) + " is not running."))
            .getWorkerId();
    InquiryAnswer answer = inquiries.ask(worker, Inquiry.newBuilder().setDumpStack(id), PATIENCE);
    if (!answer.getError().isEmpty()) {
      throw new UserException(
          "Cannot dump the stack of " + AttemptNames.format(id) + ". " + answer.getError());
    }
    return answer.getStackDump();
  }

  @Override
  public void killJob(String jobId, String user) {
    core.order(owned -> owned.killJob(jobId, user));
  }

  @Override
  public void setPriority(String jobId, Priority priority) {
    core.order(owned -> owned.setPriority(jobId, priority));
  }

  private Optional<JobReport> job(String jobId, boolean withCounters) {
    return core.ask(owned -> owned.job(jobId, withCounters))
        .or(() -> history.report(jobId))
        .map(this::withLink);
  }

  private static boolean matches(AttemptStatus status, ListAttemptsRequest filter) {
    return (!filter.hasKind() || filter.getKind() == status.getId().getKind())
        && (!filter.hasTask() || filter.getTask() == status.getId().getTask())
        && (!filter.hasState() || filter.getState() == status.getState());
  }

  /** The part of a kept tail that was asked for. What came before the tail is gone. */
  private static LogChunk slice(LogChunk tail, LogRequest request) {
    int size = tail.getData().size();
    long end = tail.getOffset() + size;
    long asked = request.getOffset() < 0 ? end + request.getOffset() : request.getOffset();
    int from = (int) Math.min(size, Math.max(0, asked - tail.getOffset()));
    int to = Math.min(size, from + request.getMaxBytes());
    return tail.toBuilder()
        .setOffset(tail.getOffset() + from)
        .setData(tail.getData().substring(from, to))
        .setTotalSize(end)
        .setFinished(true)
        .build();
  }

  private List<Figures> running(String jobId) {
    return core.ask(owned -> owned.runningAttempts(jobId, false)).stream()
        .map(Figures::of)
        .toList();
  }
}
