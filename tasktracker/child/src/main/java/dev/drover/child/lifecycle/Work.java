package dev.drover.child.lifecycle;

import dev.drover.child.task.TaskReporter;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.RunTask;
import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;

/** What an attempt does. Only {@link #run} and {@link #abort} call the job's code. */
interface Work {
  static Work of(RunTask order, JobConf conf, TaskReporter reporter, Signals signals) {
    return switch (order.getId().getKind()) {
      case MAP, REDUCE -> new RecordWork(order, conf, reporter, signals);
      default -> new JobWork(order, conf, reporter);
    };
  }

  void run() throws Exception;

  /** Discards what the attempt wrote. Another thread may still be in {@link #run}. */
  default void abort() throws IOException {}

  /** Keeps a commit from starting. Returns false if one is under way, and must be left to end. */
  default boolean tryCancel() {
    return true;
  }

  default AttemptState state() {
    return AttemptState.ATTEMPT_RUNNING;
  }

  default void describe(AttemptStatus.Builder status) {}
}
