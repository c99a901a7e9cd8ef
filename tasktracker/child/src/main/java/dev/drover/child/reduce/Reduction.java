package dev.drover.child.reduce;

import dev.drover.child.record.Encoding;
import dev.drover.child.record.KeyOrder;
import dev.drover.child.record.RecordCursor;
import dev.drover.child.record.RecordTypes;
import dev.drover.child.record.Scratch;
import dev.drover.child.task.Attempt;
import dev.drover.child.task.Engine;
import dev.drover.child.task.PairWriter;
import dev.drover.child.task.Tally;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.reduce.WrappedReducer;
import org.jspecify.annotations.Nullable;

/** Feeds groups of sorted records to a reducer or combiner of either API. */
public final class Reduction {
  final Attempt attempt;
  final Scratch scratch;
  final RecordTypes types;
  final KeyOrder grouping;
  final Encoding.Decoder keys;
  final Encoding.Decoder values;
  final Tally inputGroups;
  final Tally inputRecords;
  final @Nullable HotKeys hotKeys;

  private Reduction(
      Attempt attempt,
      Engine engine,
      RawComparator<?> grouping,
      Tally inputGroups,
      TaskCounter inputRecords,
      @Nullable HotKeys hotKeys)
      throws IOException {
    this.attempt = attempt;
    this.scratch = engine.scratch();
    this.types = engine.types();
    this.grouping = engine.types().orderedBy(grouping);
    this.keys = engine.types().key().newDecoder();
    this.values = engine.types().value().newDecoder();
    this.inputGroups = inputGroups;
    this.inputRecords = attempt.reporter().tally(inputRecords);
    this.hotKeys = hotKeys;
  }

  public static Reduction combining(Attempt attempt, Engine engine) throws IOException {
    return new Reduction(
        attempt,
        engine,
        attempt.conf().getCombinerKeyGroupingComparator(),
        new Tally("unreported"),
        TaskCounter.COMBINE_INPUT_RECORDS,
        null);
  }

  static Reduction reducing(Attempt attempt, Engine engine) throws IOException {
    return new Reduction(
        attempt,
        engine,
        attempt.conf().getOutputValueGroupingComparator(),
        attempt.reporter().tally(TaskCounter.REDUCE_INPUT_GROUPS),
        TaskCounter.REDUCE_INPUT_RECORDS,
        new HotKeys(engine.types().key().newDecoder(), attempt.reporter()));
  }

  /** Returns the context that the reducer saw, with which Hadoop closes the record writer. */
  @SuppressWarnings("unchecked")
  public TaskAttemptContext runNewApi(Object reducer, RecordCursor input, PairWriter output)
      throws IOException, InterruptedException {
    try (NewApiGroups groups = new NewApiGroups(this, input, output)) {
      Reducer<Object, Object, Object, Object>.Context context =
          new WrappedReducer<>().getReducerContext(groups);
      ((Reducer<Object, Object, Object, Object>) reducer).run(context);
      return context;
    }
  }

  @SuppressWarnings("unchecked")
  public void runOldApi(Object instance, RecordCursor input, PairWriter output) throws IOException {
    var reducer = (org.apache.hadoop.mapred.Reducer<Object, Object, Object, Object>) instance;
    try (Closeable closedEvenOnFailure = reducer) {
      OldApiGroups groups = new OldApiGroups(this, input);
      for (Object key = groups.nextGroup(); key != null; key = groups.nextGroup()) {
        inputGroups.increment(1);
        reducer.reduce(key, groups, output, attempt.reporter());
      }
    }
  }
}
