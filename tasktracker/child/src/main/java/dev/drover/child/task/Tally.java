package dev.drover.child.task;

import org.apache.hadoop.mapred.Counters;
import org.jspecify.annotations.Nullable;

/**
 * A framework counter that costs one addition for each record; Hadoop's own compares its name at
 * every increment. One thread at a time writes it, and the status thread may read a stale value.
 */
public final class Tally extends Counters.Counter {
  private final String name;
  private long value;

  public Tally(String name) {
    this.name = name;
  }

  @Override
  public void increment(long amount) {
    value += amount;
  }

  @Override
  public long getValue() {
    return value;
  }

  @Override
  public long getCounter() {
    return value;
  }

  @Override
  public void setValue(long value) {
    this.value = value;
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public String getDisplayName() {
    return name;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }
}
