package dev.drover.protocol.heartbeat;

import dev.drover.protocol.message.AttemptReport;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.Failure;

/** Keeps one report small enough to send, since one that is not would silence its whole worker. */
final class ReportLimits {
  static final int REPORT_BYTES = 1 << 20;
  private static final int TEXT_CHARACTERS = 16 << 10;

  private ReportLimits() {}

  static AttemptReport fit(AttemptReport report) {
    if (report.getSerializedSize() <= REPORT_BYTES) {
      return report;
    }
    AttemptStatus.Builder status = report.getStatus().toBuilder().clearHotKeys();
    status.setStatusText(cut(status.getStatusText()));
    if (status.hasFailure()) {
      Failure.Builder failure = status.getFailureBuilder().clearUserFrames();
      failure
          .setSummary(cut(failure.getSummary()))
          .setDetail(cut(failure.getDetail()))
          .setInputPosition(cut(failure.getInputPosition()))
          .setStderrTail(cut(failure.getStderrTail()));
    }
    while (status.build().getSerializedSize() > REPORT_BYTES
        && status.getFetchFailuresCount() > 1) {
      var half =
          status.build().getFetchFailuresList().subList(0, status.getFetchFailuresCount() / 2);
      status.clearFetchFailures().addAllFetchFailures(half);
    }
    if (status.build().getSerializedSize() > REPORT_BYTES) {
      dropCounters(status);
    }
    return AttemptReport.newBuilder().setStatus(status).build();
  }

  private static void dropCounters(AttemptStatus.Builder status) {
    status.clearCounters();
    if (status.getState() == AttemptState.ATTEMPT_SUCCEEDED) {
      status
          .setState(AttemptState.ATTEMPT_FAILED)
          .setFailure(
              Failure.newBuilder()
                  .setFatal(true)
                  .setSummary(
                      "The task's counters take more than 1 MB. Use fewer, or shorter names."));
    }
  }

  private static String cut(String text) {
    return text.length() <= TEXT_CHARACTERS ? text : text.substring(0, TEXT_CHARACTERS) + "...";
  }
}
