package dev.drover.tasktracker.metrics;

import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.DiskHealth;
import dev.drover.tasktracker.attempt.Workload;
import dev.drover.tasktracker.attempt.Workshop;
import dev.drover.tasktracker.localization.ResourceCache;
import dev.drover.tasktracker.shuffle.ShuffleServer;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongSupplier;

/** A worker's figures for Prometheus. Thread-safe. */
public final class WorkerMetrics {
  private static final String PREFIX = "drover_tasktracker_";

  private final Workshop workshop;
  private final Workload workload;
  private final ResourceCache cache;
  private final ShuffleServer shuffle;
  private final AtomicLongArray reports = new AtomicLongArray(AttemptState.values().length);
  private volatile long logBytes;

  public WorkerMetrics(
      Workshop workshop, Workload workload, ResourceCache cache, ShuffleServer shuffle) {
    this.workshop = workshop;
    this.workload = workload;
    this.cache = cache;
    this.shuffle = shuffle;
  }

  public void count(AttemptState reported) {
    reports.incrementAndGet(reported.getNumber());
  }

  public void logsMeasured(long bytes) {
    logBytes = bytes;
  }

  /** Built for each scrape, so a worker that nobody scrapes never loads the library. */
  public PrometheusRegistry registry() {
    PrometheusRegistry all = new PrometheusRegistry();
    gauge(all, "jobs", "Jobs with tasks or map output here.", () -> workload.jobIds().size());
    gauge(all, "running_attempts", "Attempts that have not ended.", workload::attemptCount);
    gauge(all, "children", "Child JVMs, busy or idle.", workshop.pool()::size);
    gauge(all, "cache_bytes", "Cached jars and files.", cache::size);
    gauge(all, "finished_log_bytes", "Logs kept of finished jobs.", () -> logBytes);
    gauge(all, "shuffle_connections", "Open connections from reducers.", shuffle::connections);
    gauge(all, "threads", "Threads of the daemon.", Thread::activeCount);
    counter(all, "children_started_total", "Child JVMs forked.", workshop.pool()::started);
    counter(all, "shuffle_sent_bytes_total", "Map output sent to reducers.", shuffle::sentBytes);
    counter(all, "shuffle_refusals_total", "Fetches and connections refused.", shuffle::refusals);
    CounterWithCallback.builder()
        .name(PREFIX + "attempts_total")
        .help("Attempts that have ended.")
        .labelNames("outcome")
        .callback(
            sample -> {
              sample.call(reported(AttemptState.ATTEMPT_SUCCEEDED), "succeeded");
              sample.call(reported(AttemptState.ATTEMPT_FAILED), "failed");
              sample.call(reported(AttemptState.ATTEMPT_KILLED), "killed");
            })
        .register(all);
    GaugeWithCallback.builder()
        .name(PREFIX + "disk_free_bytes")
        .help("Free space on each scratch disk, numbered from 0.")
        .labelNames("disk")
        .callback(
            sample -> {
              int number = 0;
              for (DiskHealth disk : workshop.scratch().health().getDisksList()) {
                sample.call((double) disk.getFreeBytes(), Integer.toString(number++));
              }
            })
        .register(all);
    return all;
  }

  private double reported(AttemptState state) {
    return (double) reports.get(state.getNumber());
  }

  private static void gauge(PrometheusRegistry all, String name, String help, LongSupplier value) {
    GaugeWithCallback.builder()
        .name(PREFIX + name)
        .help(help)
        .callback(sample -> sample.call((double) value.getAsLong()))
        .register(all);
  }

  private static void counter(
      PrometheusRegistry all, String name, String help, LongSupplier value) {
    CounterWithCallback.builder()
        .name(PREFIX + name)
        .help(help)
        .callback(sample -> sample.call((double) value.getAsLong()))
        .register(all);
  }
}
