package dev.drover.benchmarks.load;

import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.rpc.Channels;
import dev.drover.protocol.security.Credential;
import io.grpc.ManagedChannel;
import io.grpc.StatusException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Drives one real JobTracker, over loopback, with simulated workers and one large job. */
@Command(
    name = "benchmarks/run load",
    description = "Measures a JobTracker under simulated workers. Prints one line for each period.",
    showDefaultValues = true,
    sortOptions = false,
    mixinStandardHelpOptions = true)
public final class LoadGenerator implements Callable<Integer> {
  /** Empty places are filled at once, far above the rate asked for, until this share is taken. */
  private static final double FULL = 0.99;

  @Option(names = "--workers")
  private int workers = 10_000;

  @Option(names = "--cores", description = "Tasks that each worker runs at once.")
  private int cores = 10;

  @Option(names = "--connections", description = "0 gives each worker its own.")
  private int connections;

  @Option(names = "--rate", description = "Tasks that end each second, if the JobTracker keeps up.")
  private int rate = 10_000;

  @Option(names = "--maps")
  private int maps = 1_000_000;

  @Option(names = "--reduces")
  private int reduces = 100;

  @Option(names = "--period", description = "Seconds between lines.")
  private int periodSeconds = 10;

  @Option(names = "--periods", description = "Stop after this many, and not at the job's end.")
  private int periods = Integer.MAX_VALUE;

  @Option(names = "--heap", description = "The JobTracker's largest heap.")
  private String heap = "2g";

  @Option(names = "--jvm-option", description = "A further option for the JobTracker's JVM.")
  private List<String> jvmOptions = new ArrayList<>();

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new LoadGenerator()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException, StatusException {
    jvmOptions.add("-Xmx" + heap);
    try (TrackerProcess tracker = new TrackerProcess(jvmOptions);
        Fleet fleet = new Fleet(workers, cores, rate)) {
      Credential workerCredential = Credential.read(Credential.workerFile(tracker.installation));
      fleet.join(tracker.address, workerCredential, connections > 0 ? connections : workers);
      ManagedChannel channel =
          Channels.open(
              tracker.address, Credential.read(Credential.clientFile(tracker.installation)));
      try {
        return watch(tracker, fleet, new LargeJob(channel, maps, reduces, workers));
      } finally {
        channel.shutdownNow();
      }
    }
  }

  private int watch(TrackerProcess tracker, Fleet fleet, LargeJob job) throws IOException {
    System.out.println(
        "maps done  running  launches/s  heartbeats/s  reports/s  p50 ms  p99 ms  max ms  failed"
            + " calls  tracker cores  generator cores");
    fleet.takeTally();
    long liveHeap = 0;
    boolean filled = false;
    LongStream.Builder steady = LongStream.builder();
    JobSummary summary = JobSummary.getDefaultInstance();
    for (int period = 0; period < periods && summary.getFinishTime() == 0; period++) {
      Duration trackerCpu = tracker.cpuTime();
      Duration ownCpu = ownCpuTime();
      JobReport report = job.report(periodSeconds * 1000L);
      summary = report.getSummary();
      long[] roundTrips =
          print(summary, fleet, tracker.cpuTime().minus(trackerCpu), ownCpuTime().minus(ownCpu));
      int launched = summary.getMaps().getSucceeded() + summary.getMaps().getRunning();
      if (filled && launched < maps) {
        LongStream.of(roundTrips).forEach(steady);
      }
      filled |= fleet.ask(() -> fleet.running) >= FULL * workers * cores;
      // Measuring stops the JobTracker for a moment, so it is done once, when the most is held.
      if (liveHeap == 0
          && summary.getFinishTime() == 0
          && (launched >= maps || period + 1 == periods)) {
        liveHeap = tracker.liveHeapBytes();
        System.out.printf(
            "Live heap with %d maps launched: %d MB of %s%n", launched, liveHeap >> 20, heap);
      }
    }
    printSteady(steady.build().sorted().toArray());
    System.out.println(
        summary.getState() + ", " + summary.getMaps().getKilledAttempts() + " map attempts killed");
    return summary.getState() == JobState.JOB_FAILED ? 1 : 0;
  }

  private static void printSteady(long[] roundTrips) {
    if (roundTrips.length == 0) {
      System.out.println(
          "There was no whole period with every place taken. Lower --rate, or raise --maps.");
      return;
    }
    System.out.printf(
        "From when every place was taken until the maps ran out: %d heartbeats, p50 %.1f ms, p99"
            + " %.1f ms, max %.1f ms%n",
        roundTrips.length,
        millisAt(roundTrips, 0.5),
        millisAt(roundTrips, 0.99),
        millisAt(roundTrips, 1));
  }

  /** Prints one period, and returns its round trips. */
  private static long[] print(JobSummary job, Fleet fleet, Duration trackerCpu, Duration ownCpu) {
    Tally tally = fleet.takeTally();
    double nanos = (double) (System.nanoTime() - tally.beganNanos);
    long[] roundTrips = tally.roundTripNanos.build().sorted().toArray();
    System.out.printf(
        "%9d  %7d  %10.0f  %12.0f  %9.0f  %6.1f  %6.1f  %6.1f  %12d  %13.2f  %15.2f%n",
        job.getMaps().getSucceeded(),
        fleet.ask(() -> fleet.running),
        tally.launches * 1e9 / nanos,
        tally.heartbeats * 1e9 / nanos,
        tally.reports * 1e9 / nanos,
        millisAt(roundTrips, 0.5),
        millisAt(roundTrips, 0.99),
        millisAt(roundTrips, 1),
        tally.failedCalls,
        trackerCpu.toNanos() / nanos,
        ownCpu.toNanos() / nanos);
    return roundTrips;
  }

  private static double millisAt(long[] sortedNanos, double quantile) {
    return sortedNanos.length == 0
        ? Double.NaN
        : sortedNanos[(int) Math.ceil(quantile * sortedNanos.length) - 1] / 1e6;
  }

  private static Duration ownCpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
