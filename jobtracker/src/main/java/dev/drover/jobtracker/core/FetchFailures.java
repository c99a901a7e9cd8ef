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

  /** For each reducer in trouble, since when it has failed to fetch from each worker. */
  private final Map<Attempt, Map<Worker, Long>> troubled = new LinkedHashMap<>();

  FetchFailures(Cluster cluster, Attempts attempts, Outcomes outcomes) {
    this.cluster = cluster;
    this.attempts = attempts;
    this.outcomes = outcomes;
    this.patienceMillis = cluster.settings.get(JobTrackerSettings.FETCH_PATIENCE).toMillis();
  }

  /** Takes note of the failures in a reducer's latest report. */
  void reported(Attempt reducer) {
    Map<Worker, Long> earlier = troubled.remove(reducer);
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
        long now = cluster.time.now();
        standing.put(source, earlier == null ? now : earlier.getOrDefault(source, now));
        linksOf(reducer.job, source).add(reducer.worker);
        linksOf(reducer.job, reducer.worker).add(source);
      }
    }
    if (!standing.isEmpty()) {
      troubled.put(reducer, standing);
    }
  }

  void sweep() {
    troubled.keySet().removeIf(reducer -> !reducer.stage.running.contains(reducer));
    troubled.forEach(
        (reducer, sources) -> {
          for (FetchFailure failure : reducer.status.getFetchFailuresList()) {
            Worker source = sourceOf(reducer, failure);
            Long since = source == null ? null : sources.get(source);
            if (source != null
                && since != null
                && !reducer.isStopping()
                && cluster.time.since(since) >= patienceMillis) {
              relocate(reducer, source, describe(reducer, source, failure));
            }
          }
        });
  }

  boolean isEmpty() {
    return troubled.isEmpty();
  }

  private void relocate(Attempt reducer, Worker source, Failure reason) {
    Job job = reducer.job;
    LOG.warn("{}", reason.getSummary());
    Worker blamed = blame(job, reducer.worker, source);
    job.shunned.add(blamed);
    // If the job has nowhere else to go, only lost outputs, which are counted, will end it.
    if (blamed != source
        && !new Placement(cluster.capacity, job, job.reduces, null)
            .hasWorkerForRival(reducer.task)) {
      blamed = source;
    }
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
