package dev.drover.child.task;

import dev.drover.bridge.configuration.Configurations;
import dev.drover.child.sort.Pages;
import dev.drover.child.sort.Recycler;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * How much of the heap the engine may use. It takes more than Hadoop would only while the job's own
 * objects leave room, and never on a task's later attempts, in case that is why the first failed.
 */
public final class MemoryBudget {
  private static final double MAX_SORT_SHARE = 0.45;
  private static final double MAX_LIVE_SHARE = 0.55;
  private static final double FETCH_SHARE = 0.2;
  private static final double RETRY_FETCH_SHARE = 0.03;
  private static final long STEP_BYTES = 32L << 20;

  private final long heapBytes = Runtime.getRuntime().maxMemory();
  private final long fetchBytes;
  private long sortBytes;
  private long maxSortBytes;

  public MemoryBudget(Attempt attempt) {
    JobConf conf = attempt.conf();
    boolean firstAttempt = attempt.order().getId().getAttempt() == 0;
    long configured = conf.getLong(MRJobConfig.IO_SORT_MB, MRJobConfig.DEFAULT_IO_SORT_MB) << 20;
    long ceiling = Math.min((long) (heapBytes * MAX_SORT_SHARE), Pages.MAX_BYTES);
    sortBytes = Math.max(1 << 20, Math.min(configured, ceiling));
    boolean mayGrow = firstAttempt && Configurations.isDefault(conf, MRJobConfig.IO_SORT_MB);
    maxSortBytes = mayGrow ? ceiling : sortBytes;
    double jobsLimit =
        conf.getLong(MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES, heapBytes)
            * (double)
                conf.getFloat(
                    MRJobConfig.SHUFFLE_INPUT_BUFFER_PERCENT,
                    MRJobConfig.DEFAULT_SHUFFLE_INPUT_BUFFER_PERCENT);
    fetchBytes =
        (long) Math.min(jobsLimit, heapBytes * (firstAttempt ? FETCH_SHARE : RETRY_FETCH_SHARE));
  }

  /** Returns whether the collector may keep this much in memory, rather than spill. */
  public boolean allowsSorting(long bytes) {
    while (bytes > sortBytes && sortBytes < maxSortBytes) {
      if (heapHasRoom()) {
        sortBytes = Math.min(maxSortBytes, sortBytes + STEP_BYTES);
      } else {
        maxSortBytes = sortBytes;
      }
    }
    return bytes <= sortBytes;
  }

  public long maxSortBytes() {
    return maxSortBytes;
  }

  /** Returns how much fetched map output a reducer may keep in memory. */
  public long fetchBytes() {
    return fetchBytes;
  }

  /** Returns how much a merge may use for the blocks of the runs that it reads at once. */
  public long mergeBytes() {
    return heapBytes / 8;
  }

  private boolean heapHasRoom() {
    if (longLivedBytes() < heapBytes * MAX_LIVE_SHARE) {
      return true;
    }
    // What fills the old generation may be the garbage of earlier tasks.
    System.gc();
    return longLivedBytes() < heapBytes * MAX_LIVE_SHARE;
  }

  private static long longLivedBytes() {
    long used = 0;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      // Of the heap's pools, only the old generation supports a usage threshold.
      if (pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()) {
        used += pool.getUsage().getUsed();
      }
    }
    return used - Recycler.idleBytes();
  }
}
