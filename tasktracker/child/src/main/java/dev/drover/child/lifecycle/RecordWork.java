package dev.drover.child.lifecycle;

import dev.drover.bridge.naming.HadoopIds;
import dev.drover.child.map.MapRunner;
import dev.drover.child.reduce.ReduceRunner;
import dev.drover.child.task.Attempt;
import dev.drover.child.task.TaskReporter;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.Phase;
import dev.drover.protocol.message.RunTask;
import dev.drover.protocol.message.TaskKind;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.ipc.CallerContext;
import org.apache.hadoop.mapred.FileOutputCommitter;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** A map or reduce attempt, from the committer's {@code setupTask} to its {@code commitTask}. */
final class RecordWork implements Work {
  private final RunTask order;
  private final JobConf conf;
  private final TaskReporter reporter;
  private final Signals signals;
  private final ReportingContext context;

  /** Set by whichever comes first, the start of the commit or a cancellation. */
  private final AtomicBoolean decided = new AtomicBoolean();

  private volatile @Nullable OutputCommitter committer;
  private volatile AttemptState state = AttemptState.ATTEMPT_RUNNING;

  RecordWork(RunTask order, JobConf conf, TaskReporter reporter, Signals signals) {
    this.order = order;
    this.conf = conf;
    this.reporter = reporter;
    this.signals = signals;
    this.context = new ReportingContext(conf, HadoopIds.toHadoop(order.getId()), reporter);
  }

  @Override
  public void run() throws Exception {
    // Names the attempt in the NameNode's audit log.
    CallerContext.setCurrent(new CallerContext.Builder("mr_" + context.getTaskAttemptID()).build());
    FileSystem.get(conf).setWorkingDirectory(conf.getWorkingDirectory());
    boolean map = order.getId().getKind() == TaskKind.MAP;
    OutputFormat<?, ?> format = null;
    if (map ? conf.getUseNewMapper() : conf.getUseNewReducer()) {
      format = ReflectionUtils.newInstance(context.getOutputFormatClass(), conf);
    }
    OutputCommitter chosen =
        format == null ? conf.getOutputCommitter() : format.getOutputCommitter(context);
    committer = chosen;
    Path output = FileOutputFormat.getOutputPath(conf);
    if (output != null) {
      FileOutputFormat.setWorkOutputPath(
          conf,
          chosen instanceof FileOutputCommitter old ? old.getTaskAttemptPath(context) : output);
    }
    chosen.setupTask(context);

    Attempt attempt =
        new Attempt(order, conf, context, chosen, format, reporter, signals.mapOutputs());
    if (map) {
      MapRunner.run(attempt);
    } else {
      ReduceRunner.run(attempt);
    }
    if (chosen.needsTaskCommit(context)) {
      commit(chosen);
    }
  }

  private void commit(OutputCommitter chosen) throws IOException, InterruptedException {
    reporter.enterPhase(Phase.PHASE_COMMIT);
    state = AttemptState.ATTEMPT_COMMIT_PENDING;
    signals.announce();
    while (!signals.awaitGrant(Supervisor.REPORT_INTERVAL_MILLIS)) {
      reporter.progress();
    }
    if (!decided.compareAndSet(false, true)) {
      throw new InterruptedException("The attempt was killed before it could commit.");
    }
    chosen.commitTask(context);
  }

  @Override
  public void abort() throws IOException {
    OutputCommitter chosen = committer;
    if (chosen != null) {
      chosen.abortTask(context);
    }
  }

  @Override
  public boolean tryCancel() {
    return decided.compareAndSet(false, true);
  }

  @Override
  public AttemptState state() {
    return state;
  }
}
