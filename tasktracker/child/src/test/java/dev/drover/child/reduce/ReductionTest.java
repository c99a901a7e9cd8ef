package dev.drover.child.reduce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.child.record.RecordCursor;
import dev.drover.child.shuffle.Shuffle;
import dev.drover.child.task.Attempt;
import dev.drover.child.task.Engine;
import dev.drover.child.task.PairWriter;
import dev.drover.child.task.TestAttempts;
import dev.drover.protocol.message.HotKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.MarkableIterator;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReductionTest {
  private final TestAttempts job = new TestAttempts(IntWritable.class, IntWritable.class, 1, 1);
  private final Attempt attempt = job.reduce(0);

  ReductionTest() throws IOException {
    job.conf.setOutputValueGroupingComparator(ByMillion.class);
  }

  @AfterEach
  void removeFiles() {
    job.close();
  }

  @Test
  void theNewApiOverwritesTheKeyAndCountsSkippedValues() throws Exception {
    Object firstTwo =
        new Reducer<IntWritable, IntWritable, Object, Object>() {
          @Override
          protected void reduce(IntWritable key, Iterable<IntWritable> values, Context context)
              throws IOException, InterruptedException {
            Iterator<IntWritable> iterator = values.iterator();
            for (int i = 0; i < 2 && iterator.hasNext(); i++) {
              context.write(key, iterator.next());
            }
          }
        };
    assertThat(run(firstTwo, IntStream.of(1, 2, 3, 1_000_000)))
        .containsExactly("1=1", "2=2", "1000000=1000000");
    assertThat(count(TaskCounter.REDUCE_INPUT_RECORDS)).isEqualTo(4);
    assertThat(count(TaskCounter.REDUCE_INPUT_GROUPS)).isEqualTo(2);
  }

  @Test
  void theOldApiKeepsTheFirstKeyAndCountsOnlyFetchedValues() throws Exception {
    assertThat(run(new OldFirstTwo(), IntStream.of(1, 2, 3, 1_000_000)))
        .containsExactly("1=1", "1=2", "1000000=1000000");
    assertThat(count(TaskCounter.REDUCE_INPUT_RECORDS)).isEqualTo(3);
    assertThat(count(TaskCounter.REDUCE_INPUT_GROUPS)).isEqualTo(2);
  }

  @Test
  void markedValuesAreReplayedFromMemoryAndFromDisk() throws Exception {
    Object twice =
        new Reducer<IntWritable, IntWritable, Object, Object>() {
          @Override
          protected void reduce(IntWritable key, Iterable<IntWritable> values, Context context)
              throws IOException, InterruptedException {
            MarkableIterator<IntWritable> iterator = new MarkableIterator<>(values.iterator());
            iterator.mark();
            long first = sum(iterator);
            iterator.reset();
            iterator.next();
            iterator.next();
            iterator.mark();
            sum(iterator);
            iterator.reset();
            context.write(first, sum(iterator));
            iterator.clearMark();
            assertThatThrownBy(iterator::reset).isInstanceOf(IOException.class);
          }
        };
    IntStream keys =
        IntStream.concat(IntStream.rangeClosed(1, 400_000), IntStream.of(1_000_001, 1_000_002));
    assertThat(run(twice, keys)).containsExactly("80000200000=80000199999", "2000003=1000002");
  }

  @Test
  void theLargestGroupsAreReported() throws Exception {
    IntStream keys =
        IntStream.range(0, 8).flatMap(g -> IntStream.range(0, g * 50).map(i -> g * 1_000_000));
    run(new Reducer<>(), keys);
    assertThat(TestAttempts.status(attempt).getHotKeysList())
        .hasSize(5)
        .startsWith(HotKey.newBuilder().setKey("7000000").setRecords(350).build())
        .endsWith(HotKey.newBuilder().setKey("3000000").setRecords(150).build());
  }

  static final class ByMillion extends WritableComparator {
    ByMillion() {
      super(IntWritable.class, true);
    }

    @Override
    @SuppressWarnings("rawtypes")
    public int compare(WritableComparable left, WritableComparable right) {
      return ((IntWritable) left).get() / 1_000_000 - ((IntWritable) right).get() / 1_000_000;
    }
  }

  private static final class OldFirstTwo extends MapReduceBase
      implements org.apache.hadoop.mapred.Reducer<IntWritable, IntWritable, Object, Object> {
    @Override
    public void reduce(
        IntWritable key,
        Iterator<IntWritable> values,
        OutputCollector<Object, Object> output,
        Reporter reporter)
        throws IOException {
      for (int i = 0; i < 2 && values.hasNext(); i++) {
        output.collect(key, values.next());
      }
    }
  }

  private static long sum(Iterator<IntWritable> values) {
    long sum = 0;
    while (values.hasNext()) {
      sum += values.next().get();
    }
    return sum;
  }

  private List<String> run(Object reducer, IntStream keys) throws Exception {
    job.collect(0, keys.mapToObj(i -> Map.entry(new IntWritable(i), new IntWritable(i))).toList());
    List<String> written = new ArrayList<>();
    PairWriter output =
        new PairWriter() {
          @Override
          public void write(Object key, Object value) {
            written.add(key + "=" + value);
          }
        };
    Engine engine = Engine.of(attempt);
    Reduction reduction = Reduction.reducing(attempt, engine);
    try (RecordCursor input =
        engine.merger().merge(new Shuffle(attempt, engine).fetchAll(1), List.of())) {
      if (reducer instanceof Reducer) {
        reduction.runNewApi(reducer, input, output);
      } else {
        reduction.runOldApi(reducer, input, output);
      }
    }
    return written;
  }

  private long count(TaskCounter counter) {
    return attempt.reporter().tally(counter).getValue();
  }
}
