package dev.drover.benchmarks.web;

import dev.drover.benchmarks.load.Fleet;
import dev.drover.benchmarks.load.LargeJob;
import dev.drover.benchmarks.load.TrackerProcess;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.ClientServiceGrpc;
import dev.drover.protocol.message.GetClusterRequest;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.naming.AttemptNames;
import dev.drover.protocol.rpc.Channels;
import dev.drover.protocol.security.Credential;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.StatusException;
import java.io.IOException;
import java.net.URI;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times every page of a real JobTracker, whose jobs run on simulated workers. */
@Command(
    name = "benchmarks/run pages",
    description =
        "Times the status page with a long history and a large job, finished and running.",
    showDefaultValues = true,
    sortOptions = false,
    mixinStandardHelpOptions = true)
public final class PageBenchmark implements Callable<Integer> {
  private static final int WORKERS = 100;
  private static final int CORES = 10;
  private static final int CONNECTIONS = 10;
  private static final int SUBMITTERS = 16;
  private static final int REDUCERS = 100;
  private static final int ROUNDS = 10;
  private static final double NEARLY_DONE = 0.8;

  @Option(names = "--history", description = "Small jobs that finish first.")
  private int history = 10_000;

  @Option(names = "--maps", description = "Maps in each of the two large jobs.")
  private int maps = 100_000;

  @Option(names = "--rate", description = "Tasks that end each second.")
  private int rate = 5_000;

  @Option(names = "--limit", description = "Exit with 1 if any load takes more milliseconds.")
  private int limitMillis = 500;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new PageBenchmark()).execute(arguments));
  }

  @Override
  public Integer call()
      throws IOException, InterruptedException, StatusException, ExecutionException {
    try (TrackerProcess tracker = new TrackerProcess(List.of());
        Fleet fleet = new Fleet(WORKERS, CORES, rate)) {
      fleet.join(
          tracker.address,
          Credential.read(Credential.workerFile(tracker.installation)),
          CONNECTIONS);
      Credential credential = Credential.read(Credential.clientFile(tracker.installation));
      ManagedChannel channel = Channels.open(tracker.address, credential);
      try {
        String site =
            ClientServiceGrpc.newBlockingStub(channel)
                .getCluster(GetClusterRequest.getDefaultInstance())
                .getStatusUrl();
        fillHistory(channel);
        long slowest = measure(channel, new PageTimer(URI.create(site), credential.token()));
        System.out.printf("%nSlowest load: %d ms, of %d allowed%n", slowest, limitMillis);
        return slowest <= limitMillis ? 0 : 1;
      } finally {
        channel.shutdownNow();
      }
    }
  }

  private void fillHistory(Channel channel) throws InterruptedException, ExecutionException {
    System.out.printf("Running %,d small jobs, then two of %,d maps%n", history, maps);
    Callable<LargeJob> submission = () -> new LargeJob(channel, 1, 0, WORKERS);
    ExecutorService submitters = Executors.newFixedThreadPool(SUBMITTERS);
    try {
      for (Future<LargeJob> job : submitters.invokeAll(Collections.nCopies(history, submission))) {
        awaitSuccess(job.get());
      }
    } finally {
      submitters.shutdownNow();
    }
  }

  private long measure(Channel channel, PageTimer timer)
      throws IOException, InterruptedException, StatusException {
    // Nobody looks at this job while it runs, so its first page reads it all from the history.
    String finished = awaitSuccess(new LargeJob(channel, maps, REDUCERS, WORKERS));
    // Loads the HTTP client's classes, and none of the pages'.
    timer.fetch("/health");
    for (int round = 0; round < ROUNDS; round++) {
      timer.round(pages(finished));
    }
    long slowest = timer.print("A finished job");

    LargeJob running = new LargeJob(channel, maps, REDUCERS, WORKERS);
    JobSummary summary;
    do {
      summary = running.report(100).getSummary();
    } while (summary.getMaps().getProgress() < NEARLY_DONE && summary.getFinishTime() == 0);
    do {
      timer.round(pages(summary.getJobId()));
    } while (running.report(0).getSummary().getFinishTime() == 0);
    return Math.max(slowest, timer.print("A job in its last fifth"));
  }

  private static String awaitSuccess(LargeJob job) {
    JobSummary summary;
    do {
      summary = job.report(10_000).getSummary();
    } while (summary.getFinishTime() == 0);
    if (summary.getState() != JobState.JOB_SUCCEEDED) {
      throw new IllegalStateException(summary.getJobId() + " ended as " + summary.getState());
    }
    return summary.getJobId();
  }

  private Map<String, String> pages(String jobId) {
    String job = "/jobs/" + jobId;
    AttemptId attempt = AttemptId.newBuilder().setJobId(jobId).build();
    Map<String, String> pages = new LinkedHashMap<>();
    pages.put("Overview", "/");
    pages.put("Jobs, last page", "/jobs?offset=" + Math.max(0, history - 50));
    pages.put("Jobs, search", "/jobs?search=_99");
    pages.put("Workers", "/workers");
    pages.put("Job", job);
    pages.put("Tasks", job + "/tasks");
    pages.put("Tasks, longest first", job + "/tasks?order=longest");
    pages.put("Counters", job + "/counters");
    pages.put("Configuration", job + "/configuration");
    pages.put("Task", "/tasks/" + AttemptNames.formatTask(attempt));
    pages.put("Attempt", "/attempts/" + AttemptNames.format(attempt));
    return pages;
  }
}
