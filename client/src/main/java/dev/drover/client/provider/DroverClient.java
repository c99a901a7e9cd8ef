package dev.drover.client.provider;

import dev.drover.bridge.configuration.JobXml;
import dev.drover.bridge.naming.HadoopIds;
import dev.drover.client.connection.ClusterException;
import dev.drover.client.connection.EmbeddedCluster;
import dev.drover.client.connection.Pages;
import dev.drover.client.connection.Site;
import dev.drover.client.connection.Tracker;
import dev.drover.client.report.CounterText;
import dev.drover.client.report.JobMonitor;
import dev.drover.client.report.JobText;
import dev.drover.client.submission.FileCopies;
import dev.drover.client.submission.Priorities;
import dev.drover.client.submission.Scratch;
import dev.drover.client.submission.Submission;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.GetJobEventsRequest;
import dev.drover.protocol.message.JobConfiguration;
import dev.drover.protocol.message.JobRef;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.KillAttemptRequest;
import dev.drover.protocol.message.ListAttemptsRequest;
import dev.drover.protocol.message.ListJobsRequest;
import dev.drover.protocol.message.SetPriorityRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.v2.LogParams;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;

/** Hadoop's client protocol over Drover's. Hadoop makes one for each job that it submits. */
final class DroverClient extends ClusterQueries {

  private final Configuration conf;
  private final @Nullable JobListener listener;
  private final Map<String, Submission> submissions = new ConcurrentHashMap<>();
  private final Map<String, JobReport> latest = new ConcurrentHashMap<>();
  private @Nullable Tracker tracker;

  /** Hadoop's monitor asks in several ways, any of which may be the first to see the job's end. */
  private volatile boolean monitored;

  DroverClient(Configuration conf, @Nullable JobListener listener) {
    this.conf = conf;
    this.listener = listener;
    ClientDefaults.apply(conf, listener != null);
  }

  @Override
  synchronized Tracker tracker() throws IOException {
    if (tracker == null) {
      try {
        Site site = Site.of(conf);
        ClientDefaults.applySite(conf, site.settings());
        tracker = new Tracker(site);
      } catch (UserException e) {
        throw new ClusterException(e.getMessage());
      }
    }
    return tracker;
  }

  /** Local, since closing files on HDFS would take longer than a small job. */
  @Override
  public String getSystemDir() throws IOException {
    return "file:" + Scratch.folder();
  }

  /**
   * For a submission it is local, and new, as Hadoop refuses an existing folder whose owner is not
   * the Hadoop user. A tool such as DistCp asks for one where its tasks can read.
   */
  @Override
  public String getStagingAreaDir() throws IOException {
    return Purpose.ofCaller() == Purpose.SUBMIT
        ? "file:" + Scratch.newPath("staging")
        : FileCopies.stagingArea(conf).toString();
  }

  @Override
  public String getJobHistoryDir() throws IOException {
    return getSystemDir();
  }

  @Override
  public String getFilesystemName() {
    return FileSystem.getDefaultUri(conf).toString();
  }

  @Override
  public JobID getNewJobID() throws IOException {
    try {
      JobConf jobConf = conf instanceof JobConf live ? live : new JobConf(conf);
      Submission submission = Submission.begin(tracker(), jobConf);
      submissions.put(submission.jobId(), submission);
      return JobID.forName(submission.jobId());
    } catch (UserException e) {
      throw new ClusterException(e.getMessage());
    }
  }

  @Override
  public JobStatus submitJob(JobID id, String folder, Credentials credentials) throws IOException {
    JobReport job;
    try {
      Submission submission = Objects.requireNonNull(submissions.get(id.toString()));
      job = submission.finish(new Path(folder), credentials);
    } catch (UserException e) {
      throw new ClusterException(e.getMessage());
    }
    if (tracker().isEmbedded()) {
      EmbeddedCluster.holdOpen(id.toString(), () -> awaitEnd(id));
    }
    if (listener != null) {
      listener.submitted(tracker(), job);
    }
    remember(job, false);
    return status(job);
  }

  @Override
  public @Nullable JobStatus getJobStatus(JobID id) throws IOException {
    Purpose purpose = Purpose.ofCaller();
    try {
      JobReport job = report(id, purpose, false);
      if (purpose == Purpose.OPEN) {
        writeJobFile(id.toString());
      }
      return status(job);
    } catch (ClusterException e) {
      if (e.isNotFound() && !latest.containsKey(id.toString())) {
        return null;
      }
      throw e;
    }
  }

  @Override
  public Counters getJobCounters(JobID id) throws IOException {
    return CounterText.toHadoop(report(id, Purpose.LOOK, true).getCountersList());
  }

  @Override
  public JobStatus[] getAllJobs() throws IOException {
    ListJobsRequest.Builder all = ListJobsRequest.newBuilder().setIncludeFinished(true);
    List<JobStatus> statuses = new ArrayList<>();
    for (JobSummary job : Pages.jobs(tracker(), all, Integer.MAX_VALUE)) {
      statuses.add(status(JobReport.newBuilder().setSummary(job).build()));
    }
    return statuses.toArray(JobStatus[]::new);
  }

  @Override
  public TaskCompletionEvent[] getTaskCompletionEvents(JobID id, int from, int limit)
      throws IOException {
    JobReport job = latest.get(id.toString());
    if (job == null || from >= job.getEventCount()) {
      job = report(id, Purpose.LOOK, false);
    }
    if (from >= job.getEventCount() || limit <= 0) {
      return TaskCompletionEvent.EMPTY_ARRAY;
    }
    GetJobEventsRequest request =
        GetJobEventsRequest.newBuilder()
            .setJobId(id.toString())
            .setOffset(from)
            .setLimit(limit)
            .build();
    List<AttemptDetail> attempts =
        tracker()
            .patiently(() -> tracker().call(stub -> stub.getJobEvents(request)))
            .getAttemptsList();
    TaskCompletionEvent[] events = new TaskCompletionEvent[attempts.size()];
    for (int i = 0; i < events.length; i++) {
      events[i] = JobViews.event(from + i, attempts.get(i), job);
    }
    return events;
  }

  @Override
  public TaskReport[] getTaskReports(JobID id, TaskType type) throws IOException {
    JobSummary job = report(id, Purpose.LOOK, false).getSummary();
    Map<Integer, List<AttemptDetail>> attemptsByTask =
        attempts(
                ListAttemptsRequest.newBuilder()
                    .setJobId(id.toString())
                    .setKind(HadoopIds.toMessage(type))
                    .setWithCounters(true))
            .stream()
            .collect(Collectors.groupingBy(attempt -> attempt.getStatus().getId().getTask()));
    int count =
        switch (type) {
          case MAP -> job.getMaps().getTotal();
          case REDUCE -> job.getReduces().getTotal();
          default -> attemptsByTask.size();
        };
    TaskReport[] reports = new TaskReport[count];
    for (int task = 0; task < count; task++) {
      List<AttemptDetail> attempts = attemptsByTask.getOrDefault(task, List.of());
      reports[task] = JobViews.task(new TaskID(id, type, task), attempts, JobText.hasEnded(job));
    }
    return reports;
  }

  @Override
  public String[] getTaskDiagnostics(TaskAttemptID id) throws IOException {
    AttemptId wanted = HadoopIds.toMessage(id);
    return JobViews.diagnostics(
        attempts(
                ListAttemptsRequest.newBuilder()
                    .setJobId(wanted.getJobId())
                    .setKind(wanted.getKind())
                    .setTask(wanted.getTask()))
            .stream()
            .filter(attempt -> attempt.getStatus().getId().getAttempt() == wanted.getAttempt())
            .toList());
  }

  @Override
  public void killJob(JobID id) throws IOException {
    tracker().call(stub -> stub.killJob(JobRef.newBuilder().setJobId(id.toString()).build()));
  }

  @Override
  public boolean killTask(TaskAttemptID id, boolean asFailure) throws IOException {
    KillAttemptRequest request =
        KillAttemptRequest.newBuilder()
            .setAttempt(HadoopIds.toMessage(id))
            .setCountAsFailure(asFailure)
            .build();
    tracker().call(stub -> stub.killAttempt(request));
    return true;
  }

  @Override
  public void setJobPriority(JobID id, String priority) throws IOException {
    SetPriorityRequest request =
        SetPriorityRequest.newBuilder()
            .setJobId(id.toString())
            .setPriority(Priorities.parse(priority))
            .build();
    tracker().call(stub -> stub.setPriority(request));
  }

  @Override
  public LogParams getLogFileParams(JobID job, TaskAttemptID attempt) throws IOException {
    throw new ClusterException(
        "Drover's logs are not in YARN's format. Run: drover job logs " + job);
  }

  /** A job that has been seen is followed through a restart of the JobTracker. */
  private JobReport report(JobID id, Purpose purpose, boolean withCounters) throws IOException {
    String jobId = id.toString();
    JobReport known = latest.get(jobId);
    if (known != null && JobText.hasEnded(known.getSummary())) {
      return known;
    }
    boolean verbose = purpose == Purpose.MONITOR;
    if (verbose) {
      monitored = true;
    }
    long wait = verbose || purpose == Purpose.WAIT ? JobMonitor.REFRESH_MILLIS : 0;
    Tracker.Repeatable<JobReport> ask = () -> tracker().job(jobId, wait, withCounters);
    JobReport job = known == null ? ask.make() : tracker().patiently(ask);
    remember(job, verbose);
    return job;
  }

  private void awaitEnd(JobID id) {
    System.err.println("Waiting for " + id + ", as the embedded cluster ends with this process.");
    try {
      JobReport job;
      do {
        job = report(id, Purpose.WAIT, false);
      } while (!JobText.hasEnded(job.getSummary()));
    } catch (IOException e) {
      System.err.println("drover: " + e.getMessage());
    }
  }

  private void remember(JobReport job, boolean verbose) throws IOException {
    String jobId = job.getSummary().getJobId();
    latest.merge(jobId, job, (old, fresh) -> JobText.hasEnded(old.getSummary()) ? old : fresh);
    if (!JobText.hasEnded(job.getSummary())) {
      if (verbose && listener != null) {
        listener.progressed(tracker(), job);
      }
      return;
    }
    Submission submission = submissions.remove(jobId);
    if (submission != null) {
      EmbeddedCluster.release(jobId);
      submission.cleanUp();
      if (listener != null) {
        listener.ended(tracker(), job, monitored);
      }
    }
  }

  private List<AttemptDetail> attempts(ListAttemptsRequest.Builder filter) throws IOException {
    return tracker().patiently(() -> Pages.attempts(tracker(), filter));
  }

  private static JobStatus status(JobReport job) throws IOException {
    return JobViews.status(job, "file:" + jobFile(job.getSummary().getJobId()));
  }

  private static java.nio.file.Path jobFile(String jobId) throws IOException {
    return Scratch.folder().resolve(jobId + ".xml");
  }

  private void writeJobFile(String jobId) throws IOException {
    java.nio.file.Path file = jobFile(jobId);
    if (!Files.exists(file)) {
      JobRef job = JobRef.newBuilder().setJobId(jobId).build();
      JobConfiguration configuration = tracker().call(stub -> stub.getJobConfiguration(job));
      java.nio.file.Path draft = Scratch.newPath(JobXml.FILE_NAME);
      Files.write(draft, JobXml.toBytes(configuration.getPropertiesList()));
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
  }
}
