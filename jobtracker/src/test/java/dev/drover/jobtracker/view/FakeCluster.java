package dev.drover.jobtracker.view;

import com.google.protobuf.ByteString;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.JobConfiguration;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.ListAttemptsResponse;
import dev.drover.protocol.message.ListJobsRequest;
import dev.drover.protocol.message.ListJobsResponse;
import dev.drover.protocol.message.LogChunk;
import dev.drover.protocol.message.LogRequest;
import dev.drover.protocol.message.Phase;
import dev.drover.protocol.message.PhaseStart;
import dev.drover.protocol.message.Priority;
import dev.drover.protocol.message.ShuffleTotals;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.message.TaskTally;
import dev.drover.protocol.message.WorkerReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** A cluster with one job, which tests arrange as they need. */
public final class FakeCluster implements ClusterView {
  public static final String JOB = "job_1_0001";
  public static final long START = 1_800_000_000_000L;

  public final ClusterReport.Builder cluster =
      ClusterReport.newBuilder()
          .setTotalCores(2)
          .setTotalMemoryMb(4096)
          .addWorkers(WorkerReport.newBuilder().setWorkerId("w1"));
  public final JobReport.Builder job =
      JobReport.newBuilder()
          .setSummary(
              JobSummary.newBuilder()
                  .setJobId(JOB)
                  .setName("word count")
                  .setOwner("ann")
                  .setQueue("default")
                  .setState(JobState.JOB_RUNNING)
                  .setSubmitTime(START)
                  .setStartTime(START));
  public final JobConfiguration.Builder configuration = JobConfiguration.newBuilder();
  public final List<String> orders = new CopyOnWriteArrayList<>();
  public boolean sampled;

  /** Empty if the worker is gone. */
  public Optional<String> log = Optional.of("");

  private final List<AttemptDetail.Builder> attempts = new ArrayList<>();

  /** Adds a task whose first attempt has succeeded, after working for the given time. */
  public AttemptDetail.Builder task(TaskKind kind, String worker, long millis) {
    boolean map = kind == TaskKind.MAP;
    JobSummary.Builder summary = job.getSummaryBuilder();
    TaskTally.Builder tally = map ? summary.getMapsBuilder() : summary.getReducesBuilder();
    AttemptDetail.Builder attempt =
        AttemptDetail.newBuilder()
            .setWorkerId(worker)
            .setHost("host-of-" + worker)
            .setStartTime(START)
            .setFinishTime(START + millis)
            .setStatus(
                AttemptStatus.newBuilder()
                    .setId(
                        AttemptId.newBuilder()
                            .setJobId(JOB)
                            .setKind(kind)
                            .setTask(tally.getTotal()))
                    .setState(AttemptState.ATTEMPT_SUCCEEDED)
                    .setElapsedMillis(millis)
                    .addPhases(
                        PhaseStart.newBuilder()
                            .setPhase(map ? Phase.PHASE_MAP : Phase.PHASE_REDUCE)));
    tally.setTotal(tally.getTotal() + 1).setSucceeded(tally.getTotal());
    attempts.add(attempt);
    return attempt;
  }

  public AttemptDetail.Builder map(String worker, long millis, long splitBytes) {
    return task(TaskKind.MAP, worker, millis).setSplitLength(splitBytes);
  }

  public AttemptStatus.Builder reducer(long records, long bytes) {
    return task(TaskKind.REDUCE, "w1", 100)
        .getStatusBuilder()
        .setShuffle(ShuffleTotals.newBuilder().setRecords(records).setBytes(bytes));
  }

  /** Adds a map whose first attempt has failed. */
  public AttemptDetail.Builder failedMap(Failure.Builder failure) {
    AttemptDetail.Builder attempt = map("w1", 100, 10);
    attempt.getStatusBuilder().setState(AttemptState.ATTEMPT_FAILED).setFailure(failure);
    return attempt;
  }

  public void failWith(AttemptDetail.Builder culprit) {
    job.setCulprit(culprit).getSummaryBuilder().setState(JobState.JOB_FAILED);
  }

  @Override
  public ClusterReport cluster() {
    return cluster.build();
  }

  @Override
  public ListJobsResponse jobs(ListJobsRequest request) {
    return job.getSummary().getName().contains(request.getSearch())
        ? ListJobsResponse.newBuilder().addJobs(job.getSummary()).setTotal(1).build()
        : ListJobsResponse.getDefaultInstance();
  }

  @Override
  public Optional<JobReport> job(String jobId) {
    return Optional.of(job.build()).filter(unused -> jobId.equals(JOB));
  }

  @Override
  public JobAttempts attempts(String jobId) {
    return new JobAttempts(figures(), !sampled);
  }

  @Override
  public ListAttemptsResponse attempts(String jobId, AttemptSelection selection) {
    return selection.from(figures());
  }

  @Override
  public List<AttemptDetail> attemptsOfTask(AttemptId id) {
    return allAttempts().stream()
        .filter(
            one -> Attempts.kind(one) == id.getKind() && Attempts.id(one).getTask() == id.getTask())
        .toList();
  }

  public List<Figures> figures() {
    return allAttempts().stream().map(Figures::of).toList();
  }

  private List<AttemptDetail> allAttempts() {
    return attempts.stream()
        .map(one -> one.clone().setStatus(one.getStatus().toBuilder().clearCounters()).build())
        .toList();
  }

  @Override
  public Optional<AttemptDetail> attempt(AttemptId id) {
    return attempts.stream()
        .filter(attempt -> attempt.getStatus().getId().equals(id))
        .findFirst()
        .map(AttemptDetail.Builder::build);
  }

  @Override
  public Optional<JobConfiguration> configuration(String jobId) {
    return Optional.of(configuration.build());
  }

  @Override
  public LogChunk readLog(LogRequest request) {
    ByteString all =
        ByteString.copyFromUtf8(log.orElseThrow(() -> new UserException("The worker is gone.")));
    int offset = (int) request.getOffset();
    int start = offset < 0 ? Math.max(0, all.size() + offset) : offset;
    return LogChunk.newBuilder()
        .setStream(request.getStream())
        .setOffset(start)
        .setData(all.substring(start, Math.min(all.size(), start + request.getMaxBytes())))
        .setTotalSize(all.size())
        .build();
  }

  @Override
  public String dumpStack(AttemptId id) {
    return "\"main\" " + log.orElseThrow(() -> new UserException("The worker is gone."));
  }

  @Override
  public void killJob(String jobId, String user) {
    orders.add(user + " kills " + jobId);
  }

  @Override
  public void setPriority(String jobId, Priority priority) {
    orders.add(jobId + " gets " + priority);
  }
}
