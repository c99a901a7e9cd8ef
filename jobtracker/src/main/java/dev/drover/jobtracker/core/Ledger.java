package dev.drover.jobtracker.core;

import com.google.protobuf.ByteString;
import dev.drover.jobtracker.sharing.Shares;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.JobRecord;
import dev.drover.protocol.message.MapOutputLocation;
import dev.drover.protocol.message.ShuffleTotals;
import dev.drover.protocol.message.TaskKind;
import java.util.Objects;

/** Applies records to jobs, as they are decided and again in recovery. It decides nothing. */
final class Ledger {
  private final Cluster cluster;
  private long turns;

  Ledger(Cluster cluster) {
    this.cluster = cluster;
  }

  void record(Job job, JobRecord.Builder change) {
    JobRecord record = change.build();
    cluster.journal.append(job.number, record);
    apply(job, record);
  }

  Job accept(long number, JobRecord.Accepted accepted, Splits splits) {
    Job job = new Job(number, accepted, splits, cluster.shares);
    cluster.jobs.put(job.id, job);
    count(job, 1);
    cluster.changedJobs.add(job);
    return job;
  }

  void apply(Job job, JobRecord record) {
    switch (record.getChangeCase()) {
      case LAUNCHED -> launched(job, record.getLaunched());
      case STOPPING -> stopping(attempt(job, record.getStopping().getId()), record.getStopping());
      case GRANTED -> granted(attempt(job, record.getGranted()));
      case ENDED ->
          ended(attempt(job, record.getEnded().getDetail().getStatus().getId()), record.getEnded());
      case OUTPUT_LOST -> outputLost(job, task(job, record.getOutputLost().getId()));
      case COUNTER_NAMED -> job.counterTable.add(record.getCounterNamed());
      case PRIORITY_CHANGED -> {
        job.priority = record.getPriorityChanged();
        job.share.setWeight(Shares.weightOf(job.priority));
      }
      case DOOMED -> {
        job.doom = record.getDoomed();
        job.closingSince = Time.NEVER;
        job.quiet = false;
      }
      case ACCEPTED, CHANGE_NOT_SET ->
          throw new IllegalStateException("A record out of place in " + job.id);
    }
    job.version++;
    cluster.changedJobs.add(job);
  }

  /** Drops a job whose attempts have all ended. */
  void retire(Job job) {
    job.presences.values().forEach(presence -> presence.worker.presences.remove(presence));
    cluster.shares.remove(job.share);
    cluster.jobs.remove(job.id);
    cluster.changedJobs.remove(job);
    count(job, -1);
  }

  private void count(Job job, int sign) {
    cluster.tasksOfUnfinishedJobs += (long) sign * (job.maps.size + job.reduces.size);
    cluster.jobsByLeastMemoryMb.merge(
        job.leastMemoryMb(), sign, (a, b) -> a + b == 0 ? null : a + b);
  }

  private void launched(Job job, JobRecord.Launched launch) {
    Stage stage = job.stage(launch.getId().getKind());
    Task task = stage.open(launch.getId().getTask());
    Worker worker = cluster.worker(launch.getWorkerId());
    Attempt attempt = new Attempt(job, task, worker, launch, cluster.time.now());
    task.launches++;
    task.running = Task.with(task.running, attempt);
    stage.running.add(attempt);
    stage.launches++;
    stage.lastLaunchAt = cluster.time.now();
    stage.review(task);
    worker.attempts.put(attempt.id, attempt);
    occupy(attempt, 1);
    // Set-up takes no turn, so that a small job's first map follows it at once.
    job.share.charge(stage.spec.getCores(), stage.isMapOrReduce() ? ++turns : 0);
    if (stage.kind == TaskKind.MAP) {
      job.mapsByLocality[launch.getLocalityValue()]++;
    }
    if (job.startTime == 0) {
      job.startTime = launch.getTime();
    }
  }

  private static void stopping(Attempt attempt, JobRecord.Stopping stopping) {
    attempt.stopping = stopping;
    attempt.stage.stopping++;
    attempt.stage.review(attempt.task);
  }

  private static void granted(Attempt attempt) {
    attempt.task.grantHolder = attempt;
    // A commit that has begun must be finished, even if no reducer needs this map any more.
    attempt.stage.move(attempt.task, Task.State.UNFINISHED);
    attempt.stage.review(attempt.task);
  }

  private void ended(Attempt attempt, JobRecord.Ended ended) {
    Job job = attempt.job;
    Stage stage = attempt.stage;
    Task task = attempt.task;
    AttemptDetail detail = ended.getDetail();
    AttemptStatus status = detail.getStatus();
    boolean wasGranted = attempt.isGranted();
    release(attempt);
    stage.attemptMillis += Math.max(0, detail.getFinishTime() - detail.getStartTime());
    if (stage.isMapOrReduce()) {
      job.events++;
    } else {
      job.ownTaskEvents++;
    }
    if (status.getState() == AttemptState.ATTEMPT_SUCCEEDED) {
      task.hasCommitted |= wasGranted;
      succeeded(attempt, status, ended.getCounters());
    } else if (status.getState() == AttemptState.ATTEMPT_FAILED) {
      failed(attempt);
    } else {
      stage.killedAttempts++;
      Failure.Cause cause = status.getFailure().getCause();
      task.losses += cause == Failure.Cause.WORKER_LOST || cause == Failure.Cause.FETCH ? 1 : 0;
    }
    stage.review(task);
  }

  private void release(Attempt attempt) {
    if (attempt.isGranted()) {
      attempt.task.grantHolder = null;
    }
    attempt.task.running = Task.without(attempt.task.running, attempt);
    attempt.stage.running.remove(attempt);
    attempt.stage.stopping -= attempt.isStopping() ? 1 : 0;
    attempt.worker.attempts.remove(attempt.id);
    occupy(attempt, -1);
    attempt.job.share.charge(-attempt.stage.spec.getCores());
  }

  private void occupy(Attempt attempt, int sign) {
    Worker worker = attempt.worker;
    worker.usedCores += sign * attempt.stage.spec.getCores();
    worker.usedMemoryMb += sign * attempt.stage.spec.getMemoryMb();
    cluster.capacity.update(worker);
    Presence presence = attempt.job.presenceOn(worker);
    if (attempt.stage.kind == TaskKind.REDUCE) {
      presence.runningReducers += sign;
      if (presence.runningReducers > 0) {
        attempt.job.mapOutputs.readers.add(presence);
      } else {
        attempt.job.mapOutputs.readers.remove(presence);
      }
    }
  }

  private void succeeded(Attempt attempt, AttemptStatus status, ByteString counters) {
    Job job = attempt.job;
    Task task = attempt.task;
    attempt.stage.move(task, Task.State.SUCCEEDED);
    task.winner = attempt.id.getAttempt();
    task.winnerRanOn = attempt.worker;
    task.failedOn = Task.without(task.failedOn, attempt.worker);
    if (attempt.stage.isMapOrReduce()) {
      replaceResult(attempt, counters, status.getShuffle());
    }
    if (attempt.stage == job.setup) {
      job.committer = status.getCommitter();
    } else if (attempt.feedsReducers()) {
      job.presenceOn(attempt.worker).maps.add(task);
      job.mapsDoneAt = cluster.time.now();
      job.mapOutputs.publish(
          task.index,
          task.winner,
          MapOutputLocation.newBuilder()
              .setWorkerId(attempt.worker.id)
              .setHost(attempt.worker.info().getShuffleAddress())
              .setPort(attempt.worker.info().getShufflePort())
              .build());
    }
  }

  private void failed(Attempt attempt) {
    Stage stage = attempt.stage;
    Task task = attempt.task;
    stage.failedAttempts++;
    task.failures++;
    task.failedAt = cluster.time.now();
    if (!task.failedOn.contains(attempt.worker)) {
      task.failedOn = Task.with(task.failedOn, attempt.worker);
    }
    if (task.failures >= stage.spec.getMaxAttempts()
        && task.needsRunning()
        && task.grantHolder == null) {
      stage.move(task, Task.State.GIVEN_UP);
      replaceResult(attempt, ByteString.EMPTY, ShuffleTotals.getDefaultInstance());
      if (attempt.feedsReducers()) {
        publishAbsence(attempt.job, task, MapOutputLocation.State.SKIPPED);
      }
    }
  }

  private static void replaceResult(Attempt attempt, ByteString counters, ShuffleTotals shuffle) {
    Job job = attempt.job;
    Task task = attempt.task;
    job.counterTable.subtract(job.counterTotals, task.counters);
    job.counterTotals = job.counterTable.merge(job.counterTotals, counters);
    // Only such a task runs again after it has succeeded.
    task.counters = attempt.feedsReducers() ? counters : ByteString.EMPTY;
    attempt.stage.shuffleRecords += shuffle.getRecords() - task.shuffleRecords;
    attempt.stage.shuffleDigest += shuffle.getDigest() - task.shuffleDigest;
    task.shuffleRecords = shuffle.getRecords();
    task.shuffleDigest = shuffle.getDigest();
  }

  private static void outputLost(Job job, Task map) {
    job.maps.move(map, Task.State.OUTPUT_LOST);
    job.maps.killedAttempts++;
    job.events++;
    job.hasLostOutput = true;
    map.losses++;
    job.maps.review(map);
    publishAbsence(job, map, MapOutputLocation.State.LOST);
  }

  private static void publishAbsence(Job job, Task map, MapOutputLocation.State state) {
    job.mapOutputs.publish(
        map.index, Math.max(0, map.winner), MapOutputLocation.newBuilder().setState(state).build());
  }

  private static Task task(Job job, AttemptId id) {
    return Objects.requireNonNull(job.stage(id.getKind()).find(id.getTask()), "Never launched");
  }

  private static Attempt attempt(Job job, AttemptId id) {
    for (Attempt attempt : task(job, id).running) {
      if (attempt.id.getAttempt() == id.getAttempt()) {
        return attempt;
      }
    }
    throw new IllegalStateException("Not running: " + id);
  }
}
