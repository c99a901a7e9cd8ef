package dev.drover.client.report;

import dev.drover.bridge.counters.CounterGroups;
import dev.drover.protocol.message.CounterGroup;
import java.util.List;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.counters.Limits;

/** Counters in Hadoop's type and layout, which users' scripts search. */
public final class CounterText {
  private CounterText() {}

  /** Loads the names of Hadoop's counters while the job runs, not after it. */
  public static void warmUp() {
    Counters counters = new Counters();
    counters.findCounter(TaskCounter.MAP_INPUT_RECORDS).getDisplayName();
    counters.findCounter(JobCounter.TOTAL_LAUNCHED_MAPS).getDisplayName();
  }

  public static String of(List<CounterGroup> groups) {
    return toHadoop(groups).toString();
  }

  /** Hadoop's limits are global and set once, but the cluster has accepted these counters. */
  public static synchronized Counters toHadoop(List<CounterGroup> groups) {
    int count = 0;
    for (CounterGroup group : groups) {
      count += group.getCountersCount();
    }
    raise("COUNTERS_MAX", Limits.getCountersMax(), count);
    raise("GROUPS_MAX", Limits.getGroupsMax(), groups.size() + 1);
    return CounterGroups.toCounters(groups);
  }

  private static void raise(String field, int limit, int needed) {
    if (needed > limit) {
      try {
        FieldUtils.writeDeclaredStaticField(Limits.class, field, needed, /* forceAccess= */ true);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
