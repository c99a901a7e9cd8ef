package dev.drover.compatibility.differential;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.SplittableRandom;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MD5Hash;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.WritableComparable;

/** The kinds of map output key. Each makes the same key from the same number. */
enum KeyType {
  TEXT(Text.class),
  BYTES(BytesWritable.class),
  INT(IntWritable.class),
  LONG(LongWritable.class),
  SHORT(ShortWritable.class),
  BYTE(ByteWritable.class),
  FLOAT(FloatWritable.class),
  DOUBLE(DoubleWritable.class),
  BOOLEAN(BooleanWritable.class),
  MD5(MD5Hash.class),
  VARIABLE_INT(VIntWritable.class),
  VARIABLE_LONG(VLongWritable.class),
  NULL(NullWritable.class),
  TEXT_SUBCLASS(ShortestFirst.class),
  COMPOSITE(Pair.class),
  JAVA_STRING(String.class);

  /** Bytes that trip signed comparison and zero padding. */
  private static final byte[] ALPHABET = {0, 1, 'a', 'b', 127, -128, -1};

  private static final double[] SPECIAL_NUMBERS = {
    0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE
  };

  final Class<?> keyClass;

  KeyType(Class<?> keyClass) {
    this.keyClass = keyClass;
  }

  Object key(long number, int sharedPrefix) {
    SplittableRandom random = new SplittableRandom(number);
    long integer = random.nextLong() >> random.nextInt(64);
    double real = number < SPECIAL_NUMBERS.length ? SPECIAL_NUMBERS[(int) number] : integer / 7.0;
    byte[] bytes = new byte[sharedPrefix + random.nextInt(20)];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = i < sharedPrefix ? (byte) 'p' : ALPHABET[random.nextInt(ALPHABET.length)];
    }
    return switch (this) {
      case TEXT -> new Text(bytes);
      case BYTES -> new BytesWritable(bytes);
      case INT -> new IntWritable((int) integer);
      case LONG -> new LongWritable(integer);
      case SHORT -> new ShortWritable((short) integer);
      case BYTE -> new ByteWritable((byte) integer);
      case FLOAT -> new FloatWritable((float) real);
      case DOUBLE -> new DoubleWritable(real);
      case BOOLEAN -> new BooleanWritable(integer < 0);
      case MD5 -> MD5Hash.digest(bytes);
      case VARIABLE_INT -> new VIntWritable((int) integer);
      case VARIABLE_LONG -> new VLongWritable(integer);
      case NULL -> NullWritable.get();
      case TEXT_SUBCLASS -> new ShortestFirst(bytes);
      case COMPOSITE -> new Pair((int) integer % 5, new Text(bytes));
      case JAVA_STRING -> new String(bytes, ISO_8859_1);
    };
  }

  /** Inherits from Text, but not its order. */
  public static final class ShortestFirst extends Text {
    public ShortestFirst() {}

    ShortestFirst(byte[] bytes) {
      super(bytes);
    }

    @Override
    public int compareTo(BinaryComparable other) {
      int byLength = Integer.compare(getLength(), other.getLength());
      return byLength != 0 ? byLength : super.compareTo(other);
    }
  }

  /** Has no raw comparator. */
  public static final class Pair implements WritableComparable<Pair> {
    private final Text name;
    private int rank;

    public Pair() {
      this(0, new Text());
    }

    Pair(int rank, Text name) {
      this.rank = rank;
      this.name = name;
    }

    @Override
    public void write(DataOutput out) throws IOException {
      name.write(out);
      out.writeInt(rank);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      name.readFields(in);
      rank = in.readInt();
    }

    @Override
    public int compareTo(Pair other) {
      return rank != other.rank ? Integer.compare(rank, other.rank) : name.compareTo(other.name);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Pair pair && compareTo(pair) == 0;
    }

    @Override
    public int hashCode() {
      return 31 * rank + name.hashCode();
    }
  }
}
