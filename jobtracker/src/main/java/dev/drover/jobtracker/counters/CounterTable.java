package dev.drover.jobtracker.counters;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.drover.protocol.message.Counter;
import dev.drover.protocol.message.CounterGroup;
import dev.drover.protocol.message.CounterName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The names of one job's counters. With it, an attempt's counters pack into about three bytes each,
 * as pairs of varints: the name's number, then the value.
 */
public final class CounterTable {
  public static final int MAX_COUNTERS = 10_000;
  public static final String JOB_COUNTERS = "org.apache.hadoop.mapreduce.JobCounter";
  private static final String TASK_COUNTERS = "org.apache.hadoop.mapreduce.TaskCounter";
  private static final Set<String> FRAMEWORK_GROUPS =
      Set.of(TASK_COUNTERS, JOB_COUNTERS, "org.apache.hadoop.mapreduce.FileSystemCounter");
  private static final int LONGEST_PAIR = 15;

  private final List<CounterName> names = new ArrayList<>();
  private final Map<String, Map<String, Integer>> numbers = new HashMap<>();

  private int limited;

  /** Takes one packed counter. */
  interface Reader {
    void accept(int number, long value);
  }

  public int size() {
    return names.size();
  }

  public void add(CounterName name) {
    numbers.computeIfAbsent(name.getGroup(), g -> new HashMap<>()).put(name.getName(), size());
    names.add(name);
    limited += FRAMEWORK_GROUPS.contains(name.getGroup()) ? 0 : 1;
  }

  /** As in Hadoop, the framework's own counters do not count against a job's limit. */
  public boolean hasRoomFor(CounterName name, int limit) {
    return FRAMEWORK_GROUPS.contains(name.getGroup())
        ? size() - limited < MAX_COUNTERS
        : limited < limit;
  }

  /** The job's own group with the most names, which is the one to blame for too many. */
  public String largestGroup() {
    return numbers.entrySet().stream()
        .filter(group -> !FRAMEWORK_GROUPS.contains(group.getKey()))
        .max(Comparator.comparingInt(group -> group.getValue().size()))
        .map(Map.Entry::getKey)
        .orElse("");
  }

  /**
   * Packs counters.
   *
   * @param admit asked about each new name; either adds it and returns true, or has it left out
   */
  public ByteString pack(List<CounterGroup> groups, Predicate<CounterName> admit) {
    int count = 0;
    for (CounterGroup group : groups) {
      count += group.getCountersCount();
    }
    byte[] bytes = new byte[count * LONGEST_PAIR];
    CodedOutputStream out = CodedOutputStream.newInstance(bytes);
    try {
      for (CounterGroup group : groups) {
        for (Counter counter : group.getCountersList()) {
          Integer number = numbers.getOrDefault(group.getName(), Map.of()).get(counter.getName());
          if (number != null || admit.test(nameOf(group, counter))) {
            out.writeUInt32NoTag(number == null ? size() - 1 : number);
            out.writeSInt64NoTag(counter.getValue());
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ByteString.copyFrom(bytes, 0, out.getTotalBytesWritten());
  }

  public List<CounterGroup> unpack(ByteString packed) {
    Map<String, CounterGroup.Builder> groups = new LinkedHashMap<>();
    read(packed, (number, value) -> append(groups, number, value));
    return build(groups);
  }

  /** Values by number, as {@link #merge} gathers them. */
  public List<CounterGroup> describe(long[] totals) {
    Map<String, CounterGroup.Builder> groups = new LinkedHashMap<>();
    for (int number = 0; number < size(); number++) {
      append(groups, number, number < totals.length ? totals[number] : 0);
    }
    return build(groups);
  }

  /** Adds packed counters to totals, and returns those, in a longer array if need be. */
  public long[] merge(long[] totals, ByteString packed) {
    long[] merged = totals.length < size() ? Arrays.copyOf(totals, size()) : totals;
    read(
        packed,
        (number, value) ->
            merged[number] =
                isPeak(number) ? Math.max(merged[number], value) : merged[number] + value);
    return merged;
  }

  /** Takes back what {@link #merge} added. Peaks stay, as they did happen. */
  public void subtract(long[] totals, ByteString packed) {
    read(packed, (number, value) -> totals[number] -= isPeak(number) ? 0 : value);
  }

  private boolean isPeak(int number) {
    CounterName name = names.get(number);
    return name.getName().endsWith("_MAX") && name.getGroup().equals(TASK_COUNTERS);
  }

  private void append(Map<String, CounterGroup.Builder> groups, int number, long value) {
    CounterName name = names.get(number);
    groups
        .computeIfAbsent(
            name.getGroup(),
            group ->
                CounterGroup.newBuilder().setName(group).setDisplayName(name.getGroupDisplayName()))
        .addCounters(
            Counter.newBuilder()
                .setName(name.getName())
                .setDisplayName(name.getDisplayName())
                .setValue(value));
  }

  private static List<CounterGroup> build(Map<String, CounterGroup.Builder> groups) {
    return groups.values().stream().map(CounterGroup.Builder::build).toList();
  }

  private static CounterName nameOf(CounterGroup group, Counter counter) {
    return CounterName.newBuilder()
        .setGroup(group.getName())
        .setGroupDisplayName(group.getDisplayName())
        .setName(counter.getName())
        .setDisplayName(counter.getDisplayName())
        .build();
  }

  private static void read(ByteString packed, Reader reader) {
    CodedInputStream in = packed.newCodedInput();
    try {
      while (!in.isAtEnd()) {
        reader.accept(in.readUInt32(), in.readSInt64());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
