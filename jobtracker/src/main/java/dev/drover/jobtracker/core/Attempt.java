package dev.drover.jobtracker.core;

import com.google.protobuf.ByteString;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.JobRecord;
import dev.drover.protocol.message.Phase;
import dev.drover.protocol.message.Split;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.naming.AttemptNames;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An attempt from its launch until its worker reports its end or is lost. It holds its place. */
final class Attempt {
  final AttemptId id;
  final Job job;
  final Stage stage;
  final Task task;
  final Worker worker;
  final boolean speculative;
  final long startTime;
  final long launchedAt;
  final long inputBytes;

  /** Set once it has been asked to stop. */
  JobRecord.@Nullable Stopping stopping;

  /** The latest report, without its counters, progress and elapsed time. */
  AttemptStatus status;

  private float progress;
  private long elapsedMillis;

  ByteString counters = ByteString.EMPTY;

  /** False from a restart until the worker shows that the launch reached it. */
  boolean confirmed;

  boolean grantSent;

  /** For a reducer, since when it has failed to fetch from each worker. */
  Map<Worker, Long> fetchTrouble = Map.of();

  Attempt(Job job, Task task, Worker worker, JobRecord.Launched launch, long now) {
    this.id = launch.getId();
    this.job = job;
    this.stage = job.stage(id.getKind());
    this.task = task;
    this.worker = worker;
    this.speculative = launch.getSpeculative();
    this.startTime = launch.getTime();
    this.launchedAt = now;
    this.inputBytes = stage.kind == TaskKind.MAP ? job.splits.get(task.index).getLength() : 0;
    this.status = AttemptStatus.getDefaultInstance();
  }

  /**
   * Most reports change only the two numbers. Keeping each would give the garbage collector tens of
   * thousands of objects a second to copy, during which no heartbeat is answered.
   */
  void update(AttemptStatus report) {
    progress = report.getProgress();
    elapsedMillis = report.getElapsedMillis();
    AttemptStatus rest =
        report.toBuilder().setId(id).clearCounters().clearProgress().clearElapsedMillis().build();
    if (!rest.equals(status)) {
      status = rest;
    }
  }

  boolean isStopping() {
    return stopping != null;
  }

  boolean isGranted() {
    return task.grantHolder == this;
  }

  /** Whether it can be killed at no risk to the job's output. */
  boolean isExpendable() {
    return stage.isMapOrReduce() && !isStopping() && !isGranted();
  }

  boolean feedsReducers() {
    return stage == job.maps && job.reduces.size > 0;
  }

  boolean hasStarted() {
    return status.getPhasesCount() > 0;
  }

  /** Whether a reducer may still need map output. */
  boolean isFetching() {
    return !hasStarted()
        || status.getPhases(status.getPhasesCount() - 1).getPhaseValue() <= Phase.PHASE_FETCH_VALUE;
  }

  float progress() {
    return progress > 0 ? Math.min(1, progress) : 0;
  }

  /** Without counters. */
  AttemptDetail.Builder detail() {
    AttemptDetail.Builder detail =
        AttemptDetail.newBuilder()
            .setStatus(
                status.toBuilder().setId(id).setProgress(progress).setElapsedMillis(elapsedMillis))
            .setWorkerId(worker.id)
            .setHost(worker.info().getHost())
            .setStartTime(startTime)
            .setSpeculative(speculative);
    if (stage.kind == TaskKind.MAP) {
      Split split = job.splits.get(task.index);
      detail
          .setSplitDescription(split.getDescription())
          .setSplitLength(split.getLength())
          .setSplitUnsplittable(split.getUnsplittable());
    }
    return detail;
  }

  @Override
  public String toString() {
    return AttemptNames.format(id);
  }
}
