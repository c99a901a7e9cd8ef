package dev.drover.admin.daemon;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Ends daemons together with everything that they started. */
public final class Stopping {
  private static final Duration GRACE = Duration.ofSeconds(15);

  private Stopping() {}

  /** Asks first, then insists. Returns whether all are gone. */
  public static boolean stop(Collection<ProcessHandle> daemons) {
    List<ProcessHandle> known = withDescendants(daemons);
    daemons.forEach(ProcessHandle::destroy);
    Waiting.until(GRACE, () -> daemons.stream().noneMatch(Stopping::runs));
    List<ProcessHandle> left = withDescendants(known.stream().filter(Stopping::runs).toList());
    left.forEach(ProcessHandle::destroyForcibly);
    return Waiting.until(GRACE, () -> left.stream().noneMatch(Stopping::runs));
  }

  private static List<ProcessHandle> withDescendants(Collection<ProcessHandle> processes) {
    return processes.stream()
        .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
        .toList();
  }

  /** A process that has ended counts as alive until it is reaped, but has no program any more. */
  private static boolean runs(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }
}
