package dev.drover.child.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.child.merge.Merger;
import dev.drover.child.record.Encoding;
import dev.drover.child.record.RecordCursor;
import dev.drover.child.shuffle.Shuffle;
import dev.drover.child.task.Attempt;
import dev.drover.child.task.Engine;
import dev.drover.child.task.TestAttempts;
import dev.drover.protocol.message.ShuffleTotals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MD5Hash;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** Compares collector, spills, shuffle and merge with a plain stable sort of the same records. */
class CollectorTest {
  private static final double[] SPECIAL = {
    0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE
  };

  enum Keys {
    TEXT(random -> new Text(awkwardBytes(random))),
    BYTES(random -> new BytesWritable(awkwardBytes(random))),
    BYTE(random -> new ByteWritable((byte) random.nextInt())),
    SHORT(random -> new ShortWritable((short) random.nextInt())),
    INT(random -> new IntWritable(random.nextInt() >> random.nextInt(32))),
    LONG(random -> new LongWritable(random.nextLong() >> random.nextInt(64))),
    FLOAT(random -> new FloatWritable((float) awkwardDouble(random))),
    DOUBLE(random -> new DoubleWritable(awkwardDouble(random))),
    BOOLEAN(random -> new BooleanWritable(random.nextBoolean())),
    DIGEST(random -> MD5Hash.digest(Integer.toString(random.nextInt(5000)))),
    NOTHING(random -> NullWritable.get()),
    NO_RAW_COMPARATOR(random -> new VLongWritable(random.nextLong() >> random.nextInt(64))),
    DECREASING(random -> new LongWritable(random.nextInt(20_000) - 10_000L));

    @SuppressWarnings("ImmutableEnumChecker")
    private final Function<Random, WritableComparable<?>> generator;

    Keys(Function<Random, WritableComparable<?>> generator) {
      this.generator = generator;
    }

    TestAttempts job(Class<?> valueType, int maps, int reduces) throws IOException {
      TestAttempts job =
          new TestAttempts(generator.apply(new Random(0)).getClass(), valueType, maps, reduces);
      job.conf.setInt(MRJobConfig.IO_SORT_MB, 1);
      if (this == DECREASING) {
        job.conf.setOutputKeyComparatorClass(LongWritable.DecreasingComparator.class);
      }
      return job;
    }
  }

  /** Few letters, zeros and long shared prefixes make for many ties of every length. */
  private static byte[] awkwardBytes(Random random) {
    int prefix = random.nextInt(8) == 0 ? 130 * random.nextInt(4) : 0;
    byte[] bytes = new byte[prefix + random.nextInt(12)];
    Arrays.fill(bytes, (byte) 'p');
    for (int i = prefix; i < bytes.length; i++) {
      bytes[i] = new byte[] {0, 'a', (byte) 0xF0}[random.nextInt(3)];
    }
    return bytes;
  }

  private static double awkwardDouble(Random random) {
    return switch (random.nextInt(3)) {
      case 0 -> SPECIAL[random.nextInt(SPECIAL.length)];
      case 1 -> (random.nextBoolean() ? 1 : -1) * (1 + Math.ulp(1.0) * random.nextInt(1000));
      default -> random.nextGaussian();
    };
  }

  @Property(tries = 90, seed = "11", shrinking = ShrinkingMode.OFF)
  void sortsLikeAStableReferenceSort(@ForAll Keys keys, @ForAll long seed) throws Exception {
    Random random = new Random(seed);
    int maps = 1 + random.nextInt(4);
    int reduces = 1 + random.nextInt(4);
    try (TestAttempts job = keys.job(Text.class, maps, reduces)) {
      List<Map.Entry<Object, Object>> all = new ArrayList<>();
      long digest = 0;
      for (int map = 0; map < maps; map++) {
        int first = all.size();
        for (int left = random.nextInt(40_000) >> random.nextInt(14); left > 0; left--) {
          int padding = random.nextInt(3000) == 0 ? 70_000 << random.nextInt(6) : 0;
          Text value = new Text(all.size() + "v".repeat(padding + random.nextInt(300) / 20));
          all.add(Map.entry(keys.generator.apply(random), value));
        }
        digest += totals(job.collect(map, all.subList(first, all.size()))).getDigest();
      }
      all.sort(Map.Entry.comparingByKey(order(job)));
      for (int partition = 0; partition < reduces; partition++) {
        Attempt reducer = job.reduce(partition);
        int wanted = partition;
        assertSame(
            read(reducer),
            all.stream()
                .filter(each -> (each.getKey().hashCode() & Integer.MAX_VALUE) % reduces == wanted)
                .toList());
        digest -= totals(reducer).getDigest();
      }
      assertThat(digest).isZero();
    }
  }

  @Property(tries = 40, seed = "12", shrinking = ShrinkingMode.OFF)
  void combinesToTheReferenceSums(
      @ForAll Keys keys, @ForAll boolean partitionByValue, @ForAll long seed) throws Exception {
    Random random = new Random(seed);
    try (TestAttempts job = keys.job(LongWritable.class, 1, 3)) {
      job.conf.setClass(MRJobConfig.COMBINE_CLASS_ATTR, LongSumReducer.class, Reducer.class);
      if (partitionByValue) {
        job.conf.setClass(MRJobConfig.PARTITIONER_CLASS_ATTR, ByValue.class, Partitioner.class);
      }
      List<Map.Entry<Object, Object>> records = new ArrayList<>();
      Map<Object, Long> expected = new TreeMap<>(order(job));
      int values = 1 << random.nextInt(12);
      for (int left = random.nextInt(100_000) >> random.nextInt(4); left > 0; left--) {
        Object key = keys.generator.apply(random);
        long value = random.nextInt(values);
        records.add(Map.entry(key, new LongWritable(value)));
        expected.merge(key, value, Long::sum);
      }
      Attempt map = job.collect(0, records);
      Map<Object, Long> sums = new TreeMap<>(order(job));
      for (int partition = 0; partition < 3; partition++) {
        List<Map.Entry<Object, Object>> read = read(job.reduce(partition));
        assertThat(read).isSortedAccordingTo(Map.Entry.comparingByKey(order(job)));
        read.forEach(e -> sums.merge(e.getKey(), ((LongWritable) e.getValue()).get(), Long::sum));
      }
      assertThat(sums).isEqualTo(expected);
      assertThat(count(map, TaskCounter.MAP_OUTPUT_RECORDS)).isEqualTo(records.size());
      assertThat(count(map, TaskCounter.COMBINE_INPUT_RECORDS))
          .isGreaterThanOrEqualTo(records.size());
    }
  }

  @Example
  void combinesKeysThatNeverRepeatAndThenSomeThatDo() throws Exception {
    try (TestAttempts job = new TestAttempts(IntWritable.class, LongWritable.class, 1, 1)) {
      job.conf.setClass(MRJobConfig.COMBINE_CLASS_ATTR, LongSumReducer.class, Reducer.class);
      List<Map.Entry<Object, Object>> records = new ArrayList<>();
      for (int i = 0; i < 300_000; i++) {
        records.add(Map.entry(new IntWritable(i % 200_000), new LongWritable(1)));
      }
      job.collect(0, records);
      List<Map.Entry<Object, Object>> expected = new ArrayList<>();
      for (int i = 0; i < 200_000; i++) {
        expected.add(Map.entry(new IntWritable(i), new LongWritable(i < 100_000 ? 2 : 1)));
      }
      assertSame(read(job.reduce(0)), expected);
    }
  }

  @Example
  void everyCodecRestoresSmallAndLargeValues() throws Exception {
    for (Class<? extends CompressionCodec> codec :
        List.of(
            DefaultCodec.class,
            GzipCodec.class,
            BZip2Codec.class,
            SnappyCodec.class,
            Lz4Codec.class)) {
      try (TestAttempts job = Keys.INT.job(Text.class, 1, 1)) {
        job.conf.setMapOutputCompressorClass(codec);
        List<Map.Entry<Object, Object>> records = new ArrayList<>();
        Random random = new Random(3);
        for (int i = 0; i < 3000; i++) {
          StringBuilder value = new StringBuilder();
          random.ints(i == 1500 ? 100_000 : 8, 0, 1000).forEach(value::append);
          records.add(Map.entry(new IntWritable(i), new Text(value.toString())));
        }
        Attempt map = job.collect(0, records);
        assertSame(read(job.reduce(0)), records);
        assertThat(count(map, TaskCounter.MAP_OUTPUT_MATERIALIZED_BYTES))
            .isLessThan(totals(map).getBytes());
      }
    }
  }

  @Example
  void takesRecordsFromManyThreads() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try (TestAttempts job = Keys.INT.job(NullWritable.class, 1, 1)) {
      Attempt map = job.map(0);
      MapOutputCollector collector = new MapOutputCollector(map);
      List<Callable<Boolean>> writers = new ArrayList<>();
      for (int thread = 0; thread < 4; thread++) {
        int first = thread;
        writers.add(
            () -> {
              for (int key = first; key < 200_000; key += 4) {
                collector.write(new IntWritable(key), NullWritable.get());
              }
              return true;
            });
      }
      for (Future<Boolean> writer : threads.invokeAll(writers)) {
        writer.get();
      }
      collector.close(map.context());
      List<Map.Entry<Object, Object>> expected = new ArrayList<>();
      for (int key = 0; key < 200_000; key++) {
        expected.add(Map.entry(new IntWritable(key), NullWritable.get()));
      }
      assertSame(read(job.reduce(0)), expected);
      assertThat(count(map, TaskCounter.MAP_OUTPUT_RECORDS)).isEqualTo(200_000);
    } finally {
      threads.shutdown();
    }
  }

  @Example
  void aRefusedRecordLeavesNoTrace() throws Exception {
    try (TestAttempts job = Keys.INT.job(Text.class, 1, 1)) {
      Attempt map = job.map(0);
      MapOutputCollector collector = new MapOutputCollector(map);
      assertThatThrownBy(() -> collector.write(new IntWritable(1), new IntWritable(2)))
          .hasMessageContaining("Type mismatch in value from map");
      collector.write(new IntWritable(3), new Text("kept"));
      collector.close(map.context());
      assertSame(read(job.reduce(0)), List.of(Map.entry(new IntWritable(3), new Text("kept"))));
    }
  }

  @Example
  void aSwallowedSpillFailureStillFailsTheMap() throws Exception {
    try (TestAttempts job = Keys.INT.job(Text.class, 1, 1)) {
      job.conf.setClass(MRJobConfig.COMBINE_CLASS_ATTR, LongSumReducer.class, Reducer.class);
      Attempt map = job.map(0);
      MapOutputCollector collector = new MapOutputCollector(map);
      assertThatThrownBy(() -> collector.write(new IntWritable(), new Text(new byte[2 << 20])))
          .hasRootCauseInstanceOf(ClassCastException.class);
      assertThatThrownBy(() -> collector.close(map.context()))
          .hasRootCauseInstanceOf(ClassCastException.class);
    }
  }

  @Example
  void theDigestIgnoresOrderButNotContentOrPartition() throws Exception {
    Map.Entry<Text, LongWritable> one = Map.entry(new Text("k"), new LongWritable(1));
    Map.Entry<Text, LongWritable> two = Map.entry(new Text("k"), new LongWritable(2));
    try (TestAttempts job = Keys.TEXT.job(LongWritable.class, 4, 3)) {
      long digest = totals(job.collect(0, List.of(one, two))).getDigest();
      assertThat(totals(job.collect(1, List.of(two, one))).getDigest()).isEqualTo(digest);
      assertThat(totals(job.collect(2, List.of(one, one))).getDigest()).isNotEqualTo(digest);
      job.conf.setClass(MRJobConfig.PARTITIONER_CLASS_ATTR, ByValue.class, Partitioner.class);
      assertThat(totals(job.collect(3, List.of(one, two))).getDigest()).isNotEqualTo(digest);
    }
  }

  @Example
  void theDigestDoesNotDependOnWhereTheSpillsFall() throws Exception {
    List<Map.Entry<Object, Object>> records = new ArrayList<>();
    for (int i = 0; i < 100_000; i++) {
      records.add(Map.entry(new IntWritable(i % 40_000), new LongWritable(1)));
    }
    try (TestAttempts job = Keys.INT.job(LongWritable.class, 2, 3)) {
      job.conf.setClass(MRJobConfig.COMBINE_CLASS_ATTR, LongSumReducer.class, Reducer.class);
      job.conf.setInt(MRJobConfig.MAP_COMBINE_MIN_SPILLS, 100);
      ShuffleTotals spilled = totals(job.collect(0, records));
      job.conf.setInt(MRJobConfig.IO_SORT_MB, 100);
      ShuffleTotals inMemory = totals(job.collect(1, records));
      assertThat(spilled.getRecords()).isGreaterThan(inMemory.getRecords());
      assertThat(spilled.getDigest()).isEqualTo(inMemory.getDigest());
    }
  }

  static final class ByValue extends Partitioner<Object, LongWritable> {
    @Override
    public int getPartition(Object key, LongWritable value, int partitions) {
      return (int) (value.get() % partitions);
    }
  }

  @SuppressWarnings("unchecked")
  private static Comparator<Object> order(TestAttempts job) {
    RawComparator<Object> comparator = job.conf.getOutputKeyComparator();
    return comparator;
  }

  /** Merges two runs at a time, so that every pass of the merge is used. */
  private static List<Map.Entry<Object, Object>> read(Attempt reducer) throws Exception {
    Engine engine = Engine.of(reducer);
    Merger merger =
        new Merger(engine.order(), engine.compression(), engine.scratch(), reducer.reporter(), 0);
    Encoding.Decoder keys = engine.types().key().newDecoder();
    Encoding.Decoder values = engine.types().value().newDecoder();
    List<Map.Entry<Object, Object>> records = new ArrayList<>();
    try (RecordCursor cursor = merger.merge(new Shuffle(reducer, engine).fetchAll(1), List.of())) {
      while (cursor.next()) {
        records.add(
            Map.entry(
                keys.read(null, cursor.keyBytes, cursor.keyOffset, cursor.keyLength),
                values.read(null, cursor.valueBytes, cursor.valueOffset, cursor.valueLength)));
      }
    }
    return records;
  }

  /** Compares as text, since no NaN equals itself, and names only the first difference. */
  private static void assertSame(
      List<Map.Entry<Object, Object>> actual, List<Map.Entry<Object, Object>> expected) {
    assertThat(actual.size()).isEqualTo(expected.size());
    for (int i = 0; i < actual.size(); i++) {
      if (!actual.get(i).equals(expected.get(i))) {
        assertThat(actual.get(i)).as("record %d", i).hasToString(expected.get(i).toString());
      }
    }
  }

  private static ShuffleTotals totals(Attempt attempt) {
    return TestAttempts.status(attempt).getShuffle();
  }

  private static long count(Attempt attempt, TaskCounter counter) {
    return attempt.reporter().tally(counter).getValue();
  }
}
