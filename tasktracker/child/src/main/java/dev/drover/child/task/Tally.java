package dev.drover.child.task;

import java.io.DataInput;
import java.io.DataOutput;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.counters.AbstractCounter;

/**
 * A framework counter that costs one addition for each record; Hadoop's own compares its name at
 * every increment. One thread at a time writes it, and the status thread may read a stale value.
 */
@SuppressWarnings("UnsynchronizedOverridesSynchronized")
public final class Tally extends AbstractCounter {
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
  public Counter getUnderlyingCounter() {
    return this;
  }

  @Override
  public void write(DataOutput out) {
    throw new UnsupportedOperationException("framework counters are written with their group");
  }

  @Override
  public void readFields(DataInput in) {
    throw new UnsupportedOperationException("framework counters are read with their group");
  }
}
