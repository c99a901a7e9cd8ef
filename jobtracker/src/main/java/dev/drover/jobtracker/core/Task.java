package dev.drover.jobtracker.core;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task that has been launched at least once. There may be millions, so it is kept small. */
final class Task {
  enum State {
    /** The job cannot finish without another attempt that succeeds. */
    UNFINISHED,
    SUCCEEDED,
    /** A map that succeeded, and must run again only for reducers that have not finished. */
    OUTPUT_LOST,
    /** It used up its attempts. */
    GIVEN_UP
  }

  final int index;
  State state = State.UNFINISHED;
  int launches;
  int failures;
  long failedAt;

  /** Attempts and outputs that went with a worker, or could not be fetched. */
  int losses;

  List<Attempt> running = List.of();
  List<Worker> failedOn = List.of();

  /** The one attempt that may commit. No other is launched until it has ended. */
  @Nullable Attempt grantHolder;

  boolean hasCommitted;

  /** The latest attempt to succeed, or -1. Its figures below stand until another succeeds. */
  int winner = -1;

  @Nullable Worker winnerRanOn;
  ByteString counters = ByteString.EMPTY;
  long shuffleRecords;
  long shuffleDigest;

  Task(int index) {
    this.index = index;
  }

  boolean needsRunning() {
    return state == State.UNFINISHED || state == State.OUTPUT_LOST;
  }

  boolean needsAttempt() {
    if (!needsRunning() || grantHolder != null) {
      return false;
    }
    for (Attempt attempt : running) {
      if (!attempt.isStopping()) {
        return false;
      }
    }
    return true;
  }

  boolean hasOutputOn(Worker worker) {
    return state == State.SUCCEEDED && winnerRanOn == worker;
  }

  /** These lists are replaced, not changed: they are nearly always empty, and safe to iterate. */
  static <T> List<T> with(List<T> list, T element) {
    List<T> longer = new ArrayList<>(list);
    longer.add(element);
    return List.copyOf(longer);
  }

  static <T> List<T> without(List<T> list, T element) {
    List<T> shorter = new ArrayList<>(list);
    shorter.remove(element);
    return List.copyOf(shorter);
  }
}
