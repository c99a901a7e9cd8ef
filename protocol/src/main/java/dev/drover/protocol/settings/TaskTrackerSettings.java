package dev.drover.protocol.settings;

import java.time.Duration;
import java.util.List;

/** What a worker offers, where it keeps things, and how it runs its children. */
public final class TaskTrackerSettings {
  private static final int MAX_PORT = 65_535;

  public static final Setting<Integer> CORES =
      Setting.integer(
          "drover.tasktracker.cores",
          0,
          0,
          65_536,
          "The cores that a worker offers to tasks. 0 means all that its machine or container"
              + " has.");

  public static final Setting<Integer> MEMORY_MB =
      Setting.integer(
          "drover.tasktracker.memory.mb",
          0,
          0,
          Integer.MAX_VALUE,
          "The memory that a worker offers to tasks. 0 means 80% of what its machine or container"
              + " has, and at least 1024.");

  public static final Setting<Integer> SHUFFLE_PORT =
      Setting.integer(
          "drover.tasktracker.shuffle.port",
          0,
          0,
          MAX_PORT,
          "The port from which reducers fetch map output. 0 means any free port.");

  public static final Setting<Integer> METRICS_PORT =
      Setting.integer(
          "drover.tasktracker.metrics.port",
          0,
          -1,
          MAX_PORT,
          "The port of a worker's /metrics and /health. 0 means any free port, and -1 none.");

  public static final Setting<String> ADDRESS =
      Setting.text(
          "drover.tasktracker.address",
          "",
          "The name or address at which other workers reach this one. If empty, the address of the"
              + " interface through which it reaches the JobTracker.");

  public static final Setting<String> HOST =
      Setting.text(
          "drover.tasktracker.host",
          "",
          "The name under which a worker is shown and matched to the locations of splits. If empty,"
              + " the machine's host name.");

  public static final Setting<String> RACK =
      Setting.text(
          "drover.tasktracker.rack",
          "/default-rack",
          "A worker's rack. A map that cannot run beside its data prefers the same rack.");

  public static final Setting<List<String>> SCRATCH_FOLDERS =
      Setting.list(
          "mapreduce.cluster.local.dir",
          "",
          "Folders for map output, spills and cached files, one on each disk. If empty, a folder"
              + " in the data folder.");

  public static final Setting<Integer> DISK_RESERVE_MB =
      Setting.integer(
          "drover.tasktracker.disk.reserve.mb",
          128,
          0,
          Integer.MAX_VALUE,
          "A scratch disk with less free space than this gets no new work until space returns.");

  public static final Setting<Integer> CACHE_MB =
      Setting.integer(
          "drover.tasktracker.cache.mb",
          10_240,
          1,
          Integer.MAX_VALUE,
          "The size above which a worker drops cached jars and files that no running job uses. One"
              + " archive may unpack to no more than this.");

  public static final Setting<Integer> PRESTARTED_CHILDREN =
      Setting.integer(
          "drover.tasktracker.children.prestarted",
          4,
          0,
          65_536,
          "How many child JVMs a worker keeps running when it has no work, but at most one for"
              + " each core.");

  public static final Setting<Duration> CHILD_IDLE_TIME =
      Setting.millis(
          "drover.tasktracker.children.idle.millis",
          300_000,
          "How long a child JVM beyond that number waits for another task before it ends.");

  public static final Setting<String> CHILD_JVM_OPTIONS =
      Setting.text(
          "drover.tasktracker.children.jvm.options",
          "",
          "Options for every child JVM, separated by spaces. A job's own come later and win.");

  public static final Setting<Integer> MEMORY_ALLOWANCE_MB =
      Setting.integer(
          "drover.tasktracker.memory.allowance.mb",
          256,
          0,
          Integer.MAX_VALUE,
          "How far the resident memory of a child JVM, or that of its subprocesses together, may"
              + " exceed the task's memory before the attempt fails.");

  public static final Setting<Integer> LOG_LIMIT_KB =
      Setting.integer(
          "drover.tasktracker.log.limit.kb",
          32_768,
          1,
          Integer.MAX_VALUE,
          "The size at which each of an attempt's three logs stops growing. A job can lower it"
              + " with mapreduce.task.userlog.limit.kb.");

  public static final Setting<Integer> LOG_RETENTION_HOURS =
      Setting.integer(
          "drover.tasktracker.log.retention.hours",
          168,
          0,
          1_000_000,
          "How long a worker keeps the logs of a finished job.");

  public static final Setting<Integer> LOG_RETENTION_MB =
      Setting.integer(
          "drover.tasktracker.log.retention.mb",
          4_096,
          0,
          Integer.MAX_VALUE,
          "The size above which a worker drops the logs of finished jobs, oldest first. A job"
              + " counts as at least 64 kB.");

  public static final List<Setting<?>> ALL =
      List.of(
          CORES,
          MEMORY_MB,
          SHUFFLE_PORT,
          METRICS_PORT,
          ADDRESS,
          HOST,
          RACK,
          SCRATCH_FOLDERS,
          DISK_RESERVE_MB,
          CACHE_MB,
          PRESTARTED_CHILDREN,
          CHILD_IDLE_TIME,
          CHILD_JVM_OPTIONS,
          MEMORY_ALLOWANCE_MB,
          LOG_LIMIT_KB,
          LOG_RETENTION_HOURS,
          LOG_RETENTION_MB);

  private TaskTrackerSettings() {}
}
