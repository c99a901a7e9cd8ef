package dev.drover.child.lifecycle;

import dev.drover.child.task.TaskReporter;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TaskAttemptContextImpl;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/** An attempt's context in both APIs. Hadoop hides the constructor that takes a reporter. */
final class ReportingContext extends TaskAttemptContextImpl {
  private final TaskReporter reporter;

  ReportingContext(JobConf conf, TaskAttemptID id, TaskReporter reporter) {
    super(conf, id);
    this.reporter = reporter;
  }

  @Override
  public Progressable getProgressible() {
    return reporter;
  }

  @Override
  public float getProgress() {
    return reporter.getProgress();
  }

  @Override
  public @Nullable Counter getCounter(Enum<?> name) {
    return reporter.getCounter(name);
  }

  @Override
  public Counter getCounter(String group, String name) {
    return reporter.getCounter(group, name);
  }

  @Override
  public void progress() {
    reporter.progress();
  }

  @Override
  public void setStatus(String status) {
    setStatusString(status);
    reporter.setStatus(status);
  }
}
