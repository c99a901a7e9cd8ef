package dev.drover.jobtracker.service;

import dev.drover.jobtracker.view.Attempts;
import dev.drover.jobtracker.view.JobAttempts;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.TaskKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A job's ended attempts in bounded memory. Failures, reducers and maps are thinned apart, so that
 * the many do not crowd out the few.
 */
final class AttemptSample {
  private final Group failures = new Group(10_000);
  private final Group reducers = new Group(30_000);
  private final Group maps = new Group(120_000);

  /** Ascends by kind, task and attempt. */
  static long key(AttemptDetail attempt) {
    AttemptId id = Attempts.id(attempt);
    return (long) id.getKindValue() << 60 | (long) id.getTask() << 29 | id.getAttempt();
  }

  /** Replaces an earlier end of the same attempt. */
  void add(AttemptDetail attempt) {
    if (Attempts.failed(attempt)) {
      failures.add(attempt);
    } else {
      (Attempts.kind(attempt) == TaskKind.REDUCE ? reducers : maps).add(attempt);
    }
  }

  /** Adds those of the running attempts that are not known to have ended since they were listed. */
  JobAttempts with(List<AttemptDetail> running) {
    List<Group> groups = List.of(maps, reducers, failures);
    List<AttemptDetail> all = new ArrayList<>();
    groups.forEach(group -> all.addAll(group.attempts.values()));
    for (AttemptDetail attempt : running) {
      if (groups.stream().noneMatch(group -> group.attempts.containsKey(key(attempt)))) {
        all.add(attempt);
      }
    }
    return new JobAttempts(all, groups.stream().allMatch(group -> group.halvings == 0));
  }

  /** Whenever it is full, it gives up half of its tasks, each with all its attempts. */
  private static final class Group {
    private static final long MAX_BYTES = 32 << 20;

    /** Fibonacci hashing spreads the kept tasks evenly, and in step with no round of workers. */
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    final Map<Long, AttemptDetail> attempts = new LinkedHashMap<>();
    int halvings;

    private final int maxAttempts;
    private long bytes;

    Group(int maxAttempts) {
      this.maxAttempts = maxAttempts;
    }

    void add(AttemptDetail attempt) {
      if (!keeps(attempt)) {
        return;
      }
      AttemptDetail replaced = attempts.put(key(attempt), attempt);
      bytes += attempt.getSerializedSize() - (replaced == null ? 0 : replaced.getSerializedSize());
      while (attempts.size() > maxAttempts || bytes > MAX_BYTES) {
        halvings++;
        attempts.values().removeIf(kept -> !keeps(kept));
        bytes = attempts.values().stream().mapToLong(AttemptDetail::getSerializedSize).sum();
      }
    }

    /** Task 0 goes last: it is the map with the largest split, or the set-up, commit or abort. */
    private boolean keeps(AttemptDetail attempt) {
      return Integer.numberOfLeadingZeros(Attempts.id(attempt).getTask() * GOLDEN_RATIO)
          >= halvings;
    }
  }
}
