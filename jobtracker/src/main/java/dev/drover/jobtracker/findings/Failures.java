package dev.drover.jobtracker.findings;

import dev.drover.jobtracker.view.Attempts;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.Finding;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.naming.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The attempt that failed a job, and failures that the job has outlived so far. */
final class Failures {
  private static final int FRAMES = 8;
  private static final int STDERR_LINES = 12;

  private Failures() {}

  static Optional<Finding> rootCause(Evidence evidence) {
    JobReport job = evidence.job();
    if (job.getSummary().getState() != JobState.JOB_FAILED) {
      return Optional.empty();
    }
    if (!job.getCulprit().getStatus().hasFailure()) {
      return Optional.of(
          Finding.newBuilder()
              .setKind("failure")
              .setTitle("The job failed, though no one task is to blame")
              .setDetail(job.getDiagnostics())
              .setRemedy("Put this right and run the job again. The JobTracker's log has more.")
              .build());
    }
    AttemptDetail culprit = job.getCulprit();
    AttemptId id = Attempts.id(culprit);
    List<AttemptDetail> tries =
        evidence.failed().stream()
            .filter(other -> Attempts.id(other).getTask() == id.getTask())
            .filter(other -> Attempts.kind(other) == id.getKind())
            .toList();
    String where = "It ran on the host " + culprit.getHost() + ".";
    if (tries.size() > 1) {
      where =
          "It failed %d times, on %s, last on the host %s."
              .formatted(tries.size(), workers(tries), culprit.getHost());
    }
    return Optional.of(
        describe(culprit, "failure", where)
            .setTitle(Evidence.taskName(culprit) + " failed the job")
            .build());
  }

  static Optional<Finding> survived(Evidence evidence) {
    if (evidence.job().getSummary().getState() == JobState.JOB_FAILED) {
      return Optional.empty();
    }
    List<AttemptDetail> failed = evidence.failed();
    JobSummary job = evidence.job().getSummary();
    // The list may be a sample, and the tallies leave out set-up, commit and abort.
    int count =
        Math.max(
            failed.size(),
            job.getMaps().getFailedAttempts() + job.getReduces().getFailedAttempts());
    boolean all = count == failed.size();
    return failed.stream()
        .max(Comparator.comparingLong(AttemptDetail::getFinishTime))
        .map(
            last ->
                describe(
                        last,
                        "failed-attempts",
                        "This is %s failure: %s, on the host %s."
                            .formatted(
                                all ? "the latest" : "a recent",
                                Evidence.taskName(last),
                                last.getHost()))
                    .setTitle(
                        Units.count(count, "attempt")
                            + " failed, on "
                            + (all ? "" : "at least ")
                            + workers(failed))
                    .build());
  }

  private static String workers(List<AttemptDetail> attempts) {
    return Units.count(
        attempts.stream().map(AttemptDetail::getWorkerId).distinct().count(), "worker");
  }

  private static Finding.Builder describe(AttemptDetail attempt, String kind, String where) {
    Failure failure = attempt.getStatus().getFailure();
    List<String> lines = new ArrayList<>(List.of(failure.getSummary()));
    failure.getUserFramesList().stream()
        .limit(FRAMES)
        .forEach(frame -> lines.add("  at " + frame.strip()));
    if (!failure.getInputPosition().isEmpty()) {
      lines.add("It was reading " + failure.getInputPosition());
    } else if (!attempt.getSplitDescription().isEmpty()) {
      lines.add("Its input was " + attempt.getSplitDescription());
    }
    List<String> stderr = failure.getStderrTail().stripTrailing().lines().toList();
    if (!stderr.isEmpty()) {
      lines.add("Its standard error ends:");
      stderr.stream()
          .skip(Math.max(0, stderr.size() - STDERR_LINES))
          .forEach(line -> lines.add("  " + line));
    }
    lines.add(where);
    return Evidence.about(attempt, kind)
        .setDetail(String.join("\n", lines))
        .setRemedy(remedy(attempt));
  }

  private static String remedy(AttemptDetail attempt) {
    Failure failure = attempt.getStatus().getFailure();
    return switch (failure.getCause()) {
      case EXCEPTION, UNRECOGNIZED -> exceptionRemedy(failure);
      case OUT_OF_MEMORY -> Evidence.moreMemory(attempt) + ", or keep less in memory.";
      case MEMORY_LIMIT ->
          "Raise %s. It covers the heap, native memory and the processes that the task starts."
              .formatted(Evidence.setting(attempt, "memory.mb"));
      case CHILD_EXITED ->
          "Look for System.exit in the job, a wrong option in %s, or the system's out-of-memory killer."
              .formatted(Evidence.setting(attempt, "java.opts"));
      case TIMEOUT ->
          "The attempt's stack dump shows where it hung. If it was busy, call progress() now and "
              + "then, or raise mapreduce.task.timeout.";
      case LOCALIZATION ->
          "Check that the job's cache files exist, can be read from the workers, and do not "
              + "change while the job runs.";
      case DISK -> "Free or repair the scratch disks of " + attempt.getHost() + ".";
      case WORKER_LOST -> "Check the machine " + attempt.getHost() + " and its TaskTracker's log.";
      case FETCH -> "Run bin/drover doctor, which checks the links between workers.";
      case KILLED -> "Someone made this attempt fail by hand; ask them why.";
    };
  }

  private static String exceptionRemedy(Failure failure) {
    String summary = failure.getSummary();
    if (summary.contains("ClassNotFoundException") || summary.contains("NoClassDefFoundError")) {
      return "Ship the missing class: call setJarByClass, and pass libraries with -libjars or in "
          + "the job jar's lib folder.";
    }
    if (summary.contains("NoSuchMethodError") || summary.contains("NoSuchFieldError")) {
      return "The job was built against another version of a library. If it ships its own, set "
          + "mapreduce.job.user.classpath.first=true.";
    }
    if (summary.contains("subprocess failed")) {
      return "Correct the streaming script. To try it alone, pipe the input into it in a shell.";
    }
    return failure.getUserFramesCount() > 0
        ? "Correct the job's code at the first frame above, or the input that it was given."
        : "The exception arose outside the job's own classes; check its settings and input.";
  }
}
