package dev.drover.jobtracker.core;

import static dev.drover.jobtracker.core.Reports.counter;
import static dev.drover.jobtracker.core.Reports.reasons;
import static dev.drover.jobtracker.core.Reports.state;
import static dev.drover.protocol.message.JobState.JOB_SUCCEEDED;
import static dev.drover.protocol.message.JobState.JOB_WAITING;
import static dev.drover.protocol.message.TaskKind.MAP;
import static dev.drover.protocol.message.TaskKind.REDUCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.drover.jobtracker.simulation.JobPlan;
import dev.drover.jobtracker.simulation.World;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.Priority;
import dev.drover.protocol.message.QueueReport;
import dev.drover.protocol.message.Split;
import dev.drover.protocol.message.WorkerInfo;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchedulingTest {
  private static final String QUEUES = "drover.jobtracker.queues";

  @Test
  void aSmallJobBehindAHugeOneStartsAsSoonAsATaskEnds() {
    World world = cluster(1, Map.of());
    JobPlan huge = world.submit(world.newJob(1000, 0));
    world.runFor(2500);
    JobPlan small = world.submit(world.newJob(1, 0));
    int before = world.launches(huge, MAP).size();
    world.runUntil(() -> world.hasLaunched(small.attempt(MAP, 0, 0)));

    assertThat(world.launches(huge, MAP)).hasSize(before);
  }

  @Test
  void usersShareEquallyHoweverManyJobsTheyHave() {
    World world = cluster(12, Map.of());
    List<JobPlan> jobs =
        List.of(endless(world), endless(world), endless(world), endless(world).owner("bob"));

    assertThat(runningMaps(world, jobs)).containsExactly(2, 2, 2, 6);
  }

  @Test
  void queuesAndUsersGetTheirWeightsUpToTheirLimits() {
    World world =
        cluster(
            14,
            Map.of(
                QUEUES,
                " etl : Weight = 3 ,\r\n small:max-cores=2,",
                "drover.jobtracker.users",
                "bob:weight=2"));
    List<JobPlan> jobs =
        List.of(
            in("etl", world),
            in("etl", world).owner("bob"),
            in("other", world),
            in("small", world));

    assertThat(runningMaps(world, jobs)).containsExactly(3, 6, 3, 2);
    assertThat(world.report(jobs.get(3)).getWaitingReason())
        .isEqualTo("The queue small is at its limit of 2 cores.");
    assertThat(world.tracker.core().cluster().getQueuesList())
        .map(QueueReport::getFairShareCores)
        .containsExactly(0, 9, 2, 3);
  }

  @Test
  void priorityIsAWeightThatCanChange() {
    World world = cluster(10, Map.of());
    List<JobPlan> jobs =
        List.of(
            endless(world),
            endless(world).spec(spec -> spec.setPriority(Priority.PRIORITY_VERY_HIGH)));
    assertThat(runningMaps(world, jobs)).containsExactly(2, 8);

    world.tracker.deliver(core -> core.setPriority(jobs.get(1).id, Priority.PRIORITY_VERY_LOW));
    assertThat(settledMaps(world, jobs)).containsExactly(8, 2);
  }

  @Test
  void fifoServesByPriorityAndThenByAge() {
    World world = cluster(4, Map.of("drover.jobtracker.scheduler", "FIFO"));
    List<JobPlan> jobs = List.of(endless(world), endless(world).owner("bob"));
    assertThat(runningMaps(world, jobs)).containsExactly(4, 0);

    world.tracker.deliver(core -> core.setPriority(jobs.get(1).id, Priority.PRIORITY_HIGH));
    assertThat(settledMaps(world, jobs)).containsExactly(0, 4);
  }

  @Test
  void aStarvedQueueTakesBackItsShareAndNoMore() {
    World world = cluster(8, Map.of());
    JobPlan hog = world.submit(in("hog", world).taking(id -> 3_000_000));
    world.runFor(1000);
    JobPlan late = world.submit(in("late", world).taking(id -> 3_000_000));
    world.runFor(29_000);
    assertThat(state(world.report(late))).isEqualTo(JOB_WAITING);
    assertThat(world.report(late).getWaitingReason())
        .contains("to come free", "holds 0 of the cluster's 8 cores");
    world.runFor(120_000);

    assertThat(settledMaps(world, List.of(hog, late))).containsExactly(4, 4);
    assertThat(reasons(world, hog))
        .hasSize(4)
        .allMatch(reason -> reason.startsWith("Preempted for queue late"));
    assertThat(world.report(hog).getSummary().getMaps().getFailedAttempts()).isZero();
  }

  @Test
  void nothingIsPreemptedThatAUsersLimitWouldLeaveUnused() {
    World world = cluster(12, Map.of("drover.jobtracker.users", "bob:max-cores=2"));
    JobPlan hog = world.submit(in("hog", world).taking(id -> 3_000_000));
    world.runFor(1000);
    for (int job = 0; job < 2; job++) {
      world.submit(in("late", world).owner("bob").taking(id -> 3_000_000));
    }

    world.runFor(120_000);

    assertThat(reasons(world, hog)).hasSize(2);
  }

  @Test
  void waitingJobsCostNothingWhileMemoryIsFull() {
    World world = cluster(4, Map.of());
    JobPlan hog =
        world.submit(endless(world).tasks(task -> task.setMemoryMb(4096)).taking(id -> 3_000_000));
    world.runFor(1000);
    int waiting = 1000;
    IntStream.range(0, waiting).forEach(job -> world.submit(world.newJob(1, 0)));
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    world.tracker.core().setPriority(hog.id, Priority.PRIORITY_HIGH);

    long before = threads.getCurrentThreadAllocatedBytes();
    world.tracker.core().settle();

    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(20L * waiting);
  }

  @Test
  void aLargeTaskIsNotStarvedBySmallOnes() {
    World world = cluster(4, Map.of());
    JobPlan small = world.submit(endless(world).taking(id -> 700 + 100L * (id.getTask() % 7)));
    world.runFor(3000);

    assertThat(state(world.run(world.newJob(1, 0).tasks(task -> task.setMemoryMb(4096)))))
        .isEqualTo(JOB_SUCCEEDED);
    assertThat(world.launches(small, MAP)).hasSizeLessThan(50);
  }

  @Test
  void reducersStartWhenNoMapWaitsUnlessTheJobAsksOtherwise() {
    assertThat(mapsLaunchedBeforeAReducer(job -> {})).isEqualTo(20);
    assertThat(mapsLaunchedBeforeAReducer(job -> job.spec(spec -> spec.setReduceSlowstart(0.1f))))
        .isLessThan(10);
  }

  @Test
  void mapsGoToTheirHostElseToItsRack() {
    World world = new World();
    for (String host : List.of("a1", "a2", "b1", "b2")) {
      world.addWorker(
          host,
          WorkerInfo.newBuilder()
              .setCores(1)
              .setMemoryMb(1024)
              .setRack(host.substring(0, 1))
              .addHostAliases(host + ".example"));
    }
    List<String> hosts = List.of("B2.example", "b2", "a2", "unknown");
    JobPlan plan =
        world.newJob(4, 0).splits(map -> Split.newBuilder().addHosts(hosts.get(map)).build());
    JobReport job = world.run(plan);

    assertThat(IntStream.range(0, 4).mapToObj(map -> world.workerOf(plan.attempt(MAP, map, 0)).id))
        .containsExactly("b2", "b1", "a2", "a1");
    assertThat(counter(job, "DATA_LOCAL_MAPS")).isEqualTo(2);
    assertThat(counter(job, "RACK_LOCAL_MAPS")).isEqualTo(1);
    assertThat(counter(job, "OTHER_LOCAL_MAPS")).isEqualTo(1);
  }

  @Test
  void whatCouldNeverRunOrBeRememberedIsRefused() {
    World world =
        cluster(
            2,
            Map.of(
                QUEUES,
                "small:max-cores=1",
                "drover.jobtracker.max.tasks",
                "100",
                "drover.jobtracker.max.jobs",
                "1"));

    assertRefused(
        world,
        world.newJob(1, 1).spec(spec -> spec.getReduceBuilder().setMemoryMb(9000)),
        "reduce task of 9000 MB and 1 core; the largest has 2048 MB and 2 cores. Lower"
            + " mapreduce.reduce.memory.mb");
    assertRefused(
        world,
        world.newJob(1, 0).spec(spec -> spec.setQueue("small").getMapBuilder().setCores(2)),
        "queue small is limited to 1");
    assertRefused(world, world.newJob(1, 0).tasks(task -> task.setCores(0)), "at least 1 core");
    assertRefused(world, world.newJob(100, 1), "drover.jobtracker.max.tasks");
    world.submit(world.newJob(99, 1));
    assertRefused(world, world.newJob(0, 0), "drover.jobtracker.max.jobs");
  }

  @Test
  void aTaskWithTooManyCoresIsToldOfTheWorkerWithMost() {
    World world = cluster(4, Map.of());
    world.addWorker("b", WorkerInfo.newBuilder().setCores(1).setMemoryMb(9000));

    assertRefused(
        world,
        world.newJob(1, 0).tasks(task -> task.setCores(5)),
        "the largest has 4096 MB and 4 cores");
  }

  @Test
  void aJobSaysWhyItWaitsUntilAWorkerThatFitsJoins() {
    World world = new World();
    JobPlan plan = world.submit(world.newJob(1, 0).tasks(task -> task.setCores(2)));
    assertThat(world.report(plan).getWaitingReason()).isEqualTo("No worker is taking tasks.");
    world.addWorker("small", 1);
    assertThat(world.report(plan).getWaitingReason())
        .contains("large enough", "1024 MB and 2 cores");
    world.addWorker("large", 2);

    assertThat(state(world.await(plan))).isEqualTo(JOB_SUCCEEDED);
  }

  @Test
  void malformedShareRulesAreRefusedByName() {
    for (String rules :
        List.of(
            "etl:weight=0",
            "etl:weight",
            "etl:colour=red",
            "etl,etl",
            "etl=3",
            ":weight=2",
            "etl:weight=NaN")) {
      assertThatThrownBy(() -> new World(Map.of(QUEUES, rules)))
          .isInstanceOf(UserException.class)
          .hasMessageContaining(QUEUES);
    }
  }

  private static World cluster(int cores, Map<String, String> settings) {
    World world = new World(settings);
    world.addWorker("a", cores);
    return world;
  }

  private static JobPlan endless(World world) {
    return world.newJob(10_000, 0);
  }

  private static JobPlan in(String queue, World world) {
    return endless(world).spec(spec -> spec.setQueue(queue));
  }

  private static List<Integer> runningMaps(World world, List<JobPlan> jobs) {
    jobs.forEach(world::submit);
    return settledMaps(world, jobs);
  }

  private static List<Integer> settledMaps(World world, List<JobPlan> jobs) {
    world.runFor(5000);
    return jobs.stream().map(job -> world.report(job).getSummary().getMaps().getRunning()).toList();
  }

  private static int mapsLaunchedBeforeAReducer(Consumer<JobPlan> change) {
    World world = cluster(4, Map.of());
    JobPlan plan = world.newJob(20, 4);
    change.accept(plan);
    world.submit(plan);
    world.runUntil(() -> world.hasLaunched(plan.attempt(REDUCE, 0, 0)));
    int launched = world.launches(plan, MAP).size();
    assertThat(state(world.await(plan))).isEqualTo(JOB_SUCCEEDED);
    assertThat(reasons(world, plan)).isEmpty();
    return launched;
  }

  private static void assertRefused(World world, JobPlan plan, String message) {
    assertThatThrownBy(() -> world.submit(plan))
        .isInstanceOf(UserException.class)
        .hasMessageContaining(message);
  }
}
