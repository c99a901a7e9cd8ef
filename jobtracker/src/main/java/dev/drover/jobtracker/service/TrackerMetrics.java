package dev.drover.jobtracker.service;

import dev.drover.jobtracker.core.Core;
import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.QueueReport;
import dev.drover.protocol.message.WorkerReport;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/**
 * The JobTracker's Prometheus metrics, from one snapshot for each scrape. They name no job or user.
 */
final class TrackerMetrics implements MultiCollector {
  private static final String PREFIX = "drover_jobtracker_";
  private static final long MEGABYTE = 1 << 20;

  private final CoreThread core;

  TrackerMetrics(CoreThread core) {
    this.core = core;
  }

  @Override
  public MetricSnapshots collect() {
    ClusterReport cluster = core.ask(Core::cluster);
    Core.Activity activity = core.ask(Core::activity);
    Runtime runtime = Runtime.getRuntime();
    return MetricSnapshots.of(
        gauge("workers", "Workers by state.", "state", workersByState(cluster)),
        gauge(
            "cores",
            "Cores of the workers.",
            "use",
            Map.of("total", (long) cluster.getTotalCores(), "used", (long) cluster.getUsedCores())),
        gauge(
            "memory_bytes",
            "Task memory of the workers.",
            "use",
            Map.of(
                "total",
                cluster.getTotalMemoryMb() * MEGABYTE,
                "used",
                cluster.getUsedMemoryMb() * MEGABYTE)),
        gauge(
            "running_attempts",
            "Running attempts.",
            "kind",
            Map.of(
                "map",
                (long) cluster.getRunningMaps(),
                "reduce",
                (long) cluster.getRunningReduces())),
        gauge(
            "jobs",
            "Unfinished jobs.",
            "state",
            Map.of(
                "running",
                (long) cluster.getRunningJobs(),
                "waiting",
                (long) cluster.getWaitingJobs())),
        gauge(
            "heap_bytes",
            "The JobTracker's own heap.",
            "use",
            Map.of(
                "total",
                runtime.maxMemory(),
                "used",
                runtime.totalMemory() - runtime.freeMemory())),
        byQueue("queue_used_cores", "Cores in use.", cluster, QueueReport::getUsedCores),
        byQueue("queue_fair_share_cores", "Cores due.", cluster, QueueReport::getFairShareCores),
        byQueue(
            "queue_pending_tasks",
            "Tasks that wait for a place.",
            cluster,
            QueueReport::getPendingTasks),
        counter("submitted_jobs", "Jobs accepted.", cluster.getSubmittedJobs()),
        counter("launched_attempts", "Attempts launched.", activity.launches()),
        counter("failed_attempts", "Attempts that failed.", activity.failedAttempts()),
        counter("lost_workers", "Workers given up.", activity.lostWorkers()));
  }

  private static Map<String, Long> workersByState(ClusterReport cluster) {
    Map<String, Long> counts = new TreeMap<>();
    WorkerReport.State.getDescriptor()
        .getValues()
        .forEach(state -> counts.put(label(state.getName()), 0L));
    cluster
        .getWorkersList()
        .forEach(worker -> counts.merge(label(worker.getState().name()), 1L, Long::sum));
    return counts;
  }

  private static String label(String constant) {
    return constant.toLowerCase(Locale.ROOT);
  }

  private static GaugeSnapshot byQueue(
      String name, String help, ClusterReport cluster, ToLongFunction<QueueReport> value) {
    Map<String, Long> values = new TreeMap<>();
    cluster.getQueuesList().forEach(queue -> values.put(queue.getName(), value.applyAsLong(queue)));
    return gauge(name, help, "queue", values);
  }

  private static GaugeSnapshot gauge(
      String name, String help, String label, Map<String, Long> values) {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(PREFIX + name).help(help);
    values.forEach(
        (key, value) ->
            gauge.dataPoint(
                GaugeDataPointSnapshot.builder()
                    .labels(Labels.of(label, key))
                    .value(value.doubleValue())
                    .build()));
    return gauge.build();
  }

  private static CounterSnapshot counter(String name, String help, long value) {
    return CounterSnapshot.builder()
        .name(PREFIX + name)
        .help(help)
        .dataPoint(CounterDataPointSnapshot.builder().value((double) value).build())
        .build();
  }
}
