package dev.drover.jobtracker.core;

import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.FetchFailure;
import dev.drover.protocol.settings.JobTrackerSettings;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets a job past map output that its reducers cannot read. Damaged output is made again at once.
 * When a link stays broken, the job leaves the one of the two workers that has failed with more
 * others, so in the end it runs on workers that all reach each other, if only on one.
 */
final class FetchFailures {
  private static final Logger LOG = LoggerFactory.getLogger(FetchFailures.class);

  private final Cluster cluster;
  private final Attempts attempts;
  private final Outcomes outcomes;
  private final long patienceMillis;

  FetchFailures(Cluster cluster, Attempts attempts, Outcomes outcomes) {
    this.cluster = cluster;
    this.attempts = attempts;
    this.outcomes = outcomes;
    this.patienceMillis = cluster.settings.get(JobTrackerSettings.FETCH_PATIENCE).toMillis();
  }

  /** Takes note of the failures in a reducer's latest report. */
  void reported(Attempt reducer) {
    Map<Worker, Long> earlier = reducer.fetchTrouble;
    reducer.fetchTrouble = Map.of();
    if (reducer.status.getFetchFailuresCount() == 0) {
      return;
    }
    Map<Worker, Long> standing = new LinkedHashMap<>();
    for (FetchFailure failure : reducer.status.getFetchFailuresList()) {
      Task map = reducer.job.maps.find(failure.getMap());
      Worker source = sourceOf(reducer, failure);
      if (map == null || source == null) {
        continue;
      }
      if (failure.getOutputLost()) {
        outcomes.outputLost(reducer.job, map, describe(reducer, source, failure));
      } else {
        standing.put(source, earlier.getOrDefault(source, cluster.time.now()));
        linksOf(reducer.job, source).add(reducer.worker);
        linksOf(reducer.job, reducer.worker).add(source);
      }
    }
    reducer.fetchTrouble = standing;
  }

  void sweep(Job job) {
    for (Attempt reducer : job.reduces.running) {
      for (FetchFailure failure : reducer.status.getFetchFailuresList()) {
        Worker source = sourceOf(reducer, failure);
        if (source != null && !reducer.isStopping() && isOutOfPatience(reducer, source)) {
          relocate(reducer, source, describe(reducer, source, failure));
        }
      }
    }
  }

  private boolean isOutOfPatience(Attempt reducer, Worker source) {
    Long since = reducer.fetchTrouble.get(source);
    return since != null && cluster.time.since(since) >= patienceMillis;
  }

  private void relocate(Attempt reducer, Worker source, Failure reason) {
    Job job = reducer.job;
    LOG.warn("{}", reason.getSummary());
    Worker suspect = blame(job, reducer.worker, source);
    job.shunned.add(suspect);
    keepAHaven(job, suspect);
    Worker blamed =
        job.shunned.contains(suspect) ? suspect : suspect == source ? reducer.worker : source;
    job.shunned.add(blamed);
    for (Attempt attempt : List.copyOf(blamed.attempts.values())) {
      if (attempt.job == job && attempt.isExpendable() && source != reducer.worker) {
        attempts.stop(attempt, reason, false);
      }
    }
    for (Task map : job.presenceOn(blamed).maps) {
      if (map.hasOutputOn(blamed)) {
        outcomes.outputLost(job, map, reason);
      }
    }
  }

  /** Leaves the job at least one worker on which it could run all by itself, if there is one. */
  private void keepAHaven(Job job, Worker suspect) {
    List<Worker> havens =
        cluster.workers.values().stream()
            .filter(
                w ->
                    w.isInService()
                        && w.isLargeEnoughFor(job.maps.spec)
                        && w.isLargeEnoughFor(job.reduces.spec))
            .toList();
    if (!havens.isEmpty() && job.shunned.containsAll(havens)) {
      job.shunned.remove(havens.stream().filter(w -> w != suspect).findFirst().orElse(suspect));
    }
  }

  private static Worker blame(Job job, Worker reader, Worker source) {
    if (job.shunned.contains(source)) {
      return source;
    }
    return job.shunned.contains(reader) || linksOf(job, reader).size() > linksOf(job, source).size()
        ? reader
        : source;
  }

  private static Set<Worker> linksOf(Job job, Worker worker) {
    return job.brokenLinks.computeIfAbsent(worker, w -> new LinkedHashSet<>());
  }

  /** Null if the output has since been given up or replaced. */
  private static @Nullable Worker sourceOf(Attempt reducer, FetchFailure failure) {
    Task map = reducer.job.maps.find(failure.getMap());
    return map != null && map.state == Task.State.SUCCEEDED && map.winner == failure.getMapAttempt()
        ? map.winnerRanOn
        : null;
  }

  private static Failure describe(Attempt reducer, Worker source, FetchFailure failure) {
    return Attempts.failure(
        Failure.Cause.FETCH,
        "Reducer %d on worker %s could not fetch the output of map %d from worker %s (%s:%d): %s"
            .formatted(
                reducer.task.index,
                reducer.worker,
                failure.getMap(),
                source,
                source.info().getShuffleAddress(),
                source.info().getShufflePort(),
                failure.getReason()));
  }
}
