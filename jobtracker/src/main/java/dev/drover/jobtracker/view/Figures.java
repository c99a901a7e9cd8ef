package dev.drover.jobtracker.view;

import com.google.common.primitives.ImmutableLongArray;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.drover.protocol.heartbeat.WorkerSession;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.Phase;
import dev.drover.protocol.message.PhaseStart;
import dev.drover.protocol.message.TaskKind;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * What charts, findings and lists need of every attempt. They make many passes, and one over
 * 100,000 nested messages is spent waiting for memory.
 *
 * @param key ascends by kind, task and attempt
 * @param inputBytes the size of a map's split, or of what a reducer has fetched
 * @param workMillis without the time to launch and to fetch, which is mostly spent waiting
 * @param phaseStarts each is an offset, with the phase in the lowest bits
 * @param storedBytes of the whole attempt, if it came from the history
 */
public record Figures(
    long key,
    TaskKind kind,
    int task,
    AttemptState state,
    String worker,
    boolean speculative,
    boolean unsplittable,
    long startTime,
    long finishTime,
    long inputBytes,
    long shuffleBytes,
    long shuffleRecords,
    long workMillis,
    ImmutableLongArray phaseStarts,
    int storedBytes,
    Supplier<AttemptDetail> source) {

  private static final int PHASE_BITS = 8;
  private static final List<Phase> PHASES = List.of(Phase.values());

  public static Figures of(AttemptDetail attempt) {
    return read(attempt, 0, () -> attempt);
  }

  /** Keeps the bytes and not the message, which takes four times the memory. */
  public static Figures ofStored(byte[] attempt) {
    return read(parse(attempt), attempt.length, () -> parse(attempt));
  }

  /** For each reducer that has fetched its whole partition, one attempt that did, by number. */
  public static List<Figures> partitions(List<Figures> attempts) {
    TreeMap<Integer, Figures> byTask = new TreeMap<>();
    for (Figures attempt : attempts) {
      if (attempt.kind != TaskKind.REDUCE) {
        continue;
      }
      if (attempt.succeeded()) {
        byTask.put(attempt.task, attempt);
      } else if (attempt.workMillis > 0 && attempt.inputBytes > 0) {
        byTask.putIfAbsent(attempt.task, attempt);
      }
    }
    return List.copyOf(byTask.values());
  }

  /** The whole attempt, for the few that are shown. */
  public AttemptDetail detail() {
    return source.get();
  }

  public boolean running() {
    return !WorkerSession.hasEnded(state);
  }

  public boolean succeeded() {
    return state == AttemptState.ATTEMPT_SUCCEEDED;
  }

  public boolean failed() {
    return state == AttemptState.ATTEMPT_FAILED;
  }

  /** From launch to end on the JobTracker's clock, or until now. */
  public long millis(long now) {
    return Math.max(0, (finishTime > 0 ? finishTime : now) - startTime);
  }

  public Phase phase(int number) {
    return PHASES.get((int) (phaseStarts.get(number) & ((1 << PHASE_BITS) - 1)));
  }

  public long phaseOffsetMillis(int number) {
    return phaseStarts.get(number) >> PHASE_BITS;
  }

  private static Figures read(
      AttemptDetail attempt, int storedBytes, Supplier<AttemptDetail> source) {
    AttemptStatus status = attempt.getStatus();
    TaskKind kind = status.getId().getKind();
    int task = status.getId().getTask();
    ImmutableLongArray.Builder phases = ImmutableLongArray.builder(status.getPhasesCount());
    for (PhaseStart start : status.getPhasesList()) {
      phases.add(start.getOffsetMillis() << PHASE_BITS | PHASES.indexOf(start.getPhase()));
    }
    return new Figures(
        (long) status.getId().getKindValue() << 60
            | (long) task << 29
            | status.getId().getAttempt(),
        kind,
        task,
        status.getState(),
        attempt.getWorkerId().intern(),
        attempt.getSpeculative(),
        attempt.getSplitUnsplittable(),
        attempt.getStartTime(),
        attempt.getFinishTime(),
        kind == TaskKind.REDUCE ? status.getShuffle().getBytes() : attempt.getSplitLength(),
        status.getShuffle().getBytes(),
        status.getShuffle().getRecords(),
        workMillisOf(status),
        phases.build(),
        storedBytes,
        source);
  }

  private static long workMillisOf(AttemptStatus status) {
    for (PhaseStart start : status.getPhasesList()) {
      if (start.getPhase() != Phase.PHASE_LAUNCH && start.getPhase() != Phase.PHASE_FETCH) {
        return Math.max(0, status.getElapsedMillis() - start.getOffsetMillis());
      }
    }
    return 0;
  }

  private static AttemptDetail parse(byte[] attempt) {
    try {
      return AttemptDetail.parseFrom(attempt);
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException("An attempt in the job history is damaged", e);
    }
  }
}
