package dev.drover.jobtracker.core;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.Action;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.JobRecord;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.settings.JobTrackerSettings;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves jobs from one phase to the next, and ends them. */
final class Jobs {
  /** How long commit or abort waits for attempts to stop, so that none writes behind it. */
  static final long STOP_GRACE_MILLIS = 5000;

  private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);

  private final Cluster cluster;
  private final Ledger ledger;
  private final Attempts attempts;
  private final BiConsumer<JobSpec, JobReport> onFinish;
  private final long abortPatienceMillis;

  Jobs(Cluster cluster, Ledger ledger, Attempts attempts, BiConsumer<JobSpec, JobReport> onFinish) {
    this.cluster = cluster;
    this.ledger = ledger;
    this.attempts = attempts;
    this.onFinish = onFinish;
    this.abortPatienceMillis = 2L * cluster.settings.get(JobTrackerSettings.WORKER_EXPIRY);
  }

  /** Draws the consequences of a job's state. Harmless to repeat, as recovery does. */
  void advance(Job job) {
    if (job.phase() == Job.Phase.COMMITTING && job.commit.launches == 0) {
      checkShuffleBalances(job);
    }
    JobRecord.Doomed doom = job.doom;
    if (doom != null) {
      close(job);
      if (job.setup.launches == 0 || job.abort.count(Task.State.SUCCEEDED) > 0) {
        finish(job, doom.getOutcome(), doom.getDiagnostics());
        return;
      }
      if (cannotAbort(job)) {
        String note = "\nThe job's temporary files could not be removed from its output folder.";
        finish(job, doom.getOutcome(), doom.getDiagnostics() + note);
        return;
      }
    } else if (job.phase() == Job.Phase.COMMITTING) {
      close(job);
      if (job.commit.count(Task.State.SUCCEEDED) > 0) {
        finish(job, JobState.JOB_SUCCEEDED, "");
        return;
      }
    }
    job.mapOutputs.broadcast(cluster.time.now(), !job.maps.running.isEmpty());
    job.share.setWants(job.readyStage() != null);
  }

  void kill(Job job, String user) {
    if (job.doom == null && job.commit.launches > 0) {
      throw new UserException(
          job.id + " is committing its output, and can no longer be killed. Wait for it to end.");
    }
    attempts.doom(job, JobState.JOB_KILLED, "Killed by " + user + ".", null);
  }

  private void checkShuffleBalances(Job job) {
    Stage maps = job.maps;
    Stage reduces = job.reduces;
    // A combiner may leave another number of records when a map runs again; the digest stays.
    boolean balanced =
        maps.shuffleDigest == reduces.shuffleDigest
            && (maps.shuffleRecords == reduces.shuffleRecords || job.hasLostOutput);
    if (!balanced && reduces.size > 0 && reduces.count(Task.State.GIVEN_UP) == 0) {
      attempts.doom(
          job,
          JobState.JOB_FAILED,
          "The reducers did not read the records that the maps wrote (%d written with digest %016x, %d read with digest %016x), so the output was not committed. Run the job again."
              .formatted(
                  maps.shuffleRecords,
                  maps.shuffleDigest,
                  reduces.shuffleRecords,
                  reduces.shuffleDigest),
          null);
    }
  }

  private void close(Job job) {
    if (job.closingSince == Time.NEVER) {
      job.closingSince = cluster.time.now();
      for (Attempt attempt : job.attempts()) {
        if (attempt.stage.isMapOrReduce()) {
          attempts.kill(attempt, "The job no longer needs it.");
        }
      }
    }
    job.quiet |=
        job.stages.stream().allMatch(stage -> stage.stopping == 0)
            || cluster.time.since(job.closingSince) >= STOP_GRACE_MILLIS;
  }

  private boolean cannotAbort(Job job) {
    Task abort = job.abort.find(0);
    return job.abort.count(Task.State.GIVEN_UP) > 0
        || (abort != null && abort.losses >= Outcomes.MAX_LOSSES)
        || (job.abort.running.isEmpty()
            && cluster.time.since(job.closingSince) > abortPatienceMillis
            && cluster.capacity.countLargeEnough(job.abort.spec) == 0);
  }

  private void finish(Job job, JobState outcome, String diagnostics) {
    for (Attempt attempt : job.attempts()) {
      Failure reason =
          attempt.stopping != null
              ? attempt.stopping.getReason()
              : Attempts.failure(Failure.Cause.KILLED, "The job has ended.");
      attempts.end(attempt, AttemptState.ATTEMPT_KILLED, reason);
    }
    Action endJob = Roster.endJob(job.id);
    for (Presence presence : job.presences.values()) {
      if (presence.started) {
        presence.worker.mailbox.post(endJob);
      }
    }
    JobReport report = JobReports.finished(job, outcome, diagnostics, cluster.time.wall());
    JobSpec spec = job.spec;
    ledger.retire(job);
    cluster.journal.finish(job.number, report);
    cluster.journal.whenDurable(() -> onFinish.accept(spec, report));
    LOG.info("{} ended as {}. {}", job.id, outcome, diagnostics);
  }
}
