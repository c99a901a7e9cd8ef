package dev.drover.jobtracker.web.query;

import dev.drover.jobtracker.view.AttemptSelection;
import dev.drover.jobtracker.view.Figures;
import dev.drover.protocol.http.Request;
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

    boolean includes(Figures attempt) {
      return switch (this) {
        case RUNNING -> attempt.running();
        case SUCCEEDED -> attempt.succeeded();
        case FAILED -> attempt.failed();
        case KILLED -> attempt.state() == AttemptState.ATTEMPT_KILLED;
        case SPECULATIVE -> attempt.speculative();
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
    Predicate<Figures> wanted =
        attempt ->
            (kind.isEmpty() || kind.get().taskKind == attempt.kind())
                && (state.isEmpty() || state.get().includes(attempt))
                && (task < 0 || attempt.task() == task)
                && (worker.isEmpty() || attempt.worker().equals(worker));
    ToLongFunction<Figures> rank =
        switch (order) {
          case TASK -> attempt -> 0;
          case LONGEST -> attempt -> -attempt.millis(now);
          case LARGEST -> attempt -> -attempt.inputBytes();
          case LATEST -> attempt -> -attempt.startTime();
        };
    return new AttemptSelection(wanted, rank, window.offset(), window.limit());
  }
}
