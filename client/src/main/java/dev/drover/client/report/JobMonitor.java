package dev.drover.client.report;

import dev.drover.client.connection.Tracker;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.ListAttemptsRequest;
import dev.drover.protocol.naming.AttemptNames;
import dev.drover.protocol.naming.Units;
import java.io.IOException;
import java.io.PrintStream;
import java.util.HashSet;
import java.util.Set;

/** Tells the user how one job is going: with a bar on a terminal, and otherwise in lines. */
public final class JobMonitor {
  /** How long a request for a job's status may wait for the job's end. */
  public static final long REFRESH_MILLIS = 250;

  private static final String CLEAR_LINE = "\r\u001b[K";
  private static final int BAR_WIDTH = 24;
  private static final long LINE_INTERVAL_MILLIS = 1000;

  /** Every job waits for a moment, and a job that soon fails explains itself better at its end. */
  private static final long NOTICE_DELAY_MILLIS = 3000;

  private static final int MAX_FAILURES_SHOWN = 10;

  private final PrintStream out;
  private final boolean terminal;
  private final Set<String> notices = new HashSet<>();
  private long lastLineTime = System.currentTimeMillis();
  private long lastBusyTime = lastLineTime;
  private long firstFailureTime;
  private int failuresSeen;
  private String lastLine = "";

  JobMonitor(PrintStream out, boolean terminal) {
    this.out = out;
    this.terminal = terminal;
  }

  /** {@code bin/drover} says whether that is a terminal, which Java cannot tell. */
  public static JobMonitor onStandardError() {
    return new JobMonitor(System.err, Boolean.getBoolean("drover.terminal"));
  }

  public void submitted(JobReport job) {
    JobSummary summary = job.getSummary();
    String page = job.getTrackingUrl().isEmpty() ? "" : " " + job.getTrackingUrl();
    say(
        "Submitted "
            + summary.getJobId()
            + " ("
            + JobText.oneLine(summary.getName())
            + "): "
            + Units.count(summary.getMaps().getTotal(), "map")
            + ", "
            + Units.count(summary.getReduces().getTotal(), "reduce")
            + "."
            + page);
  }

  public synchronized void progressed(Tracker tracker, JobReport job) throws IOException {
    JobSummary summary = job.getSummary();
    long now = System.currentTimeMillis();
    if (summary.getMaps().getRunning() + summary.getReduces().getRunning() > 0) {
      lastBusyTime = now;
    } else if (now - lastBusyTime > NOTICE_DELAY_MILLIS && !job.getWaitingReason().isEmpty()) {
      sayOnce("Waiting: " + job.getWaitingReason());
    }
    showFailedAttempts(tracker, summary, now);
    String line =
        " map "
            + Units.percent(summary.getMaps().getProgress())
            + " reduce "
            + Units.percent(summary.getReduces().getProgress());
    if (terminal) {
      out.print(CLEAR_LINE + bar(summary) + line + "  " + JobText.duration(summary));
      out.flush();
    } else if (!line.equals(lastLine) && now - lastLineTime >= LINE_INTERVAL_MILLIS) {
      out.println(line);
      lastLine = line;
      lastLineTime = now;
    }
  }

  /** The logs of an embedded cluster go with it, so its failures are printed in full. */
  public synchronized void ended(JobReport job, boolean withCounters, boolean embedded) {
    JobSummary summary = job.getSummary();
    String name = "Job " + summary.getJobId();
    switch (summary.getState()) {
      case JOB_SUCCEEDED -> {
        if (withCounters) {
          say(CounterText.of(job.getCountersList()));
        }
        String output = job.getOutputPath().isEmpty() ? "" : " Output: " + location(job);
        say(name + " succeeded in " + JobText.duration(summary) + "." + output);
      }
      case JOB_KILLED -> say((name + " was killed. " + job.getDiagnostics()).strip());
      default -> {
        say(name + " failed: " + FailureText.ofJob(job));
        if (!embedded) {
          String command = job.hasCulprit() ? "logs %s --failed" : "explain %s";
          say("For more: drover job " + command.formatted(summary.getJobId()));
        } else if (job.hasCulprit()) {
          say(job.getCulprit().getStatus().getFailure().getDetail().stripTrailing());
        }
      }
    }
  }

  private void showFailedAttempts(Tracker tracker, JobSummary job, long now) throws IOException {
    int failures = job.getMaps().getFailedAttempts() + job.getReduces().getFailedAttempts();
    if (failures == failuresSeen || failuresSeen >= MAX_FAILURES_SHOWN) {
      return;
    }
    firstFailureTime = firstFailureTime == 0 ? now : firstFailureTime;
    if (now - firstFailureTime < NOTICE_DELAY_MILLIS) {
      return;
    }
    failuresSeen = failures;
    ListAttemptsRequest request =
        ListAttemptsRequest.newBuilder()
            .setJobId(job.getJobId())
            .setState(AttemptState.ATTEMPT_FAILED)
            .setLimit(MAX_FAILURES_SHOWN)
            .build();
    for (AttemptDetail attempt :
        tracker
            .patiently(() -> tracker.call(stub -> stub.listAttempts(request)))
            .getAttemptsList()) {
      sayOnce(
          "%s (%s on %s)"
              .formatted(
                  attempt.getStatus().getFailure().getSummary(),
                  AttemptNames.format(attempt.getStatus().getId()),
                  attempt.getHost()));
    }
  }

  private void sayOnce(String notice) {
    if (notices.add(notice)) {
      say(notice);
    }
  }

  private void say(String text) {
    out.println((terminal ? CLEAR_LINE : "") + JobText.printable(text));
  }

  private static String location(JobReport job) {
    String path = job.getOutputPath();
    return path.startsWith("file:") ? path.substring("file:".length()) : path;
  }

  private static String bar(JobSummary job) {
    float maps = job.getMaps().getProgress();
    float done =
        job.getReduces().getTotal() == 0 ? maps : (maps + job.getReduces().getProgress()) / 2;
    int filled = Math.max(0, Math.min(BAR_WIDTH, (int) (done * BAR_WIDTH)));
    return "[" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "]";
  }
}
