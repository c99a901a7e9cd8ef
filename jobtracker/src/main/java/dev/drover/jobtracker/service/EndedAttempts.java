package dev.drover.jobtracker.service;

import dev.drover.jobtracker.store.History;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import java.lang.ref.SoftReference;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The ended attempts of the jobs last looked at, so that another look reads only what is new. */
final class EndedAttempts {
  private static final int JOBS = 4;

  /** Smaller jobs are read again each time. */
  private static final int WORTH_KEEPING = 1000;

  private static final class Known {
    final Map<Long, AttemptDetail> attempts = new LinkedHashMap<>();
    int events;
  }

  private final History history;
  private final Map<Long, SoftReference<Known>> jobs = new LinkedHashMap<>();

  EndedAttempts(History history) {
    this.history = history;
  }

  /** Adds those of the running attempts that have not ended since they were listed. */
  synchronized List<AttemptDetail> with(History.Entry job, List<AttemptDetail> running) {
    SoftReference<Known> kept = jobs.remove(job.number());
    Known known = kept == null ? null : kept.get();
    known = known == null ? new Known() : known;
    List<AttemptDetail> events = history.events(job, known.events, Integer.MAX_VALUE);
    known.events += events.size();
    for (List<AttemptDetail> ended : List.of(history.ownAttempts(job), events)) {
      for (AttemptDetail attempt : ended) {
        known.attempts.put(key(attempt), attempt);
      }
    }
    if (known.events >= WORTH_KEEPING) {
      jobs.put(job.number(), new SoftReference<>(known));
      if (jobs.size() > JOBS) {
        jobs.remove(jobs.keySet().iterator().next());
      }
    }
    Map<Long, AttemptDetail> ended = known.attempts;
    return Stream.concat(
            ended.values().stream(),
            running.stream().filter(attempt -> !ended.containsKey(key(attempt))))
        .toList();
  }

  private static long key(AttemptDetail attempt) {
    AttemptId id = attempt.getStatus().getId();
    return (long) id.getKindValue() << 60 | (long) id.getAttempt() << 32 | id.getTask();
  }
}
