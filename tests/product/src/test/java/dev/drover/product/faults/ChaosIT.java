package dev.drover.product.faults;

import static dev.drover.product.faults.Scenario.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.drover.harness.Processes;
import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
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

  private record Victim(String task, ProcessHandle jvm, ProcessHandle worker) {}

  private static final int MAPS = 9;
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
    Scenario run =
        new Scenario(cluster, folder, MAPS, REDUCES)
            .set(ScriptedSort.RECORDS, 10_000)
            .set("mapreduce.task.timeout", 3000)
            .set("mapreduce.map.speculative", random.nextBoolean())
            .set("mapreduce.reduce.speculative", random.nextBoolean())
            .set("mapreduce.job.reduce.slowstart.completedmaps", random.nextInt(3) / 2.0)
            .at("m", Step.DAWDLE)
            .at("r", Step.DAWDLE);
    // Each fault has a task that waits for it, so that it always hits running work.
    List<String> targets = new ArrayList<>();
    random
        .ints(1, MAPS + REDUCES)
        .distinct()
        .limit(FAULTS_PER_RUN)
        .sorted()
        .forEach(task -> targets.add(task < MAPS ? "m" + task : "r" + (task - MAPS)));
    targets.forEach(task -> run.at(task, Step.HOLD));
    run.submit();

    List<Fault> faults = new ArrayList<>(List.of(Fault.values()));
    Collections.shuffle(faults, random);
    for (Fault fault : faults.subList(0, FAULTS_PER_RUN)) {
      Victim victim =
          await("a target is running")
              .atMost(Scenario.PATIENCE)
              .pollInterval(Duration.ofMillis(20))
              .until(() -> findVictim(run, targets), Optional::isPresent)
              .orElseThrow();
      System.out.printf("seed %d: %s at %s%n", seed, fault, victim.task());
      inject(fault, victim, new Random(random.nextLong()));
      targets.remove(victim.task());
      run.release(victim.task());
      if (fault == Fault.KILL_WORKER || fault == Fault.KILL_JOBTRACKER) {
        cluster.start();
      }
    }

    run.expectRightOutput();
    awaitResumption();
    eventually("the job's files are deleted", () -> WorkerDisks.filesOfJobs(cluster).isEmpty());
    long attempts = run.reached().stream().filter(point -> point.matches("[mr].*")).count();
    System.out.printf("seed %d: right, after %d attempts%n", seed, attempts);
  }

  private static Optional<Victim> findVictim(Scenario run, List<String> targets)
      throws IOException {
    for (String point : run.reached()) {
      String task = point.replaceFirst("_.*", "");
      if (targets.contains(task)) {
        Optional<ProcessHandle> jvm = ProcessHandle.of(run.jvmPidOf(point));
        Optional<ProcessHandle> worker = ProcessHandle.of(run.workerPidOf(point));
        if (jvm.filter(Processes::isRunning).isPresent()
            && worker.filter(Processes::isRunning).isPresent()) {
          return Optional.of(new Victim(task, jvm.get(), worker.get()));
        }
      }
    }
    return Optional.empty();
  }

  private void inject(Fault fault, Victim victim, Random random) throws IOException {
    switch (fault) {
      case KILL_CHILD -> Processes.kill(victim.jvm());
      case STOP_CHILD -> pause(victim.jvm(), random);
      case KILL_WORKER -> Processes.kill(victim.worker());
      case STOP_WORKER -> pause(victim.worker(), random);
      case KILL_JOBTRACKER -> Processes.kill(cluster.jobTracker());
      case STOP_JOBTRACKER -> pause(cluster.jobTracker(), random);
      case DAMAGE_MAP_OUTPUT -> damageOutputs(random);
    }
  }

  private void awaitResumption() throws InterruptedException {
    for (Thread sleeper : sleepers) {
      sleeper.join();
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

  /** Hits about a third of the files, finished or not, and at least one if there is any. */
  private static void damageOutputs(Random random) throws IOException {
    List<Path> outputs = new ArrayList<>(WorkerDisks.mapOutputs(cluster));
    List<Damage> damages = List.of(Damage.values());
    Collections.shuffle(outputs, random);
    for (Path output : outputs.subList(0, (outputs.size() + 2) / 3)) {
      try {
        damages.get(random.nextInt(damages.size())).applyTo(output);
      } catch (NoSuchFileException deleted) {
        // Its attempt has just been killed.
      }
    }
  }
}
