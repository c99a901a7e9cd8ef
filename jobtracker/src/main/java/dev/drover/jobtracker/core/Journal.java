package dev.drover.jobtracker.core;

import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.JobRecord;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.LogChunk;
import dev.drover.protocol.message.WorkerRecord;
import java.util.List;

/**
 * Where the core's decisions go. No method blocks. Jobs are known by their numbers, which count
 * submissions.
 */
public interface Journal {
  void append(long job, JobRecord record);

  void keepLogTails(long job, AttemptId attempt, List<LogChunk> tails);

  /** Moves a job to the history. It will not be recovered. */
  void finish(long job, JobReport report);

  void saveWorker(WorkerRecord worker);

  void forgetWorker(String workerId);

  /** Runs a reply, on any thread, once everything before the next {@link #seal} is durable. */
  void whenDurable(Runnable reply);

  /** Ends a group of changes. Groups survive a crash whole or not at all, and in order. */
  void seal();
}
