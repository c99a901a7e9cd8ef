package dev.drover.jobtracker.service;

import dev.drover.jobtracker.view.Figures;
import dev.drover.jobtracker.view.JobAttempts;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.TaskKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A job's ended attempts in bounded memory. Failures, reducers and maps are thinned apart, so that
 * the many do not crowd out the few.
 */
final class AttemptSample {
  private final Group failures = new Group(10_000);
  private final Group reducers = new Group(30_000);
  private final Group maps = new Group(120_000);

  /** A map whose output is lost ends a second time, as killed, which replaces its success. */
  void add(Figures attempt) {
    if (attempt.failed()) {
      failures.add(attempt);
    } else {
      (attempt.kind() == TaskKind.REDUCE ? reducers : maps).add(attempt);
    }
  }

  /**
   * Adds the job's own ended attempts, and those of the running ones that are not known to have
   * ended since they were listed.
   */
  JobAttempts with(List<Figures> own, List<Figures> running) {
    List<Group> groups = List.of(maps, reducers, failures);
    List<Figures> all = new ArrayList<>(own);
    groups.forEach(group -> all.addAll(group.current()));
    if (!running.isEmpty()) {
      Map<Long, Figures> stillRunning = new LinkedHashMap<>();
      running.forEach(attempt -> stillRunning.put(attempt.key(), attempt));
      all.forEach(ended -> stillRunning.remove(ended.key()));
      all.addAll(stillRunning.values());
    }
    return new JobAttempts(all, groups.stream().allMatch(group -> group.halvings == 0));
  }

  /** Whenever it is full, it gives up half of its tasks, each with all its attempts. */
  private static final class Group {
    private static final long MAX_BYTES = 32 << 20;

    /** Fibonacci hashing spreads the kept tasks evenly, and in step with no round of workers. */
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    int halvings;

    private final List<Figures> attempts = new ArrayList<>();
    private final Set<Long> newlyKilled = new HashSet<>();
    private final int maxAttempts;
    private long bytes;

    Group(int maxAttempts) {
      this.maxAttempts = maxAttempts;
    }

    void add(Figures attempt) {
      if (!keeps(attempt)) {
        return;
      }
      attempts.add(attempt);
      bytes += attempt.storedBytes();
      if (attempt.state() == AttemptState.ATTEMPT_KILLED) {
        newlyKilled.add(attempt.key());
      }
      while (attempts.size() > maxAttempts || bytes > MAX_BYTES) {
        halvings++;
        remove(kept -> !keeps(kept));
      }
    }

    List<Figures> current() {
      if (!newlyKilled.isEmpty()) {
        remove(kept -> kept.succeeded() && newlyKilled.contains(kept.key()));
        newlyKilled.clear();
      }
      return attempts;
    }

    private void remove(Predicate<Figures> unwanted) {
      attempts.removeIf(unwanted);
      bytes = attempts.stream().mapToLong(Figures::storedBytes).sum();
    }

    /** Task 0 goes last: it is the map with the largest split. */
    private boolean keeps(Figures attempt) {
      return Integer.numberOfLeadingZeros(attempt.task() * GOLDEN_RATIO) >= halvings;
    }
  }
}
