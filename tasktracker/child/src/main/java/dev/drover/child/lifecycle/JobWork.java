package dev.drover.child.lifecycle;

import static org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION;
import static org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION_DEFAULT;

import dev.drover.child.task.TaskReporter;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.CommitterTraits;
import dev.drover.protocol.message.Phase;
import dev.drover.protocol.message.RunTask;
import dev.drover.protocol.message.TaskKind;
import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobContextImpl;
import org.apache.hadoop.mapred.JobID;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.util.Progressable;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Job set-up, commit or abort: the calls that Hadoop's master makes to the committer. */
final class JobWork implements Work {
  private final RunTask order;
  private final JobConf conf;
  private final TaskReporter reporter;
  private final JobID jobId;
  private volatile @Nullable CommitterTraits traits;

  JobWork(RunTask order, JobConf conf, TaskReporter reporter) {
    this.order = order;
    this.conf = conf;
    this.reporter = reporter;
    this.jobId = JobID.forName(order.getId().getJobId());
  }

  @Override
  public void run() throws Exception {
    reporter.enterPhase(Phase.PHASE_COMMIT);
    TaskKind kind = order.getId().getKind();
    try {
      FileSystem.get(conf).setWorkingDirectory(conf.getWorkingDirectory());
      OutputCommitter committer = committer();
      Context context = new Context(conf, jobId, reporter);
      if (kind == TaskKind.JOB_SETUP) {
        committer.setupJob(context);
        traits =
            CommitterTraits.newBuilder()
                .setJobCommitRepeatable(committer.isCommitJobRepeatable(context))
                .setTaskCommitRepeatable(!movesFilesOneByOne(committer))
                .build();
      } else if (kind == TaskKind.JOB_COMMIT) {
        committer.commitJob(context);
      } else {
        committer.abortJob(
            context, order.getJobWasKilled() ? JobStatus.State.KILLED : JobStatus.State.FAILED);
      }
    } finally {
      if (kind != TaskKind.JOB_SETUP) {
        SharedPaths.removeTemporary(order);
      }
    }
  }

  @Override
  public void describe(AttemptStatus.Builder status) {
    CommitterTraits found = traits;
    if (found != null) {
      status.setCommitter(found);
    }
  }

  /** Follows the API of the job's last stage, with the first map's first attempt as context. */
  private OutputCommitter committer()
      throws IOException, InterruptedException, ClassNotFoundException {
    if (!(conf.getNumReduceTasks() > 0 ? conf.getUseNewReducer() : conf.getUseNewMapper())) {
      return conf.getOutputCommitter();
    }
    TaskAttemptID firstMap = new TaskAttemptID(new TaskID(jobId, TaskType.MAP, 0), 0);
    TaskAttemptContext context = new ReportingContext(conf, firstMap, reporter);
    return ReflectionUtils.newInstance(context.getOutputFormatClass(), conf)
        .getOutputCommitter(context);
  }

  private boolean movesFilesOneByOne(OutputCommitter committer) {
    return (committer instanceof FileOutputCommitter
            || committer instanceof org.apache.hadoop.mapred.FileOutputCommitter)
        && conf.getInt(
                FILEOUTPUTCOMMITTER_ALGORITHM_VERSION,
                FILEOUTPUTCOMMITTER_ALGORITHM_VERSION_DEFAULT)
            != 1;
  }

  /** Committers report progress through a context that can take it. */
  private static final class Context extends JobContextImpl implements Progressable {
    Context(JobConf conf, JobID id, Progressable progress) {
      super(conf, id, progress);
    }

    @Override
    public void progress() {
      getProgressible().progress();
    }
  }
}
