package dev.drover.child.lifecycle;

import dev.drover.child.environment.Workplace;
import dev.drover.child.loading.ClassConflicts;
import dev.drover.child.loading.JobClassPath;
import dev.drover.child.record.ScratchException;
import dev.drover.child.shuffle.FetchException;
import dev.drover.child.task.TaskReporter;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.Failure;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ClusterStorageCapacityExceededException;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Turns what an attempt threw into what its owner needs to know. */
final class Failures {
  private static final int MAX_SUMMARY_LENGTH = 1024;
  private static final int MAX_DETAIL_LENGTH = 16 * 1024;
  private static final int MAX_USER_FRAMES = 8;

  private Failures() {}

  /** For a failure before any of the job's code has run. */
  static Failure ofSetUp(Throwable error) {
    if (error instanceof UserException) {
      return Failure.newBuilder()
          .setCause(Failure.Cause.LOCALIZATION)
          .setSummary(String.valueOf(error.getMessage()))
          .setFatal(true)
          .build();
    }
    return Failure.newBuilder()
        .setCause(
            error instanceof FileSystemException ? Failure.Cause.DISK : Failure.Cause.LOCALIZATION)
        .setSummary("Cannot prepare the task: " + summary(error))
        .setDetail(stackTrace(error))
        .build();
  }

  static Failure of(
      Throwable error, Configuration conf, TaskReporter reporter, Workplace workplace) {
    Failure.Builder failure =
        Failure.newBuilder()
            .setDetail(stackTrace(error))
            .setInputPosition(reporter.inputPosition())
            .setStderrTail(workplace.logs().stderrTail());
    JobClassPath classPath = workplace.classPath();
    String advice = "";
    for (Throwable link : causes(error)) {
      if (link instanceof OutOfMemoryError) {
        failure.setCause(Failure.Cause.OUT_OF_MEMORY);
      } else if (link instanceof ScratchException) {
        failure.setCause(Failure.Cause.DISK);
      } else if (link instanceof FetchException) {
        failure.setCause(Failure.Cause.FETCH);
      } else if (link instanceof ClusterStorageCapacityExceededException) {
        failure.setFatal(
            conf.getBoolean(MRJobConfig.JOB_DFS_STORAGE_CAPACITY_KILL_LIMIT_EXCEED, false));
      } else if (link instanceof LinkageError linkage) {
        advice = ClassConflicts.explain(linkage, classPath);
      }
      List<String> frames = userFrames(link, classPath);
      if (!frames.isEmpty()) {
        failure.clearUserFrames().addAllUserFrames(frames);
      }
    }
    return failure.setSummary(summary(error) + advice).build();
  }

  /** The root cause, in one line. */
  static String summary(Throwable error) {
    List<Throwable> causes = causes(error);
    Throwable root = causes.get(causes.size() - 1);
    String text = root instanceof UserException ? root.getMessage() : root.toString();
    return cut(String.valueOf(text).strip().replaceAll("\\s*\\R\\s*", " "), MAX_SUMMARY_LENGTH);
  }

  /** From the outermost to the root. A UserException has said what lies beneath it. */
  private static List<Throwable> causes(Throwable error) {
    List<Throwable> causes = new ArrayList<>();
    Throwable link = error;
    while (link != null && !causes.contains(link)) {
      causes.add(link);
      link = link instanceof UserException ? null : link.getCause();
    }
    return causes;
  }

  private static List<String> userFrames(Throwable error, JobClassPath classPath) {
    return Arrays.stream(error.getStackTrace())
        .filter(frame -> classPath.supplies(frame.getClassName()))
        .limit(MAX_USER_FRAMES)
        .map(StackTraceElement::toString)
        .toList();
  }

  private static String stackTrace(Throwable error) {
    StringWriter text = new StringWriter();
    error.printStackTrace(new PrintWriter(text));
    return cut(text.toString(), MAX_DETAIL_LENGTH);
  }

  /** Keeps both ends: a stack trace has its root cause last. */
  private static String cut(String text, int limit) {
    return text.length() <= limit
        ? text
        : text.substring(0, limit / 2) + " [...] " + text.substring(text.length() - limit / 2);
  }
}
