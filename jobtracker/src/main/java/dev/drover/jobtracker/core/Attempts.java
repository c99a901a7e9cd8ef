package dev.drover.jobtracker.core;

import dev.drover.jobtracker.core.Placement.Choice;
import dev.drover.protocol.message.Action;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.CommitTaskAction;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.JobRecord;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.KillTaskAction;
import dev.drover.protocol.message.LaunchTaskAction;
import dev.drover.protocol.message.TaskKind;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The steps of an attempt's life. Each is recorded, and the worker told. */
final class Attempts {
  private final Cluster cluster;
  private final Ledger ledger;

  Attempts(Cluster cluster, Ledger ledger) {
    this.cluster = cluster;
    this.ledger = ledger;
  }

  static Failure failure(Failure.Cause cause, String summary) {
    return Failure.newBuilder().setCause(cause).setSummary(summary).build();
  }

  void launch(Job job, Stage stage, Choice choice) {
    Task earlier = stage.find(choice.task());
    Worker worker = choice.worker();
    AttemptId id =
        AttemptId.newBuilder()
            .setJobId(job.id)
            .setKind(stage.kind)
            .setTask(choice.task())
            .setAttempt(earlier == null ? 0 : earlier.launches)
            .build();
    ledger.record(
        job,
        JobRecord.newBuilder()
            .setLaunched(
                JobRecord.Launched.newBuilder()
                    .setId(id)
                    .setWorkerId(worker.id)
                    .setTime(cluster.time.wall())
                    .setSpeculative(choice.speculative())
                    .setLocality(choice.locality())));
    Objects.requireNonNull(worker.attempts.get(id)).confirmed = true;
    cluster.launches++;

    Presence presence = job.presenceOn(worker);
    if (!presence.started) {
      presence.started = true;
      worker.mailbox.post(Action.newBuilder().setStartJob(job.descriptor).build());
    }
    LaunchTaskAction.Builder launch = LaunchTaskAction.newBuilder().setId(id);
    if (stage.kind == TaskKind.MAP) {
      launch.setSplit(job.splits.get(choice.task()).toBuilder().clearHosts());
    } else if (stage.kind == TaskKind.REDUCE) {
      job.mapOutputs.catchUp(presence, cluster.time.now());
    }
    launch.setJobWasKilled(job.doom != null && job.doom.getOutcome() == JobState.JOB_KILLED);
    worker.mailbox.post(Action.newBuilder().setLaunchTask(launch).build());
  }

  /** Stops an attempt without holding it against its task. */
  void kill(Attempt attempt, String reason) {
    stop(attempt, failure(Failure.Cause.KILLED, reason), false);
  }

  void stop(Attempt attempt, Failure reason, boolean countsAsFailure) {
    if (!attempt.isStopping()) {
      ledger.record(
          attempt.job,
          JobRecord.newBuilder()
              .setStopping(
                  JobRecord.Stopping.newBuilder()
                      .setId(attempt.id)
                      .setReason(reason)
                      .setCountsAsFailure(countsAsFailure)));
      sendKill(attempt);
    }
  }

  void sendKill(Attempt attempt) {
    String reason = Objects.requireNonNull(attempt.stopping).getReason().getSummary();
    attempt.worker.mailbox.post(
        Action.newBuilder()
            .setKillTask(KillTaskAction.newBuilder().setId(attempt.id).setReason(reason))
            .build());
  }

  void grant(Attempt attempt) {
    if (!attempt.isGranted()) {
      ledger.record(attempt.job, JobRecord.newBuilder().setGranted(attempt.id));
      for (Attempt rival : attempt.task.running) {
        if (rival != attempt) {
          kill(rival, attempt + " finished first.");
        }
      }
    }
    if (!attempt.grantSent && attempt.worker.mailbox.isOpen()) {
      attempt.grantSent = true;
      attempt.worker.mailbox.post(
          Action.newBuilder()
              .setCommitTask(CommitTaskAction.newBuilder().setId(attempt.id))
              .build());
    }
  }

  /** Records the end and nothing more: {@link Outcomes} knows what follows from one. */
  AttemptDetail end(Attempt attempt, AttemptState state, @Nullable Failure failure) {
    Job job = attempt.job;
    AttemptDetail.Builder builder = attempt.detail().setFinishTime(cluster.time.wall());
    builder.getStatusBuilder().setState(state).clearFetchFailures().clearFailure();
    if (failure != null) {
      builder.getStatusBuilder().setFailure(failure);
    } else {
      builder.getStatusBuilder().setProgress(1);
    }
    AttemptDetail detail = builder.build();
    ledger.record(
        job,
        JobRecord.newBuilder()
            .setEnded(
                JobRecord.Ended.newBuilder()
                    .setDetail(detail)
                    .setCounters(attempt.counters)
                    .setEvent(
                        attempt.stage.isMapOrReduce() ? job.events : -1 - job.ownTaskEvents)));
    return detail;
  }

  /** Decides that the job will not succeed, unless that is decided already. */
  void doom(Job job, JobState outcome, String diagnostics, @Nullable AttemptDetail culprit) {
    if (job.doom != null) {
      return;
    }
    JobRecord.Doomed.Builder doom =
        JobRecord.Doomed.newBuilder().setOutcome(outcome).setDiagnostics(diagnostics);
    if (culprit != null) {
      doom.setCulprit(culprit);
    }
    ledger.record(job, JobRecord.newBuilder().setDoomed(doom));
    killAll(
        job.attempts(), outcome == JobState.JOB_KILLED ? "The job was killed." : "The job failed.");
  }

  void killAll(List<Attempt> attempts, String reason) {
    attempts.forEach(attempt -> kill(attempt, reason));
  }
}
