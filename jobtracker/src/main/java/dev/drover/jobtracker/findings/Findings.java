package dev.drover.jobtracker.findings;

import dev.drover.jobtracker.view.ClusterView;
import dev.drover.protocol.message.Explanation;
import dev.drover.protocol.message.Finding;
import dev.drover.protocol.message.JobReport;

/** Says why a job waits, is slow or failed. Works on snapshots, when asked, so jobs pay nothing. */
public final class Findings {
  private Findings() {}

  public static Explanation explain(ClusterView view, JobReport job) {
    Explanation.Builder explanation = Explanation.newBuilder().setJob(job.getSummary());
    if (!job.getWaitingReason().isEmpty()) {
      explanation.addFindings(
          Finding.newBuilder()
              .setKind("waiting")
              .setTitle("The job is waiting")
              .setDetail(job.getWaitingReason()));
    }
    return explanation.build();
  }
}
