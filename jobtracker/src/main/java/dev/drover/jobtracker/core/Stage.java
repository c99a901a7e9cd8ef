package dev.drover.jobtracker.core;

import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.message.TaskSpec;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A job's tasks of one kind. Set-up, commit and abort are stages of one task. */
final class Stage {
  final TaskKind kind;
  final TaskSpec spec;
  final int size;
  final BitSet unlaunched;

  /** Tasks that were launched before and need another attempt. */
  final Set<Task> retries = new LinkedHashSet<>();

  /** Tasks whose one attempt is so slow that they should get a rival. */
  final Set<Task> stragglers = new LinkedHashSet<>();

  /** Oldest first. */
  final Set<Attempt> running = new LinkedHashSet<>();

  int stopping;
  int launches;
  int failedAttempts;
  int killedAttempts;
  long attemptMillis;
  long lastLaunchAt;

  /** Sums over the tasks' latest winners. */
  long shuffleRecords;

  long shuffleDigest;

  final Pace pace = new Pace();

  private final @Nullable Task[] tasks;
  private final Map<Task.State, Integer> tasksByState = new EnumMap<>(Task.State.class);
  private int unlaunchedCount;
  private int firstUnlaunched;

  Stage(TaskKind kind, TaskSpec spec, int size) {
    this.kind = kind;
    this.spec = spec;
    this.size = size;
    tasks = new Task[size];
    unlaunched = new BitSet(size);
    unlaunched.set(0, size);
    unlaunchedCount = size;
    tasksByState.put(Task.State.UNFINISHED, size);
  }

  boolean isMapOrReduce() {
    return kind == TaskKind.MAP || kind == TaskKind.REDUCE;
  }

  /** Null if there is no such task, or it has never been launched. */
  @Nullable Task find(int index) {
    return index >= 0 && index < size ? tasks[index] : null;
  }

  Task open(int index) {
    Task task = tasks[index];
    if (task == null) {
      task = new Task(index);
      tasks[index] = task;
      unlaunched.clear(index);
      unlaunchedCount--;
    }
    return task;
  }

  /** The lowest task never launched, which among maps has the largest split, or -1. */
  int firstUnlaunched() {
    if (unlaunchedCount == 0) {
      return -1;
    }
    firstUnlaunched = unlaunched.nextSetBit(firstUnlaunched);
    return firstUnlaunched;
  }

  void move(Task task, Task.State state) {
    tasksByState.merge(task.state, -1, Integer::sum);
    tasksByState.merge(state, 1, Integer::sum);
    task.state = state;
  }

  /** To be called after any change to a task. */
  void review(Task task) {
    stragglers.remove(task);
    if (task.needsAttempt()) {
      retries.add(task);
    } else {
      retries.remove(task);
    }
  }

  int count(Task.State state) {
    return tasksByState.getOrDefault(state, 0);
  }

  /** Tasks that need no more running. */
  int done() {
    return count(Task.State.SUCCEEDED) + count(Task.State.GIVEN_UP);
  }

  boolean isFinished() {
    return count(Task.State.UNFINISHED) == 0;
  }

  int waiting() {
    return unlaunchedCount + retries.size() + stragglers.size();
  }

  /** Running attempts that have not been asked to stop. */
  int active() {
    return running.size() - stopping;
  }

  boolean hasTooManyGivenUp() {
    return count(Task.State.GIVEN_UP) * 100L > (long) spec.getMaxFailurePercent() * size;
  }

  String noun() {
    return switch (kind) {
      case MAP -> "map";
      case REDUCE -> "reduce";
      case JOB_SETUP -> "job set-up";
      case JOB_COMMIT -> "job commit";
      case JOB_ABORT, UNRECOGNIZED -> "job abort";
    };
  }
}
