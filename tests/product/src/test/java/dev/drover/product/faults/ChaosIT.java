package dev.drover.product.faults;

import static dev.drover.product.faults.Scenario.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.drover.harness.Processes;
import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A validated sort on three workers, under random faults. {@code -Ddrover.chaos.runs} and {@code
 * -Ddrover.chaos.seed} choose the runs; a seed fixes the faults and their order, not their timing.
 */
@Tag("slow")
@Timeout(600)
class ChaosIT {
  private enum Fault {
    KILL_CHILD,
    STOP_CHILD,
    KILL_WORKER,
    STOP_WORKER,
    KILL_JOBTRACKER,
    STOP_JOBTRACKER,
    DAMAGE_MAP_OUTPUT
  }

  private static final int MAPS = 12;
  private static final int REDUCES = 6;
  private static final int FAULTS_PER_RUN = 4;
  private static final Duration EXPIRY = Duration.ofSeconds(3);

  @TempDir static Path folder;
  private static TestCluster cluster;

  private final List<Thread> sleepers = new ArrayList<>();

  @BeforeAll
  static void start() {
    cluster =
        Clusters.impatient()
            .workers(3)
            .set("drover.jobtracker.worker.expiry.millis", EXPIRY.toMillis())
            .start();
  }

  @AfterAll
  static void stoppingLeavesNoProcessOrScratchFile() {
    try (TestCluster stopped = cluster) {
      stopped.stop();
      assertThat(stopped.processes()).isEmpty();
      assertThat(WorkerDisks.areas(stopped, "")).isEmpty();
    }
  }

  static LongStream seeds() {
    long first = Long.getLong("drover.chaos.seed", 1);
    return LongStream.range(first, first + Integer.getInteger("drover.chaos.runs", 2));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void theOutputIsRight(long seed) throws Exception {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    // The last reducer holds, so the job cannot end before the last fault.
    String last = "r" + (REDUCES - 1);
    Scenario run =
        new Scenario(cluster, folder, MAPS, REDUCES)
            .set(ScriptedSort.RECORDS, 10_000)
            .set("mapreduce.task.timeout", 3000)
            .set("mapreduce.map.speculative", random.nextBoolean())
            .set("mapreduce.reduce.speculative", random.nextBoolean())
            .set("mapreduce.job.reduce.slowstart.completedmaps", random.nextInt(3) / 2.0)
            .at("m", Step.DAWDLE)
            .at("r", Step.DAWDLE)
            .at(last, Step.HOLD)
            .submit();

    List<Fault> faults = new ArrayList<>(List.of(Fault.values()));
    Collections.shuffle(faults, random);
    int[] moments =
        random.ints(1, MAPS + REDUCES).distinct().limit(FAULTS_PER_RUN).sorted().toArray();
    for (int index = 0; index < moments.length; index++) {
      int moment = moments[index];
      eventually(moment + " tasks have run", () -> tasksReached(run) >= moment);
      Fault fault = faults.get(index);
      System.out.printf("seed %d: %s after %d tasks%n", seed, fault, tasksReached(run));
      inject(fault, run, new Random(random.nextLong()));
    }
    for (Thread sleeper : sleepers) {
      sleeper.join();
    }
    run.release(last);

    run.expectRightOutput();
    eventually("the job's files are deleted", () -> WorkerDisks.filesOfJobs(cluster).isEmpty());
    System.out.printf("seed %d: right, after %d attempts%n", seed, attempts(run).size());
  }

  private void inject(Fault fault, Scenario run, Random random) throws Exception {
    switch (fault) {
      case KILL_CHILD -> Processes.kill(busyChild(run));
      case STOP_CHILD -> pause(busyChild(run), random);
      case KILL_WORKER -> killAndRestart(cluster.worker(1 + random.nextInt(3)));
      case STOP_WORKER -> pause(cluster.worker(1 + random.nextInt(3)), random);
      case KILL_JOBTRACKER -> killAndRestart(cluster.jobTracker());
      case STOP_JOBTRACKER -> pause(cluster.jobTracker(), random);
      case DAMAGE_MAP_OUTPUT -> damageAnOutput(random);
    }
  }

  /** For up to twice the expiry, so that some pauses are forgiven and some are not. */
  private void pause(ProcessHandle process, Random random) {
    long millis = random.nextLong(2 * EXPIRY.toMillis());
    signal(process, "STOP");
    Thread sleeper =
        new Thread(
            () -> {
              LockSupport.parkNanos(Duration.ofMillis(millis).toNanos());
              signal(process, "CONT");
            });
    sleeper.start();
    sleepers.add(sleeper);
  }

  /** The process may have ended meanwhile. */
  private static void signal(ProcessHandle process, String name) {
    try {
      if (Processes.isRunning(process)) {
        Processes.signal(process, name);
      }
    } catch (AssertionError e) {
      assertThat(Processes.isRunning(process)).as(e.getMessage()).isFalse();
    }
  }

  private static void killAndRestart(ProcessHandle daemon) {
    Processes.kill(daemon);
    cluster.start();
  }

  private static void damageAnOutput(Random random) throws IOException {
    eventually("a map has output", () -> !WorkerDisks.mapOutputs(cluster).isEmpty());
    List<Path> outputs = WorkerDisks.mapOutputs(cluster);
    Damage damage = Damage.values()[random.nextInt(Damage.values().length)];
    damage.applyTo(outputs.get(random.nextInt(outputs.size())));
  }

  /** The JVM of the attempt that most recently began to dawdle or hold. */
  private static ProcessHandle busyChild(Scenario run) {
    return await("an attempt is running")
        .atMost(Scenario.PATIENCE)
        .pollDelay(Duration.ZERO)
        .until(run::latestJvm, Optional::isPresent)
        .orElseThrow();
  }

  private static long tasksReached(Scenario run) {
    return attempts(run).stream().map(point -> point.replaceFirst("_.*", "")).distinct().count();
  }

  private static List<String> attempts(Scenario run) {
    return run.reached().stream().filter(point -> point.matches("[mr].*")).toList();
  }
}
