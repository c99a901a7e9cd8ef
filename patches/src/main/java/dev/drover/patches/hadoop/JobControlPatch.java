package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.mapreduce.lib.jobcontrol.ControlledJob;
import org.apache.hadoop.mapreduce.lib.jobcontrol.JobControl.ThreadState;
import org.slf4j.Logger;

/**
 * Starts a job as soon as those it depends on have ended, not in rounds five seconds apart. The old
 * API's {@code JobControl} extends this one.
 */
@Patch("org.apache.hadoop.mapreduce.lib.jobcontrol.JobControl")
@SuppressWarnings({"NullAway.Init", "NonApiType", "JdkObsolete"}) // The fields are Hadoop's.
abstract class JobControlPatch {
  private static final long SHORTEST_PAUSE_NANOS = 10_000_000;
  private static final long LONGEST_PAUSE_NANOS = 500_000_000;

  @Patch.Existing static Logger LOG;
  @Patch.Existing ThreadState runnerState;
  @Patch.Existing LinkedList<ControlledJob> jobsInProgress;
  @Patch.Existing LinkedList<ControlledJob> successfulJobs;
  @Patch.Existing LinkedList<ControlledJob> failedJobs;

  @Patch.Existing
  native boolean isCircular(List<ControlledJob> jobs);

  @Patch.Existing
  native void failAllJobs(Throwable cause);

  @Patch.Replace
  public void run() {
    synchronized (this) {
      if (isCircular(jobsInProgress)) {
        throw new IllegalArgumentException("job control has circular dependency");
      }
      runnerState = ThreadState.RUNNING;
    }
    try {
      long lastChange = System.nanoTime();
      while (runnerState == ThreadState.RUNNING || runnerState == ThreadState.SUSPENDED) {
        if (advanceJobs()) {
          lastChange = System.nanoTime();
        } else {
          // Pauses grow with the wait, so a long job is asked about less often.
          long pause = (System.nanoTime() - lastChange) / 20;
          LockSupport.parkNanos(
              Math.max(SHORTEST_PAUSE_NANOS, Math.min(pause, LONGEST_PAUSE_NANOS)));
          boolean unusedInterrupt = Thread.interrupted(); // Hadoop's loop ignores them too.
        }
      }
    } catch (Throwable e) {
      LOG.error("Cannot go on running the jobs", e);
      failAllJobs(e);
    }
    runnerState = ThreadState.STOPPED;
  }

  /** Returns whether any job was submitted or has ended. */
  private synchronized boolean advanceJobs() throws IOException {
    boolean changed = false;
    Iterator<ControlledJob> jobs = jobsInProgress.iterator();
    while (runnerState != ThreadState.SUSPENDED && jobs.hasNext()) {
      ControlledJob job = jobs.next();
      ControlledJob.State state = ((ControlledJobPatch) (Object) job).checkState();
      if (state == ControlledJob.State.READY) {
        ((ControlledJobPatch) (Object) job).submit();
        changed = true;
      } else if (job.isCompleted()) {
        (state == ControlledJob.State.SUCCESS ? successfulJobs : failedJobs).add(job);
        jobs.remove();
        changed = true;
      }
    }
    return changed;
  }
}
