package dev.drover.compatibility.differential;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.mapred.JobConf;

/** Comparators for keys of any type. */
final class Comparators {
  private Comparators() {}

  /** The keys' own order, found by deserializing them. */
  static class Natural extends Configured implements RawComparator<Comparable<Object>> {
    private final DataInputBuffer buffer = new DataInputBuffer();
    private Deserializer<?> deserializer;

    @Override
    public int compare(Comparable<Object> left, Comparable<Object> right) {
      return left.compareTo(right);
    }

    @Override
    public final int compare(
        byte[] left, int leftStart, int leftLength, byte[] right, int rightStart, int rightLength) {
      return compare(read(left, leftStart, leftLength), read(right, rightStart, rightLength));
    }

    @SuppressWarnings("unchecked") // Every key type is comparable to itself.
    private Comparable<Object> read(byte[] bytes, int start, int length) {
      try {
        if (deserializer == null) {
          deserializer =
              new SerializationFactory(getConf())
                  .getDeserializer(new JobConf(getConf()).getMapOutputKeyClass());
        }
        buffer.reset(bytes, start, length);
        // Java serialization cannot read from a second position of one stream.
        deserializer.open(buffer);
        return (Comparable<Object>) deserializer.deserialize(null);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  static final class Reversed extends Natural {
    @Override
    public int compare(Comparable<Object> left, Comparable<Object> right) {
      return -Integer.signum(left.compareTo(right));
    }
  }

  /** Groups the keys that lie between the same two of a few fixed keys. */
  static final class Ranges extends Natural {
    private List<Object> boundaries;

    @Override
    public int compare(Comparable<Object> left, Comparable<Object> right) {
      return Long.compare(range(left), range(right));
    }

    private long range(Comparable<Object> key) {
      if (boundaries == null) {
        boundaries = LongStream.range(0, 8).mapToObj(new Records(getConf())::key).toList();
      }
      return boundaries.stream().filter(boundary -> key.compareTo(boundary) > 0).count();
    }
  }
}
