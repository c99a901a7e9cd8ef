package dev.drover.compatibility.differential;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.Random;
import java.util.StringTokenizer;
import java.util.zip.CRC32;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * What the random jobs do with records, in either API. A value has a weight, which depends on all
 * its bytes. Sums of weights depend neither on the order of equal keys nor on combining.
 */
final class Records {
  static final String KEY_TYPE = "differential.key.type";
  static final String SHARED_PREFIX = "differential.shared.prefix";
  static final String COMBINED = "differential.combined";
  static final String READS_VALUES = "differential.reads.values";

  private final KeyType keyType;
  private final int sharedPrefix;
  private final boolean combined;
  private final boolean mapOnly;
  private final boolean readsValues;

  Records(Configuration configuration) {
    keyType = configuration.getEnum(KEY_TYPE, KeyType.TEXT);
    sharedPrefix = configuration.getInt(SHARED_PREFIX, 0);
    combined = configuration.getBoolean(COMBINED, false);
    mapOnly = configuration.getInt(MRJobConfig.NUM_REDUCES, 1) == 0;
    readsValues = configuration.getBoolean(READS_VALUES, true);
  }

  /** Where an API takes its output. */
  @FunctionalInterface
  interface Sink<E extends Exception> {
    void accept(Object key, Object value) throws IOException, E;
  }

  Object key(long number) {
    return keyType.key(number, sharedPrefix);
  }

  /** An input line holds a key's number and the length of its value's padding. */
  <E extends Exception> void map(LongWritable offset, Text line, Sink<E> sink)
      throws IOException, E {
    StringTokenizer fields = new StringTokenizer(line.toString());
    Object key = key(Long.parseLong(fields.nextToken()));
    byte[] bytes = new byte[Long.BYTES + Integer.parseInt(fields.nextToken())];
    new Random(offset.get()).nextBytes(bytes);
    BytesWritable value = new BytesWritable(bytes);
    if (mapOnly) {
      sink.accept(render(key), weight(value));
    } else {
      sink.accept(key, value);
      // Callers may reuse their objects at once.
      Arrays.fill(bytes, (byte) 0);
    }
  }

  static BytesWritable combine(Iterator<BytesWritable> values) {
    long sum = 0;
    while (values.hasNext()) {
      sum += weight(values.next());
    }
    return new BytesWritable(ByteBuffer.allocate(Long.BYTES).putLong(sum).array());
  }

  /** Shows the key before and after the iteration, since only the new API changes it. */
  <E extends Exception> void reduce(Object key, Iterator<BytesWritable> values, Sink<E> sink)
      throws IOException, E {
    String firstKey = render(key);
    if (!readsValues) {
      values.next();
      sink.accept(firstKey, "skipped");
      return;
    }
    long count = 0;
    long sum = 0;
    while (values.hasNext()) {
      sum += weight(values.next()) * (key.hashCode() | 1);
      count++;
    }
    sink.accept(firstKey, render(key) + " " + sum + (combined ? "" : " " + count));
  }

  /** Without a combiner the value counts too, since partitioners see both. */
  int partition(Object key, BytesWritable value, int partitions) {
    return Math.floorMod(7L * key.hashCode() + (combined ? 0 : value.getLength()), partitions);
  }

  private static long weight(BytesWritable value) {
    CRC32 padding = new CRC32();
    padding.update(value.getBytes(), Long.BYTES, value.getLength() - Long.BYTES);
    return ByteBuffer.wrap(value.getBytes()).getLong() + padding.getValue();
  }

  private static String render(Object key) throws IOException {
    DataOutputBuffer bytes = new DataOutputBuffer();
    if (key instanceof Writable writable) {
      writable.write(bytes);
    } else {
      bytes.writeUTF((String) key);
    }
    return HexFormat.of().formatHex(bytes.getData(), 0, bytes.getLength());
  }
}
