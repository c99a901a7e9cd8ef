package dev.drover.jobtracker.findings;

import dev.drover.jobtracker.view.ClusterView;
import dev.drover.jobtracker.view.JobAttempts;
import dev.drover.protocol.message.Explanation;
import dev.drover.protocol.message.Finding;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.naming.Units;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Says why a job waits, is slow or failed. Works on snapshots, when asked, so jobs pay nothing. */
public final class Findings {
  /** The most pressing first. */
  private static final List<Function<Evidence, Optional<Finding>>> RULES =
      List.of(
          Failures::rootCause,
          Waiting::find,
          Failures::survived,
          Skew::find,
          UnsplittableFile::find,
          SlowWorker::find,
          MemoryPressure::garbageCollection,
          MemoryPressure::spilling);

  private Findings() {}

  public static Explanation explain(ClusterView view, JobReport job) {
    return explain(view, job, view.attempts(job.getSummary().getJobId()));
  }

  /** For a caller that has the job's attempts already. */
  public static Explanation explain(ClusterView view, JobReport job, JobAttempts attempts) {
    Evidence evidence = Evidence.gather(view, job, attempts.list());
    Explanation.Builder explanation = Explanation.newBuilder().setJob(job.getSummary());
    RULES.forEach(rule -> rule.apply(evidence).ifPresent(explanation::addFindings));
    if (!attempts.complete()) {
      explanation.addFindings(sampled(attempts));
    }
    return explanation.build();
  }

  private static Finding sampled(JobAttempts attempts) {
    return Finding.newBuilder()
        .setKind("sample")
        .setTitle("This job is too large to examine whole")
        .setDetail(
            "The findings and charts are drawn from an even sample of %s, and may miss a single odd task."
                .formatted(Units.count(attempts.list().size(), "attempt")))
        .setRemedy("The Tasks tab of the job's page searches and sorts all attempts.")
        .build();
  }
}
