package dev.drover.client.report;

import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.Explanation;
import dev.drover.protocol.message.Finding;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.TaskTally;
import dev.drover.protocol.naming.AttemptNames;
import dev.drover.protocol.naming.Units;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** Jobs and their attempts, laid out for a terminal. */
public final class JobTables {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);

  private JobTables() {}

  public static Table list(List<JobSummary> jobs) {
    Table table =
        new Table()
            .add("JOB", "STATE", "MAPS", "REDUCES", "SUBMITTED", "TIME", "OWNER", "QUEUE", "NAME");
    for (JobSummary job : jobs) {
      table.add(
          job.getJobId(),
          JobText.word(job.getState()),
          job.getMaps().getSucceeded() + "/" + job.getMaps().getTotal(),
          job.getReduces().getSucceeded() + "/" + job.getReduces().getTotal(),
          time(job.getSubmitTime()),
          JobText.duration(job),
          job.getOwner(),
          job.getQueue(),
          job.getName());
    }
    return table;
  }

  public static String status(JobReport report) {
    JobSummary job = report.getSummary();
    Table table =
        new Table()
            .add("Job:", job.getJobId())
            .add("Name:", job.getName())
            .add("State:", JobText.word(job.getState()))
            .add("Owner:", job.getOwner())
            .add("Queue:", job.getQueue())
            .add("Priority:", JobText.word(job.getPriority()))
            .add("Submitted:", time(job.getSubmitTime()))
            .add("Time:", JobText.duration(job))
            .add("Maps:", tally(job.getMaps()))
            .add("Reduces:", tally(job.getReduces()));
    addIfKnown(table, "Output:", report.getOutputPath());
    addIfKnown(table, "Page:", report.getTrackingUrl());
    addIfKnown(table, "Waiting:", report.getWaitingReason());
    return (table + "\n\n" + FailureText.ofJob(report)).stripTrailing();
  }

  public static Table attempts(List<AttemptDetail> attempts) {
    Table table = new Table().add("ATTEMPT", "STATE", "PROGRESS", "TIME", "HOST", "");
    for (AttemptDetail attempt : attempts) {
      AttemptStatus status = attempt.getStatus();
      table.add(
          AttemptNames.format(status.getId()),
          JobText.word(status.getState()),
          Units.percent(status.getProgress()),
          Units.duration(status.getElapsedMillis()),
          attempt.getHost(),
          status.hasFailure() ? status.getFailure().getSummary() : attempt.getSplitDescription());
    }
    return table;
  }

  public static String explanation(Explanation explanation) {
    JobSummary job = explanation.getJob();
    StringBuilder text =
        new StringBuilder(
            "%s (%s): %s, %s."
                .formatted(
                    job.getJobId(),
                    JobText.oneLine(job.getName()),
                    JobText.word(job.getState()),
                    JobText.duration(job)));
    if (explanation.getFindingsCount() == 0) {
      text.append(" Nothing is wrong with it.");
    }
    for (Finding finding : explanation.getFindingsList()) {
      text.append("\n\n").append(finding.getTitle()).append('\n');
      text.append(finding.getDetail().indent(2));
      text.append(("Remedy: " + finding.getRemedy()).indent(2).stripTrailing());
      if (finding.hasAttempt()) {
        text.append("\n  For more: drover job logs ").append(job.getJobId()).append(' ');
        text.append(AttemptNames.format(finding.getAttempt()));
      }
    }
    return text.toString();
  }

  private static void addIfKnown(Table table, String label, String value) {
    if (!value.isEmpty()) {
      table.add(label, value);
    }
  }

  private static String tally(TaskTally tasks) {
    return "%d of %d done, %d running (%s); attempts: %d failed, %d killed"
        .formatted(
            tasks.getSucceeded(),
            tasks.getTotal(),
            tasks.getRunning(),
            Units.percent(tasks.getProgress()),
            tasks.getFailedAttempts(),
            tasks.getKilledAttempts());
  }

  private static String time(long millis) {
    return TIME.format(
        LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneId.systemDefault()));
  }
}
