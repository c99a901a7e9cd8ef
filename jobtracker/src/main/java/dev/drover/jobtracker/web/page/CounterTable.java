package dev.drover.jobtracker.web.page;

import dev.drover.protocol.message.Counter;
import dev.drover.protocol.message.CounterGroup;
import dev.drover.protocol.naming.Units;
import java.util.Comparator;
import java.util.List;

/** One group of counters. */
record CounterTable(String group, List<Row> counters) {
  private static final String HADOOP = "org.apache.hadoop.mapreduce.";

  /** The reading is the amount as a size or a time, where it is one. */
  record Row(String counter, String amount, String reading) {}

  /** The job's own groups first. */
  static List<CounterTable> of(List<CounterGroup> groups) {
    return groups.stream()
        .sorted(Comparator.comparing(CounterTable::isHadoops))
        .map(
            group ->
                new CounterTable(
                    heading(group),
                    group.getCountersList().stream().map(one -> row(group, one)).toList()))
        .toList();
  }

  private static boolean isHadoops(CounterGroup group) {
    return group.getName().startsWith(HADOOP) && group.getName().endsWith("Counter");
  }

  private static String heading(CounterGroup group) {
    if (!isHadoops(group)) {
      return group.getDisplayName().isEmpty() ? group.getName() : group.getDisplayName();
    }
    String simpleName = group.getName().substring(group.getName().lastIndexOf('.') + 1);
    return Words.capitalized(simpleName.replaceAll("(?<=[a-z])(?=[A-Z])", "_")) + "s";
  }

  private static Row row(CounterGroup group, Counter counter) {
    String name = counter.getName();
    long value = counter.getValue();
    if (!isHadoops(group)) {
      String label = counter.getDisplayName().isEmpty() ? name : counter.getDisplayName();
      return new Row(label, Units.count(value), "");
    }
    String reading = "";
    if (name.contains("BYTES") && value >= 1024) {
      reading = Units.bytes(value);
    } else if (name.matches("MILLIS_.*|.*_MILLIS(ECONDS)?") && value >= 1000) {
      reading = Units.duration(value);
    }
    return new Row(name, Units.count(value), reading);
  }
}
