package dev.drover.jobtracker.web.page;

import dev.drover.jobtracker.findings.Findings;
import dev.drover.jobtracker.view.Figures;
import dev.drover.jobtracker.view.JobAttempts;
import dev.drover.jobtracker.web.access.Visit;
import dev.drover.jobtracker.web.chart.BarChart;
import dev.drover.jobtracker.web.chart.Timeline;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.TaskKind;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** What a job is doing, why it is slow, and why it failed. */
public final class JobPage {
  record Model(
      JobHeader header,
      List<FindingCard> findings,
      String timeLeft,
      String remark,
      Optional<Timeline> timeline,
      List<BarChart> charts) {}

  private JobPage() {}

  public static Page of(Visit visit) {
    JobReport report = visit.job();
    JobSummary job = report.getSummary();
    JobAttempts known = visit.view().attempts(job.getJobId());
    List<Figures> attempts = known.list();
    // For a large job, the timeline takes as long as the findings.
    CompletableFuture<Optional<Timeline>> timeline =
        CompletableFuture.supplyAsync(
            () ->
                attempts.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Timeline(job, attempts, visit.now())));
    List<FindingCard> findings =
        Findings.explain(visit.view(), report, known).getFindingsList().stream()
            .map(FindingCard::of)
            .toList();
    List<Figures> reducers =
        attempts.stream().filter(attempt -> attempt.kind() == TaskKind.REDUCE).toList();
    String longest = "/jobs/" + job.getJobId() + "/tasks?order=longest&kind=";
    JobHeader header = JobHeader.of(visit, report, "Summary");
    return header.page(
        "job",
        new Model(
            header,
            findings,
            TimeLeft.estimate(job, attempts, visit.now()),
            remark(report, findings),
            timeline.join(),
            Stream.of(
                    BarChart.durations(attempts, TaskKind.MAP, longest + "map"),
                    BarChart.durations(reducers, TaskKind.REDUCE, longest + "reduce"),
                    BarChart.partitions(reducers, job.getReduces().getTotal()))
                .flatMap(Optional::stream)
                .toList()));
  }

  /** What is worth knowing, though nothing is wrong. */
  private static String remark(JobReport report, List<FindingCard> findings) {
    if (report.getSummary().getState() == JobState.JOB_KILLED) {
      return report.getDiagnostics();
    }
    boolean said = findings.stream().anyMatch(finding -> finding.kind().equals("waiting"));
    return said ? "" : report.getWaitingReason();
  }
}
