package dev.drover.jobtracker.simulation;

import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.CommitterTraits;
import dev.drover.protocol.message.CounterGroup;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.Split;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.message.TaskSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** A job to submit, and how its tasks will behave. Unless told otherwise, they behave well. */
public final class JobPlan {
  public final String id;
  final JobSpec.Builder spec;
  String owner = "ann";
  boolean taskCommitRepeatable = true;
  boolean jobCommitRepeatable = true;
  boolean deterministic = true;
  boolean mapsCommit;
  long commitMillis = 20;
  long recordsDroppedByReducers;
  ToLongFunction<AttemptId> millis = id -> 1000;
  Predicate<AttemptId> fails = id -> false;
  Function<AttemptId, List<CounterGroup>> counters = id -> List.of();
  private IntFunction<Split> split = map -> Split.getDefaultInstance();

  JobPlan(String id, int maps, int reduces) {
    this.id = id;
    TaskSpec task = TaskSpec.newBuilder().setCores(1).setMemoryMb(1024).setMaxAttempts(4).build();
    spec =
        JobSpec.newBuilder()
            .setJobId(id)
            .setMaps(maps)
            .setReduces(reduces)
            .setMap(task)
            .setReduce(task);
    mapsCommit = reduces == 0;
  }

  public JobPlan spec(Consumer<JobSpec.Builder> change) {
    change.accept(spec);
    return this;
  }

  /** Changes the map and reduce sides alike. */
  public JobPlan tasks(Consumer<TaskSpec.Builder> change) {
    change.accept(spec.getMapBuilder());
    change.accept(spec.getReduceBuilder());
    return this;
  }

  public JobPlan owner(String user) {
    owner = user;
    return this;
  }

  /** How long map and reduce attempts work, once they have their input. */
  public JobPlan taking(ToLongFunction<AttemptId> duration) {
    millis = duration;
    return this;
  }

  public JobPlan failing(Predicate<AttemptId> which) {
    fails = which;
    return this;
  }

  public JobPlan counting(Function<AttemptId, List<CounterGroup>> values) {
    counters = values;
    return this;
  }

  public JobPlan splits(IntFunction<Split> ofMap) {
    split = ofMap;
    return this;
  }

  public JobPlan committer(boolean repeatsTasks, boolean repeatsJob, long takesMillis) {
    taskCommitRepeatable = repeatsTasks;
    jobCommitRepeatable = repeatsJob;
    commitMillis = takesMillis;
    return this;
  }

  /** Each attempt of a map gives other records. */
  public JobPlan nondeterministic() {
    deterministic = false;
    return this;
  }

  public JobPlan withSideOutputFromMaps() {
    mapsCommit = true;
    return this;
  }

  public JobPlan withReducersDroppingARecord() {
    recordsDroppedByReducers = 1;
    return this;
  }

  public AttemptId attempt(TaskKind kind, int task, int attempt) {
    return AttemptId.newBuilder()
        .setJobId(id)
        .setKind(kind)
        .setTask(task)
        .setAttempt(attempt)
        .build();
  }

  TaskSpec sizeOf(TaskKind kind) {
    return kind == TaskKind.REDUCE ? spec.getReduce() : spec.getMap();
  }

  CommitterTraits traits() {
    return CommitterTraits.newBuilder()
        .setTaskCommitRepeatable(taskCommitRepeatable)
        .setJobCommitRepeatable(jobCommitRepeatable)
        .build();
  }

  /** Of what this attempt of a map sends to a partition. */
  long digest(int map, int attempt, int partition) {
    long mixed =
        (map * 1009L + (deterministic ? 0 : attempt) + 1) * 0x9E3779B97F4A7C15L + partition;
    return (mixed ^ mixed >>> 31) * 0xBF58476D1CE4E5B9L;
  }

  byte[] splitBytes() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      for (int map = 0; map < spec.getMaps(); map++) {
        split.apply(map).writeDelimitedTo(bytes);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
