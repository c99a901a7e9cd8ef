package dev.drover.jobtracker.service;

import dev.drover.jobtracker.store.History;
import dev.drover.jobtracker.view.AttemptSelection;
import dev.drover.jobtracker.view.Figures;
import dev.drover.jobtracker.view.JobAttempts;
import dev.drover.protocol.message.ListAttemptsResponse;
import java.lang.ref.SoftReference;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.ObjIntConsumer;

/**
 * Joins a job's running attempts with its ended ones from the history, in bounded memory however
 * many there are. Large jobs are read one at a time, and the last few remembered, so that another
 * look reads only what is new.
 */
final class AttemptReader {
  private static final int REMEMBERED_JOBS = 4;

  /** Smaller jobs are read again each time, and wait for no other. */
  private static final int LARGE_JOB_EVENTS = 5000;

  private static final int NOT_ENDED = Integer.MIN_VALUE;

  private static final class Known {
    final AttemptSample sample = new AttemptSample();
    int events;
  }

  /** Stands in for an attempt, at a tenth of its size. */
  private record Ranked(long rank, long key, int event) {
    static final Comparator<Ranked> ORDER =
        Comparator.comparingLong(Ranked::rank).thenComparingLong(Ranked::key);
  }

  private final History history;
  private final Map<Long, SoftReference<Known>> largeJobs = new LinkedHashMap<>();
  private final Object scanning = new Object();

  AttemptReader(History history) {
    this.history = history;
  }

  JobAttempts sample(History.Entry job, List<Figures> running) {
    if (history.eventCount(job) < LARGE_JOB_EVENTS) {
      return update(new Known(), job, running);
    }
    synchronized (largeJobs) {
      SoftReference<Known> kept = largeJobs.remove(job.number());
      Known known = kept == null ? null : kept.get();
      known = known == null ? new Known() : known;
      largeJobs.put(job.number(), new SoftReference<>(known));
      if (largeJobs.size() > REMEMBERED_JOBS) {
        largeJobs.remove(largeJobs.keySet().iterator().next());
      }
      return update(known, job, running);
    }
  }

  ListAttemptsResponse select(
      History.Entry job, List<Figures> running, AttemptSelection selection) {
    JobAttempts attempts = sample(job, running);
    if (attempts.complete()) {
      return selection.from(attempts.list());
    }
    synchronized (scanning) {
      return scan(job, running, selection);
    }
  }

  private JobAttempts update(Known known, History.Entry job, List<Figures> running) {
    history.forEachAttempt(
        job,
        known.events,
        (attempt, event) -> {
          known.sample.add(attempt);
          known.events = event + 1;
        });
    return known.sample.with(history.ownAttempts(job), running);
  }

  /** Ranks every attempt, and then reads again those that are on the page. */
  private ListAttemptsResponse scan(
      History.Entry job, List<Figures> running, AttemptSelection selection) {
    ListAttemptsResponse.Builder page = ListAttemptsResponse.newBuilder();
    Queue<Ranked> best = new PriorityQueue<>(Ranked.ORDER.reversed());
    ObjIntConsumer<Figures> consider =
        (attempt, event) -> {
          if (selection.wanted().test(attempt)) {
            page.setTotal(page.getTotal() + 1);
            best.add(new Ranked(selection.rank().applyAsLong(attempt), attempt.key(), event));
            if (best.size() - selection.limit() > selection.offset()) {
              best.remove();
            }
          }
        };
    Map<Long, Figures> stillRunning = new HashMap<>();
    running.forEach(attempt -> stillRunning.put(attempt.key(), attempt));
    history.forEachAttempt(
        job,
        Integer.MIN_VALUE,
        (attempt, event) -> {
          stillRunning.remove(attempt.key());
          consider.accept(attempt, event);
        });
    stillRunning.values().forEach(attempt -> consider.accept(attempt, NOT_ENDED));

    while (best.size() > selection.offset()) {
      Ranked last = best.remove();
      Figures live = stillRunning.get(last.key);
      // A job that leaves the history meanwhile gives a shorter page.
      (live != null ? List.of(live.detail()) : history.events(job, last.event, 1))
          .forEach(attempt -> page.addAttempts(0, attempt));
    }
    return page.build();
  }
}
