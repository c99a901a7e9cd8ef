package dev.drover.tasktracker.attempt;

import dev.drover.protocol.message.AttemptReport;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.LogChunk;
import dev.drover.protocol.message.LogStream;
import dev.drover.protocol.message.TaskKind;
import dev.drover.tasktracker.localization.LocalizedJob;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds to a failure what only the worker can find out. It reads disks, so it may block. */
record PostMortem(
    AttemptStatus status,
    List<Path> scratchFolders,
    @Nullable LocalizedJob job,
    Workshop workshop) {
  private static final int STDERR_TAIL_CHARACTERS = 4 << 10;

  AttemptReport report() {
    AttemptReport.Builder report = AttemptReport.newBuilder().setStatus(status);
    if (status.getState() != AttemptState.ATTEMPT_FAILED) {
      return report.build();
    }
    Failure.Builder failure = report.getStatusBuilder().getFailureBuilder();
    boolean commitNeverBegan =
        status.getId().getKind() == TaskKind.JOB_COMMIT
            && failure.getCause() == Failure.Cause.LOCALIZATION;
    if (aDiskHasFailed() && !commitNeverBegan) {
      failure.setCause(Failure.Cause.DISK);
    }
    for (LogChunk tail : workshop.logs().tails(status.getId())) {
      report.addLogTails(tail);
      if (tail.getStream() == LogStream.STDERR && failure.getStderrTail().isEmpty()) {
        String text = tail.getData().toStringUtf8().strip();
        failure.setStderrTail(text.substring(Math.max(0, text.length() - STDERR_TAIL_CHARACTERS)));
      }
    }
    return report.build();
  }

  /** A failed disk shows in a task in any number of ways, such as a class that is not found. */
  private boolean aDiskHasFailed() {
    workshop.scratch().check();
    return !scratchFolders.stream().allMatch(workshop.scratch()::isOnUsableDisk)
        || (job != null && !job.isIntact());
  }
}
