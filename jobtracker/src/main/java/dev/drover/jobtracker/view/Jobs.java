package dev.drover.jobtracker.view;

import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.JobSummary;

/** What follows from snapshots of jobs. */
public final class Jobs {
  private Jobs() {}

  public static boolean isFinished(JobSummary job) {
    return job.getState() != JobState.JOB_WAITING && job.getState() != JobState.JOB_RUNNING;
  }

  public static long endOrNow(JobSummary job, long now) {
    return job.getFinishTime() > 0 ? job.getFinishTime() : now;
  }
}
