package dev.drover.jobtracker.view;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.JobConfiguration;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.ListAttemptsResponse;
import dev.drover.protocol.message.ListJobsRequest;
import dev.drover.protocol.message.ListJobsResponse;
import dev.drover.protocol.message.LogChunk;
import dev.drover.protocol.message.LogRequest;
import dev.drover.protocol.message.Priority;
import java.util.List;
import java.util.Optional;

/**
 * The JobTracker as the status page and the findings see it, running and finished jobs alike.
 *
 * <p>Any thread but the core's may call it, and a call may block. Every result is an immutable
 * snapshot. Callers check permissions. What cannot be done, such as killing a finished job, is a
 * {@link UserException}.
 */
public interface ClusterView {
  ClusterReport cluster();

  /** Unfinished jobs come first, then finished ones; each group newest first. */
  ListJobsResponse jobs(ListJobsRequest request);

  /** With counters. Empty if the job is unknown or has left the history. */
  Optional<JobReport> job(String jobId);

  /** Pages of a job with 100,000 tasks ask for this, so it must be cheap. */
  JobAttempts attempts(String jobId);

  /** Out of all attempts, so slow for a job that has more than {@link JobAttempts} holds. */
  ListAttemptsResponse attempts(String jobId, AttemptSelection selection);

  /** All with the job, kind and task of this id, in any order. */
  List<AttemptDetail> attemptsOfTask(AttemptId id);

  /** With counters, where they are still known. */
  Optional<AttemptDetail> attempt(AttemptId id);

  /** Unmasked. Empty if the job is unknown or its configuration is no longer kept. */
  Optional<JobConfiguration> configuration(String jobId);

  /** From the attempt's worker or, if that is gone, from the tail kept of a failed attempt. */
  LogChunk readLog(LogRequest request);

  String dumpStack(AttemptId id);

  /** The user's name goes into the job's diagnostics. */
  void killJob(String jobId, String user);

  void setPriority(String jobId, Priority priority);
}
