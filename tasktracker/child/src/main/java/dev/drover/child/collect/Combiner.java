package dev.drover.child.collect;

import dev.drover.child.merge.RunWriter;
import dev.drover.child.record.ByteSink;
import dev.drover.child.record.RecordCursor;
import dev.drover.child.record.RecordEncoder;
import dev.drover.child.record.RecordLayout;
import dev.drover.child.reduce.Reduction;
import dev.drover.child.task.Attempt;
import dev.drover.child.task.Engine;
import dev.drover.child.task.PairWriter;
import dev.drover.child.task.Tally;
import java.io.IOException;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Runs the job's combiner, a new instance for each partition of each spill, as Hadoop does. */
final class Combiner {
  private final Attempt attempt;
  private final Class<?> type;
  private final boolean oldApi;
  private final Reduction reduction;
  private final ByteSink sink = new ByteSink(256);
  private final RecordEncoder encoder;
  private final Tally outputRecords;

  private Combiner(Attempt attempt, Engine engine, Class<?> type, boolean oldApi)
      throws IOException {
    this.attempt = attempt;
    this.type = type;
    this.oldApi = oldApi;
    this.reduction = Reduction.combining(attempt, engine);
    this.encoder = new RecordEncoder(engine.types(), sink);
    this.outputRecords = attempt.reporter().tally(TaskCounter.COMBINE_OUTPUT_RECORDS);
  }

  /** Returns null if the job has none. The old API's wins if it has both. */
  static @Nullable Combiner of(Attempt attempt, Engine engine)
      throws IOException, ClassNotFoundException {
    Class<?> oldType = attempt.conf().getCombinerClass();
    Class<?> type = oldType != null ? oldType : attempt.context().getCombinerClass();
    return type == null ? null : new Combiner(attempt, engine, type, oldType != null);
  }

  void combine(RecordCursor input, RunWriter target) throws IOException, InterruptedException {
    Object combiner = ReflectionUtils.newInstance(type, attempt.conf());
    Output output = new Output(target);
    if (oldApi) {
      reduction.runOldApi(combiner, input, output);
    } else {
      reduction.runNewApi(combiner, input, output);
    }
    if (output.fault != null) {
      throw output.fault;
    }
  }

  private final class Output extends PairWriter {
    private final RunWriter target;

    /** Kept, since the combiner may swallow it. */
    private @Nullable IOException fault;

    Output(RunWriter target) {
      this.target = target;
    }

    /** A combiner may write from threads of its own, as streaming does. */
    @Override
    public synchronized void write(Object key, Object value) throws IOException {
      sink.clear();
      int length = encoder.append(key, value);
      byte[] bytes = sink.bytes();
      int keyOffset = RecordLayout.keyOffset(bytes, 0);
      int keyLength = RecordLayout.keyLength(bytes, 0);
      try {
        target.append(
            bytes, keyOffset, keyLength, bytes, keyOffset + keyLength, length - keyLength);
      } catch (IOException e) {
        fault = e;
        throw e;
      }
      outputRecords.increment(1);
    }
  }
}
