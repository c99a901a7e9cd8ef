package dev.drover.bridge.counters;

import dev.drover.protocol.message.Counter;
import dev.drover.protocol.message.CounterGroup;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.counters.AbstractCounters;
import org.apache.hadoop.mapreduce.counters.CounterGroupBase;
import org.apache.hadoop.mapreduce.counters.CounterGroupFactory;

/** Converts between Hadoop's counters, of either API, and Drover's messages. */
public final class CounterGroups {
  private CounterGroups() {}

  public static List<CounterGroup> toMessages(AbstractCounters<?, ?> counters) {
    List<CounterGroup> messages = new ArrayList<>();
    for (CounterGroupBase<?> group : counters) {
      // Hadoop's bundles name its own groups, and the reader has them too.
      boolean named = !CounterGroupFactory.isFrameworkGroup(group.getName());
      CounterGroup.Builder message = CounterGroup.newBuilder().setName(group.getName());
      if (named) {
        message.setDisplayName(unlessSame(group.getDisplayName(), group.getName()));
      }
      for (org.apache.hadoop.mapreduce.Counter counter : group) {
        String name = counter.getName();
        message.addCounters(
            Counter.newBuilder()
                .setName(name)
                .setDisplayName(named ? unlessSame(counter.getDisplayName(), name) : "")
                .setValue(counter.getValue()));
      }
      messages.add(message.build());
    }
    return messages;
  }

  /** The result is held to Hadoop's {@code Limits}, as set in this JVM. */
  public static Counters toCounters(List<CounterGroup> messages) {
    Counters counters = new Counters();
    for (CounterGroup message : messages) {
      org.apache.hadoop.mapreduce.CounterGroup group = counters.getGroup(message.getName());
      if (!message.getDisplayName().isEmpty()) {
        group.setDisplayName(message.getDisplayName());
      }
      for (Counter counter : message.getCountersList()) {
        org.apache.hadoop.mapreduce.Counter found =
            counter.getDisplayName().isEmpty()
                ? group.findCounter(counter.getName())
                : group.findCounter(counter.getName(), counter.getDisplayName());
        // An older Hadoop client may not know one of the framework's counters.
        if (found != null) {
          found.setValue(counter.getValue());
        }
      }
    }
    return counters;
  }

  private static String unlessSame(String displayName, String name) {
    return displayName == null || displayName.equals(name) ? "" : displayName;
  }
}
