package dev.drover.jobtracker.core;

import static dev.drover.jobtracker.counters.CounterTable.MAX_COUNTERS;
import static dev.drover.protocol.message.AttemptState.ATTEMPT_FAILED;
import static dev.drover.protocol.message.AttemptState.ATTEMPT_KILLED;
import static dev.drover.protocol.message.AttemptState.ATTEMPT_SUCCEEDED;

import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptReport;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.CounterName;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.JobRecord;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.naming.AttemptNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What follows from an attempt's report, or from its loss, for its task and its job. */
final class Outcomes {
  /** How often a task's work may be lost before it is taken to be what brings workers down. */
  static final int MAX_LOSSES = 16;

  /** For how many failed attempts of one stage the ends of the logs are kept. */
  private static final int MAX_LOG_TAILS = 1000;

  private final Cluster cluster;
  private final Ledger ledger;
  private final Attempts attempts;
  private final Reputations reputations;

  Outcomes(Cluster cluster, Ledger ledger, Attempts attempts, Reputations reputations) {
    this.cluster = cluster;
    this.ledger = ledger;
    this.attempts = attempts;
    this.reputations = reputations;
  }

  void reported(Attempt attempt, AttemptReport report) {
    AttemptStatus status = report.getStatus();
    Job job = attempt.job;
    attempt.confirmed = true;
    attempt.update(status);
    if (status.getCountersCount() > 0) {
      attempt.counters =
          job.counterTable.pack(status.getCountersList(), name -> admit(attempt, name));
    }
    job.version++;
    switch (status.getState()) {
      case ATTEMPT_COMMIT_PENDING -> askedToCommit(attempt);
      case ATTEMPT_SUCCEEDED -> {
        // What has been committed counts, even if it was asked to stop meanwhile.
        if (!attempt.isStopping() || (attempt.isGranted() && job.doom == null)) {
          succeeded(attempt);
        } else {
          stopped(attempt, ATTEMPT_KILLED, status.getFailure(), true);
        }
      }
      case ATTEMPT_FAILED, ATTEMPT_KILLED -> {
        stopped(attempt, status.getState(), status.getFailure(), true);
        if (report.getLogTailsCount() > 0
            && (attempt.stage.failedAttempts <= MAX_LOG_TAILS || isCulprit(attempt))) {
          cluster.journal.keepLogTails(job.number, attempt.id, report.getLogTailsList());
        }
      }
      case ATTEMPT_RUNNING, UNRECOGNIZED -> {}
    }
  }

  /** Ends an attempt whose worker will not report on it. */
  void lost(Attempt attempt, Failure reason, boolean mayHaveRun) {
    stopped(attempt, ATTEMPT_KILLED, reason, mayHaveRun);
  }

  void outputLost(Job job, Task map, Failure reason) {
    if (!job.needsMapOutput()) {
      return;
    }
    AttemptId id =
        AttemptId.newBuilder().setJobId(job.id).setTask(map.index).setAttempt(map.winner).build();
    ledger.record(
        job,
        JobRecord.newBuilder()
            .setOutputLost(
                JobRecord.OutputLost.newBuilder()
                    .setId(id)
                    .setReason(reason)
                    .setEvent(job.events)));
    checkLosses(job, map, id, reason, null);
  }

  private void askedToCommit(Attempt attempt) {
    if (attempt.isStopping()) {
      return;
    }
    if (attempt.task.hasCommitted && !attempt.job.committer.getTaskCommitRepeatable()) {
      fail(
          attempt.job,
          "%s had to run again because its map output was lost, but it has already committed output of its own, and the job's committer cannot repeat a commit. Run the job again."
              .formatted(AttemptNames.formatTask(attempt.id)),
          null);
    } else {
      attempts.grant(attempt);
    }
  }

  private void succeeded(Attempt attempt) {
    Task task = attempt.task;
    Result before = Result.of(task);
    long since = attempt.stage.kind == TaskKind.REDUCE ? attempt.job.mapsDoneAt : 0;
    attempt.stage.pace.add(
        cluster.time.since(Math.max(since, attempt.launchedAt)), attempt.inputBytes);
    AttemptDetail detail = attempts.end(attempt, ATTEMPT_SUCCEEDED, null);
    reputations.succeeded(attempt.worker, task.failedOn);
    for (Attempt rival : task.running) {
      attempts.kill(rival, attempt + " finished first.");
    }
    checkSameOutput(attempt, before, detail);
  }

  private void stopped(Attempt attempt, AttemptState reported, Failure why, boolean mayHaveRun) {
    Job job = attempt.job;
    Task task = attempt.task;
    JobRecord.Stopping stopping = attempt.stopping;
    // A reducer is not to blame for map output that it could not read.
    boolean failed =
        stopping != null
            ? stopping.getCountsAsFailure()
            : reported == ATTEMPT_FAILED && why.getCause() != Failure.Cause.FETCH;
    Failure failure = stopping != null ? stopping.getReason() : why;
    boolean unsafeToRepeat = mayHaveRun && mayHaveCommittedPart(attempt, why);
    boolean wasGivenUp = task.state == Task.State.GIVEN_UP;
    Result before = Result.of(task);
    AttemptDetail detail = attempts.end(attempt, failed ? ATTEMPT_FAILED : ATTEMPT_KILLED, failure);
    if (failed) {
      cluster.failedAttempts++;
      reputations.failed(attempt.worker, failure);
    }
    String where = " on " + attempt.worker.info().getHost() + ": " + failure.getSummary();
    if (unsafeToRepeat) {
      fail(job, describeBrokenCommit(attempt) + where, detail);
    } else if (failed && isFinal(attempt, failure)) {
      fail(job, subject(attempt) + " failed" + where, detail);
    } else if (task.state == Task.State.GIVEN_UP && !wasGivenUp) {
      if (!attempt.stage.isMapOrReduce() || attempt.stage.hasTooManyGivenUp()) {
        String times = task.failures == 1 ? " failed" : " failed " + task.failures + " times, last";
        fail(job, subject(attempt) + times + where, detail);
      }
      attempts.killAll(task.running, "Its task has failed too often.");
      checkSameOutput(attempt, before, detail);
    } else {
      checkLosses(job, task, attempt.id, failure, detail);
    }
  }

  private static boolean mayHaveCommittedPart(Attempt attempt, Failure why) {
    if (attempt.stage.kind == TaskKind.JOB_COMMIT) {
      return why.getCause() != Failure.Cause.LOCALIZATION
          && !attempt.job.committer.getJobCommitRepeatable();
    }
    return attempt.isGranted() && !attempt.job.committer.getTaskCommitRepeatable();
  }

  /** As in Hadoop, a committer that throws in job set-up is not called again. */
  private static boolean isFinal(Attempt attempt, Failure failure) {
    return failure.getFatal()
        || (attempt.stage.kind == TaskKind.JOB_SETUP
            && failure.getCause() == Failure.Cause.EXCEPTION);
  }

  private static String describeBrokenCommit(Attempt attempt) {
    return subject(attempt)
        + (attempt.stage.isMapOrReduce() ? " did not finish committing" : " did not finish")
        + ", and the job's committer cannot repeat a commit. Part of the output may be visible:"
        + " remove it and run the job again. It ended";
  }

  private static String subject(Attempt attempt) {
    return attempt.stage.isMapOrReduce()
        ? AttemptNames.formatTask(attempt.id)
        : "The " + attempt.stage.noun();
  }

  private void checkLosses(
      Job job, Task task, AttemptId id, Failure reason, @Nullable AttemptDetail culprit) {
    if (task.losses >= MAX_LOSSES && task.needsRunning()) {
      fail(
          job,
          "The work of %s was lost %d times. The last time: %s"
              .formatted(AttemptNames.formatTask(id), task.losses, reason.getSummary()),
          culprit);
    }
  }

  /** No reducer may end up with one attempt's records while another has a different one's. */
  private void checkSameOutput(Attempt map, @Nullable Result before, AttemptDetail detail) {
    Job job = map.job;
    if (before == null || before.equals(Result.of(map.task))) {
      return;
    }
    String problem =
        AttemptNames.formatTask(map.id)
            + " ran again after its output was lost, and gave different records";
    List<Attempt> reducers = List.copyOf(job.reduces.running);
    if (job.reduces.count(Task.State.SUCCEEDED) > 0
        || reducers.stream().anyMatch(Attempt::isGranted)) {
      fail(
          job,
          problem
              + ". Some reducers have already committed what they made of the first ones. Run the"
              + " job again, and make the mapper and partitioner deterministic if you can.",
          detail);
    } else {
      attempts.killAll(reducers, problem + ", so the reducers start again.");
      job.presences.values().forEach(presence -> job.mapOutputs.correct(presence, map.task.index));
    }
  }

  private boolean admit(Attempt attempt, CounterName name) {
    Job job = attempt.job;
    int asked = job.spec.getMaxCounters();
    int limit = asked > 0 ? Math.min(asked, MAX_COUNTERS) : MAX_COUNTERS;
    if (job.counterTable.hasRoomFor(name, limit)) {
      ledger.record(job, JobRecord.newBuilder().setCounterNamed(name));
      return true;
    }
    if (attempt.stage.isMapOrReduce() && job.phase() == Job.Phase.RUNNING) {
      fail(
          job,
          "The job has more than %d counters, most of them in the group '%s'. The first too many is '%s' in the group '%s', from %s. Use fewer, or raise mapreduce.job.counters.max (at most %d)."
              .formatted(
                  limit,
                  job.counterTable.largestGroup(),
                  name.getName(),
                  name.getGroup(),
                  attempt,
                  MAX_COUNTERS),
          null);
    }
    return false;
  }

  private static boolean isCulprit(Attempt attempt) {
    JobRecord.Doomed doom = attempt.job.doom;
    return doom != null && doom.getCulprit().getStatus().getId().equals(attempt.id);
  }

  /** Once every task has finished, only the job commit itself can still fail the job. */
  private void fail(Job job, String diagnostics, @Nullable AttemptDetail culprit) {
    boolean fromCommit =
        culprit != null && culprit.getStatus().getId().getKind() == TaskKind.JOB_COMMIT;
    if (job.commit.launches == 0 || fromCommit) {
      attempts.doom(job, JobState.JOB_FAILED, diagnostics, culprit);
    }
  }

  /**
   * What a map emitted. The number of records that it stored is no part of this: a combiner leaves
   * more or fewer of the same ones, by where the spills fall.
   */
  private record Result(long digest) {
    static @Nullable Result of(Task task) {
      return task.winner < 0 ? null : new Result(task.shuffleDigest);
    }
  }
}
