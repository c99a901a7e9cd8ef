package dev.drover.jobtracker.service;

import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Tells those who wait for a job, and its notification address, the moment it has ended. */
public final class JobEndings {
  private final Map<String, List<CompletableFuture<Optional<JobReport>>>> waiting = new HashMap<>();
  private final EndNotifier notifier;

  public JobEndings(EndNotifier notifier) {
    this.notifier = notifier;
  }

  public void ended(JobSpec spec, JobReport report) {
    List<CompletableFuture<Optional<JobReport>>> waiters;
    synchronized (waiting) {
      waiters = waiting.remove(spec.getJobId());
    }
    if (waiters != null) {
      waiters.forEach(waiter -> waiter.complete(Optional.of(report)));
    }
    if (!spec.getEndNotification().getUrl().isEmpty()) {
      notifier.send(spec.getEndNotification(), report.getSummary());
    }
  }

  /** Completed when the job ends from now on. To stop waiting, complete it with nothing. */
  @SuppressWarnings("FutureReturnValueIgnored") // Forgetting a waiter cannot fail.
  CompletableFuture<Optional<JobReport>> watch(String jobId) {
    CompletableFuture<Optional<JobReport>> waiter = new CompletableFuture<>();
    synchronized (waiting) {
      waiting.computeIfAbsent(jobId, absent -> new ArrayList<>()).add(waiter);
    }
    waiter.thenRun(() -> forgetFinished(jobId));
    return waiter;
  }

  private void forgetFinished(String jobId) {
    synchronized (waiting) {
      List<CompletableFuture<Optional<JobReport>>> waiters = waiting.get(jobId);
      if (waiters != null && waiters.removeIf(CompletableFuture::isDone) && waiters.isEmpty()) {
        waiting.remove(jobId);
      }
    }
  }
}
