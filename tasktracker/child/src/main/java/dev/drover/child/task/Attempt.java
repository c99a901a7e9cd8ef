package dev.drover.child.task;

import dev.drover.protocol.message.RunTask;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/**
 * A map or reduce attempt whose environment is ready and whose committer's {@code setupTask} has
 * run.
 *
 * @param conf this attempt's own, shared by formats, committer and user code
 * @param context wraps {@code conf} and {@code reporter}
 * @param outputFormat the instance that gave the committer; null if this side uses the old API
 */
public record Attempt(
    RunTask order,
    JobConf conf,
    TaskAttemptContext context,
    OutputCommitter committer,
    @Nullable OutputFormat<?, ?> outputFormat,
    TaskReporter reporter,
    MapOutputDirectory mapOutputs) {}
