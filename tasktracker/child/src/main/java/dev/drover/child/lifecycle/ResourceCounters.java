package dev.drover.child.lifecycle;

import dev.drover.child.task.TaskReporter;
import dev.drover.protocol.message.TaskKind;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapreduce.FileSystemCounter;
import org.apache.hadoop.mapreduce.TaskCounter;

/**
 * Counts what an attempt takes of the JVM and its file systems. Such counters are not tallies, so
 * their rise is no sign that the task is alive.
 */
final class ResourceCounters {
  private static final List<GarbageCollectorMXBean> COLLECTORS =
      ManagementFactory.getGarbageCollectorMXBeans();

  private final TaskKind kind;
  private final TaskReporter reporter;
  private final long collectionMillisBefore = collectionMillis();
  private final long cpuMillisBefore = ProcessUse.cpuMillis();

  ResourceCounters(TaskKind kind, TaskReporter reporter) {
    this.kind = kind;
    this.reporter = reporter;
  }

  void update() {
    if (kind != TaskKind.MAP && kind != TaskKind.REDUCE) {
      return;
    }
    Counters counters = reporter.counters();
    updateFileSystems(counters);
    ProcessUse.Memory use = ProcessUse.memory();
    counters
        .findCounter(TaskCounter.GC_TIME_MILLIS)
        .setValue(collectionMillis() - collectionMillisBefore);
    counters
        .findCounter(TaskCounter.CPU_MILLISECONDS)
        .setValue(ProcessUse.cpuMillis() - cpuMillisBefore);
    counters.findCounter(TaskCounter.PHYSICAL_MEMORY_BYTES).setValue(use.residentBytes());
    counters.findCounter(TaskCounter.VIRTUAL_MEMORY_BYTES).setValue(use.virtualBytes());
    counters
        .findCounter(TaskCounter.COMMITTED_HEAP_BYTES)
        .setValue(Runtime.getRuntime().totalMemory());
    if (kind == TaskKind.MAP) {
      raise(counters.findCounter(TaskCounter.MAP_PHYSICAL_MEMORY_BYTES_MAX), use.residentBytes());
      raise(counters.findCounter(TaskCounter.MAP_VIRTUAL_MEMORY_BYTES_MAX), use.virtualBytes());
    } else {
      raise(
          counters.findCounter(TaskCounter.REDUCE_PHYSICAL_MEMORY_BYTES_MAX), use.residentBytes());
      raise(counters.findCounter(TaskCounter.REDUCE_VIRTUAL_MEMORY_BYTES_MAX), use.virtualBytes());
    }
  }

  /** The statistics start from zero in each attempt. Several classes may serve one scheme. */
  @SuppressWarnings("deprecation") // Its successor drops all but the first class of a scheme.
  private static void updateFileSystems(Counters counters) {
    Set<String> schemes = new HashSet<>();
    for (FileSystem.Statistics statistics : FileSystem.getAllStatistics()) {
      String scheme = statistics.getScheme();
      FileSystem.Statistics.StatisticsData data = statistics.getData();
      boolean used =
          (data.getBytesRead() | data.getBytesWritten() | data.getReadOps() | data.getWriteOps())
              != 0;
      if (used || scheme.equals("file")) {
        boolean first = schemes.add(scheme);
        add(counters, scheme, FileSystemCounter.BYTES_READ, data.getBytesRead(), first);
        add(counters, scheme, FileSystemCounter.BYTES_WRITTEN, data.getBytesWritten(), first);
        add(counters, scheme, FileSystemCounter.READ_OPS, data.getReadOps(), first);
        add(counters, scheme, FileSystemCounter.LARGE_READ_OPS, data.getLargeReadOps(), first);
        add(counters, scheme, FileSystemCounter.WRITE_OPS, data.getWriteOps(), first);
        if (scheme.equals("hdfs")) {
          long erasureCoded = data.getBytesReadErasureCoded();
          add(counters, scheme, FileSystemCounter.BYTES_READ_EC, erasureCoded, first);
        }
      }
    }
  }

  private static void add(
      Counters counters, String scheme, FileSystemCounter name, long value, boolean first) {
    Counters.Counter counter = counters.findCounter(scheme, name);
    counter.setValue(first ? value : counter.getValue() + value);
  }

  private static void raise(Counters.Counter peak, long value) {
    peak.setValue(Math.max(peak.getValue(), value));
  }

  private static long collectionMillis() {
    long millis = 0;
    for (GarbageCollectorMXBean collector : COLLECTORS) {
      millis += collector.getCollectionTime();
    }
    return millis;
  }
}
