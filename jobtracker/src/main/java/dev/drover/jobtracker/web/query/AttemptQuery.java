package dev.drover.jobtracker.web.query;

import dev.drover.jobtracker.view.AttemptSelection;
import dev.drover.jobtracker.view.Attempts;
import dev.drover.protocol.http.Request;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.TaskKind;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * Which attempts of a job a page or an API call asks for, and in what order.
 *
 * @param task negative for any
 * @param worker empty for any
 */
public record AttemptQuery(
    Optional<Kind> kind, Optional<State> state, int task, String worker, Order order) {

  /** The values of the parameter "kind". */
  public enum Kind {
    MAP(TaskKind.MAP),
    REDUCE(TaskKind.REDUCE),
    SETUP(TaskKind.JOB_SETUP),
    COMMIT(TaskKind.JOB_COMMIT),
    ABORT(TaskKind.JOB_ABORT);

    private final TaskKind taskKind;

    Kind(TaskKind taskKind) {
      this.taskKind = taskKind;
    }
  }

  /** The values of the parameter "state". */
  public enum State {
    RUNNING,
    SUCCEEDED,
    FAILED,
    KILLED,
    SPECULATIVE;

    boolean includes(AttemptDetail attempt) {
      return switch (this) {
        case RUNNING -> Attempts.isRunning(attempt);
        case SUCCEEDED -> Attempts.succeeded(attempt);
        case FAILED -> Attempts.failed(attempt);
        case KILLED -> attempt.getStatus().getState() == AttemptState.ATTEMPT_KILLED;
        case SPECULATIVE -> attempt.getSpeculative();
      };
    }
  }

  /** The values of the parameter "order". */
  public enum Order {
    TASK,
    LONGEST,
    LARGEST,
    LATEST
  }

  public static AttemptQuery from(Request request) {
    return new AttemptQuery(
        request.choice("kind", Kind.class),
        request.choice("state", State.class),
        request.count("task", -1, 0, Integer.MAX_VALUE),
        request.text("worker"),
        request.choice("order", Order.class).orElse(Order.TASK));
  }

  public AttemptSelection selection(Window window, long now) {
    Predicate<AttemptDetail> wanted =
        attempt ->
            (kind.isEmpty() || kind.get().taskKind == Attempts.kind(attempt))
                && (state.isEmpty() || state.get().includes(attempt))
                && (task < 0 || Attempts.id(attempt).getTask() == task)
                && (worker.isEmpty() || attempt.getWorkerId().equals(worker));
    ToLongFunction<AttemptDetail> rank =
        switch (order) {
          case TASK -> attempt -> 0;
          case LONGEST -> attempt -> -Attempts.millis(attempt, now);
          case LARGEST -> attempt -> -Attempts.inputBytes(attempt);
          case LATEST -> attempt -> -attempt.getStartTime();
        };
    return new AttemptSelection(wanted, rank, window.offset(), window.limit());
  }
}
