package dev.drover.client.report;

import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.naming.AttemptNames;

/** Why a job or an attempt failed, root cause first. */
public final class FailureText {
  private static final int MAX_FRAMES = 5;

  private FailureText() {}

  public static String ofJob(JobReport job) {
    if (!job.hasCulprit()) {
      return job.getDiagnostics();
    }
    AttemptDetail culprit = job.getCulprit();
    Failure failure = culprit.getStatus().getFailure();
    // An attempt can fail its job without failing itself, as a map that gives other records does.
    String cause = failure.getSummary().isEmpty() ? job.getDiagnostics() : failure.getSummary();
    StringBuilder text = new StringBuilder(cause);
    for (String frame : failure.getUserFramesList().stream().limit(MAX_FRAMES).toList()) {
      text.append("\n    at ").append(frame);
    }
    append(text, "Attempt", AttemptNames.format(culprit.getStatus().getId()));
    append(text, "Host", culprit.getHost());
    append(text, "Split", culprit.getSplitDescription());
    append(text, "Record", failure.getInputPosition());
    text.append(stderr(failure));
    String outcome = job.getDiagnostics().replace(": " + cause, "");
    append(text, "Outcome", outcome.replace(cause, "").strip());
    return text.toString();
  }

  /** With the stack trace or stack dump. */
  public static String inFull(Failure failure) {
    String detail = failure.getDetail().stripTrailing();
    String summary = detail.startsWith(failure.getSummary()) ? "" : failure.getSummary() + "\n";
    return (summary + detail).stripTrailing() + stderr(failure);
  }

  private static String stderr(Failure failure) {
    String tail = failure.getStderrTail().strip();
    return tail.isEmpty() ? "" : "\n  Stderr:\n" + tail.indent(4).stripTrailing();
  }

  private static void append(StringBuilder text, String label, String value) {
    if (!value.isEmpty()) {
      text.append("\n  %-8s %s".formatted(label + ":", value));
    }
  }
}
