package dev.drover.tasktracker.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.FromChild;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.LocalJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ChildPoolTest {
  private static final Duration IDLE_TIME = Duration.ofMinutes(5);

  private final List<FakeChild> children = new ArrayList<>();
  private final List<Runnable> timers = new ArrayList<>();
  private final ChildPool pool =
      new ChildPool(
          FakeChild.addingTo(children),
          new ChildPool.Limits(2, 4, 4096, IDLE_TIME),
          (delay, event) -> timers.add(event));

  @BeforeEach
  void prestart() {
    pool.dispatch();
    assertThat(children).hasSize(2);
    List.copyOf(children).forEach(FakeChild::ready);
  }

  @Test
  void theNextTaskWaitsForTheWarmChildThatIsClearingUp() {
    User first = acquire(job -> {});
    pool.release(first);
    User second = acquire(job -> {});
    assertThat(second.child).isNull();
    first.child.ready();
    assertThat(second.child).isSameAs(first.child);
    assertThat(children).hasSize(2);
  }

  @Test
  void butNotForLong() {
    User first = acquire(job -> {});
    pool.release(first);
    User second = acquire(job -> {});
    timers.forEach(Runnable::run);
    assertThat(second.child).isNotNull().isNotSameAs(first.child);
  }

  @Test
  void prefersTheMostRecentlyUsedChild() {
    User first = acquire(job -> {});
    User second = acquire(job -> {});
    finish(first);
    finish(second);
    assertThat(acquire(job -> {}).child).isSameAs(second.child);
  }

  @Test
  void aUsedChildServesOnlyItsOwnerCounterLimitOptionsAndEnvironment() {
    User first = acquire(job -> {});
    finish(first);
    List<Consumer<LocalJob.Builder>> differences =
        List.of(
            job -> job.getJobBuilder().setOwner("bob"),
            job -> spec(job).setMaxCounters(500),
            job -> spec(job).getMapBuilder().addJvmOptions("-Dx=y"),
            job -> spec(job).getMapBuilder().addEnvironmentBuilder().setName("X"));
    for (Consumer<LocalJob.Builder> difference : differences) {
      assertThat(finish(acquire(job -> {})).child).isSameAs(first.child);
      assertThat(finish(acquire(difference)).child).isNotSameAs(first.child);
    }
  }

  @Test
  void honoursTasksPerJvmStartingFromAnUnusedChild() {
    FakeChild used = finish(acquire(job -> {})).child;
    User first = finish(acquire(job -> spec(job).setTasksPerJvm(2)));
    assertThat(first.child).isNotSameAs(used);
    assertThat(first.child.killed).isFalse();
    assertThat(finish(acquire(job -> spec(job).setTasksPerJvm(2))).child).isSameAs(first.child);
    assertThat(first.child.killed).isTrue();
  }

  @Test
  void aJobOnTheJvmsClassPathGetsAJvmForEachTaskUnlessItAsksForReuse() {
    Consumer<LocalJob.Builder> inJvm = job -> job.setClasspathInJvm(true).addClasspath("a.jar");
    FakeChild once = finish(acquire(inJvm)).child;
    assertThat(once.profile.classpath()).containsExactly("a.jar");
    assertThat(once.killed).isTrue();

    FakeChild kept = finish(acquire(inJvm.andThen(job -> spec(job).setTasksPerJvm(-1)))).child;
    assertThat(kept.killed).isFalse();
    pool.endJob("job_1_0001");
    assertThat(kept.killed).isTrue();
  }

  @Test
  void optionsThatNameTheTaskGetAJvmOfTheirOwn() {
    User user = finish(acquire(job -> spec(job).getMapBuilder().addJvmOptions("-Dt=@taskid@")));
    assertThat(user.child.profile.options()).containsExactly("-Dt=attempt_1_0001_m_000000_0");
    assertThat(user.child.killed).isTrue();
  }

  @Test
  void replacesAChildThatAsksToRetire() {
    User user = acquire(job -> {});
    pool.release(user);
    user.child.retire("leaked a thread");
    assertThat(user.child.killed).isTrue();
    assertThat(living()).hasSize(2);
  }

  @Test
  void idleChildrenExpireDownToThePrestartedNumber() {
    List<User> users = List.of(acquire(job -> {}), acquire(job -> {}), acquire(job -> {}));
    children.get(2).ready();
    users.forEach(this::finish);
    pool.tick(IDLE_TIME.minusSeconds(1), folder -> true);
    assertThat(living()).hasSize(3);
    pool.tick(IDLE_TIME, folder -> true);
    assertThat(living()).containsExactlyInAnyOrder(users.get(1).child, users.get(2).child);
  }

  @Test
  void idleChildrenMakeWayForOneThatNeedsTheirMemory() {
    User large = finish(acquire(job -> spec(job).getMapBuilder().setMemoryMb(4000)));
    assertThat(living()).containsExactly(large.child);
  }

  @Test
  void aChildThatCannotStartFailsItsTaskAndIsNotStartedAgain() {
    User user = acquire(job -> spec(job).getMapBuilder().addJvmOptions("-Xnonsense"));
    children.get(2).exit();
    assertThat(user.exit.outputTail()).isEqualTo("last words");
    assertThat(children).hasSize(3);
  }

  @Test
  void prestartingPausesWhenChildrenCannotStart() {
    acquire(job -> {}).child.exit();
    children.get(2).exit();
    assertThat(children).hasSize(3);
    timers.forEach(Runnable::run);
    pool.dispatch();
    assertThat(children).hasSize(4);
  }

  @Test
  void optionsUnderWhichChildrenDieWhileWarmingUpAreNotPrestartedAgain() {
    User tiny = acquire(job -> spec(job).getMapBuilder().addJvmOptions("-Xmx8m"));
    children.get(2).ready();
    pool.tick(IDLE_TIME, folder -> true);
    tiny.child.exit();
    FakeChild replacement = children.get(3);
    assertThat(replacement.profile).isEqualTo(tiny.child.profile);

    replacement.ready();
    replacement.exit();
    assertThat(children).hasSize(4);

    timers.forEach(Runnable::run);
    pool.dispatch();
    assertThat(children.get(4).profile).isEqualTo(JvmProfile.DEFAULT);
  }

  @Test
  void childrenAreNotReplacedOverAndOverWhileNoDiskIsUsable() {
    pool.tick(Duration.ofSeconds(1), folder -> false);
    assertThat(living()).isEmpty();

    timers.forEach(Runnable::run);
    pool.dispatch();
    assertThat(living()).hasSize(2);
  }

  private List<FakeChild> living() {
    return children.stream().filter(child -> !child.killed).toList();
  }

  private static JobSpec.Builder spec(LocalJob.Builder job) {
    return job.getJobBuilder().getSpecBuilder();
  }

  private User acquire(Consumer<LocalJob.Builder> change) {
    LocalJob.Builder job = LocalJob.newBuilder();
    spec(job).setJobId("job_1_0001").getMapBuilder().setMemoryMb(1024);
    change.accept(job);
    AttemptId id = AttemptId.newBuilder().setJobId("job_1_0001").build();
    User user = new User();
    pool.acquire(ChildRequest.forAttempt(job.build(), id, Path.of("logs"), false), user);
    return user;
  }

  private User finish(User user) {
    if (user.child == null) {
      children.get(children.size() - 1).ready();
    }
    pool.release(user);
    user.child.ready();
    return user;
  }

  private static final class User implements ChildUser {
    FakeChild child;
    Child.Exit exit;

    @Override
    public void assigned(Child assigned) {
      child = (FakeChild) assigned;
    }

    @Override
    public void received(FromChild message) {}

    @Override
    public void exited(Child.Exit how) {
      exit = how;
    }
  }
}
