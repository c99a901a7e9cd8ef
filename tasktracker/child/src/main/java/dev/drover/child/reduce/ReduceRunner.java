package dev.drover.child.reduce;

import dev.drover.child.merge.MergedCursor;
import dev.drover.child.merge.Run;
import dev.drover.child.shuffle.Shuffle;
import dev.drover.child.task.Attempt;
import dev.drover.child.task.Engine;
import dev.drover.child.task.TaskOutput;
import dev.drover.child.task.TaskReporter;
import dev.drover.protocol.message.Phase;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.util.ReflectionUtils;

/** Runs a reduce attempt, from its first fetch to the closing of its record writer. */
public final class ReduceRunner {
  /** As in Hadoop, fetching, merging and reducing each count for a third of the progress. */
  private static final double THIRD = 1.0 / 3;

  private ReduceRunner() {}

  public static void run(Attempt attempt)
      throws IOException, InterruptedException, ClassNotFoundException {
    TaskReporter reporter = attempt.reporter();
    Engine engine = Engine.of(attempt);
    List<Run> runs = new Shuffle(attempt, engine).fetchAll(THIRD);
    long records = runs.stream().mapToLong(run -> run.segment().records()).sum();
    reporter.enterPhase(Phase.PHASE_MERGE);
    try (MergedCursor input = engine.merger().merge(runs, List.of())) {
      reporter.enterPhase(Phase.PHASE_REDUCE);
      reporter.followProgress(
          () -> records == 0 ? 1 : THIRD * (2 + (double) input.records() / records));
      reduce(attempt, Reduction.reducing(attempt, engine), input);
    } finally {
      // The reporter outlives this call, and must not keep the fetched output in memory.
      double reached = reporter.getProgress();
      reporter.followProgress(() -> reached);
    }
  }

  private static void reduce(Attempt attempt, Reduction reduction, MergedCursor input)
      throws IOException, InterruptedException, ClassNotFoundException {
    JobConf conf = attempt.conf();
    boolean newApi = conf.getUseNewReducer();
    Class<?> type = newApi ? attempt.context().getReducerClass() : conf.getReducerClass();
    Object reducer = ReflectionUtils.newInstance(type, conf);
    try (TaskOutput output = new TaskOutput(attempt, TaskCounter.REDUCE_OUTPUT_RECORDS)) {
      if (newApi) {
        output.close(reduction.runNewApi(reducer, input, output));
      } else {
        reduction.runOldApi(reducer, input, output);
        output.close(attempt.context());
      }
    }
  }
}
