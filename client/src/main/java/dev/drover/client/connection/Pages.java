package dev.drover.client.connection;

import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.ListAttemptsRequest;
import dev.drover.protocol.message.ListAttemptsResponse;
import dev.drover.protocol.message.ListJobsRequest;
import dev.drover.protocol.message.ListJobsResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads the lists that the JobTracker gives a page at a time. */
public final class Pages {
  private static final int PAGE_SIZE = 1000;

  private Pages() {}

  public static List<JobSummary> jobs(Tracker tracker, ListJobsRequest.Builder filter, int limit)
      throws IOException {
    List<JobSummary> jobs = new ArrayList<>();
    ListJobsResponse page;
    do {
      filter.setOffset(jobs.size()).setLimit(Math.min(PAGE_SIZE, limit - jobs.size()));
      page = tracker.call(stub -> stub.listJobs(filter.build()));
      jobs.addAll(page.getJobsList());
    } while (page.getJobsCount() > 0 && jobs.size() < Math.min(limit, page.getTotal()));
    return jobs;
  }

  public static List<AttemptDetail> attempts(Tracker tracker, ListAttemptsRequest.Builder filter)
      throws IOException {
    List<AttemptDetail> attempts = new ArrayList<>();
    ListAttemptsResponse page;
    do {
      filter.setOffset(attempts.size()).setLimit(PAGE_SIZE);
      page = tracker.call(stub -> stub.listAttempts(filter.build()));
      attempts.addAll(page.getAttemptsList());
    } while (page.getAttemptsCount() > 0 && attempts.size() < page.getTotal());
    return attempts;
  }
}
