package dev.drover.tasktracker.pool;

import dev.drover.protocol.message.ForgetJob;
import dev.drover.protocol.message.FromChild;
import dev.drover.protocol.message.ToChild;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts children ahead of need, lends them out, and ends those that are no longer worth their
 * memory. Compiled code is what makes a child fast, so work goes to the most recently used one, and
 * would rather wait a moment for one that is clearing up than take a new one. It belongs to the
 * event loop.
 */
public final class ChildPool {
  /** Sizes of a pool. Idle children make way when more would not fit. */
  public record Limits(int prestarted, int children, int memoryMb, Duration idleTime) {}

  private enum State {
    STARTING,
    IDLE,
    BUSY,
    /** Its work has ended, and it will soon be ready again. */
    CLEARING,
    /** Has been killed, but may not have exited yet. */
    DYING
  }

  private static final Duration WORTH_WAITING = Duration.ofMillis(300);
  private static final Duration READY_DEADLINE = Duration.ofMinutes(2);
  private static final Duration PRESTARTING_PAUSE = Duration.ofSeconds(30);

  private static final Logger LOG = LoggerFactory.getLogger(ChildPool.class);

  private final Child.Factory factory;
  private final Limits limits;
  private final BiConsumer<Duration, Runnable> timer;

  /** Most recently used first. */
  private final List<Slot> slots = new ArrayList<>();

  private final Map<ChildUser, ChildRequest> waiting = new LinkedHashMap<>();
  private JvmProfile popular = JvmProfile.DEFAULT;
  private boolean prestarting = true;
  private volatile int size;
  private final AtomicLong started = new AtomicLong();

  public ChildPool(Child.Factory factory, Limits limits, BiConsumer<Duration, Runnable> timer) {
    this.factory = factory;
    this.limits = limits;
    this.timer = timer;
  }

  /** For any thread. */
  public int size() {
    return size;
  }

  /** For any thread. */
  public long started() {
    return started.get();
  }

  public void acquire(ChildRequest request, ChildUser user) {
    waiting.put(user, request);
    dispatch();
  }

  /** Withdraws a request that has no child yet. */
  public void cancel(ChildUser user) {
    waiting.remove(user);
  }

  /** Takes back a child whose work succeeded. */
  public void release(ChildUser user) {
    for (Slot slot : select(slot -> slot.user == user)) {
      slot.user = null;
      slot.child.redirectOutput(Child.Output.DISCARD);
      if (slot.state == State.DYING || slot.isSpent()) {
        slot.retire();
      } else {
        slots.remove(slot);
        slots.add(0, slot);
        slot.enter(State.CLEARING);
        long episode = slot.episode;
        timer.accept(WORTH_WAITING, () -> slot.giveUpWaiting(episode));
      }
    }
    dispatch();
  }

  /** Kills a borrowed child. Its user hears when it has exited. */
  public void discard(ChildUser user) {
    select(slot -> slot.user == user).forEach(Slot::retire);
    dispatch();
  }

  public void endJob(String jobId) {
    ToChild forget =
        ToChild.newBuilder().setForgetJob(ForgetJob.newBuilder().setJobId(jobId)).build();
    for (Slot slot : slots) {
      if (slot.jobs.remove(jobId)) {
        slot.child.send(forget);
      }
      if (slot.tenancy != null && slot.tenancy.jobId().equals(jobId) && slot.user == null) {
        slot.retire();
      }
    }
    dispatch();
  }

  /** Lets time pass, and ends idle children that are too old or whose disk has failed. */
  public void tick(Duration elapsed, Predicate<Path> isOnUsableDisk) {
    for (int index = slots.size() - 1; index >= 0; index--) {
      Slot slot = slots.get(index);
      slot.timeInState = slot.timeInState.plus(elapsed);
      if (slot.state == State.IDLE && !isOnUsableDisk.test(slot.child.folder())) {
        slot.retire();
        pausePrestarting();
      }
      boolean expired =
          switch (slot.state) {
            case STARTING, CLEARING -> slot.hasSpent(READY_DEADLINE);
            case IDLE -> slot.hasSpent(limits.idleTime()) && isSurplus(slot);
            case BUSY, DYING -> false;
          };
      if (expired) {
        slot.retire();
      }
    }
    dispatch();
  }

  /** Serves those who wait, in order, then starts children for those who will come. */
  public void dispatch() {
    Set<Slot> promised = new HashSet<>();
    for (ChildUser user : List.copyOf(waiting.keySet())) {
      ChildRequest request = waiting.get(user);
      if (request == null) {
        continue;
      }
      Slot slot = bestFor(request, promised);
      if (slot == null) {
        makeRoom(request.profile(), promised);
        slot = start(request.profile());
      }
      if (slot.state == State.IDLE) {
        waiting.remove(user);
        slot.lend(request, user);
      } else {
        promised.add(slot);
      }
    }
    while (prestarting && living().size() < limits.prestarted() && fits(popular)) {
      start(popular);
    }
  }

  private @Nullable Slot bestFor(ChildRequest request, Set<Slot> promised) {
    Slot best = null;
    for (Slot slot : slots) {
      if (slot.suits(request)
          && !promised.contains(slot)
          && (best == null || slot.rank() < best.rank())) {
        best = slot;
      }
    }
    return best;
  }

  private void makeRoom(JvmProfile profile, Set<Slot> promised) {
    for (int index = slots.size() - 1; index >= 0 && !fits(profile); index--) {
      Slot slot = slots.get(index);
      if (slot.state == State.IDLE && !promised.contains(slot)) {
        slot.retire();
      }
    }
  }

  private boolean fits(JvmProfile profile) {
    List<Slot> living = living();
    long memoryMb = living.stream().mapToLong(slot -> slot.profile.memoryMb()).sum();
    return living.size() < limits.children() && memoryMb + profile.memoryMb() <= limits.memoryMb();
  }

  private boolean isSurplus(Slot slot) {
    return !slot.profile.isGeneral() || living().size() > limits.prestarted();
  }

  private Slot start(JvmProfile profile) {
    Slot slot = new Slot(profile);
    slots.add(slot);
    size = slots.size();
    started.incrementAndGet();
    return slot;
  }

  private List<Slot> living() {
    return select(slot -> slot.state != State.DYING);
  }

  private List<Slot> select(Predicate<Slot> chosen) {
    return slots.stream().filter(chosen).toList();
  }

  /** For when a child's replacement might end as it did, and so on without end. */
  private void pausePrestarting() {
    if (prestarting) {
      prestarting = false;
      timer.accept(PRESTARTING_PAUSE, () -> prestarting = true);
    }
  }

  /** The JVM could not start, or could not warm up. */
  private void diedUnused(JvmProfile profile, Child.Exit exit) {
    LOG.warn("A new child JVM {}. {}", exit.description(), exit.outputTail());
    if (profile.equals(popular)) {
      popular = JvmProfile.DEFAULT;
      pausePrestarting();
    }
  }

  /** Only one, since others may each be waiting for a child of their own. */
  private void failOneRequest(JvmProfile profile, Child.Exit exit) {
    waiting.entrySet().stream()
        .filter(entry -> profile.equals(entry.getValue().profile()))
        .map(Map.Entry::getKey)
        .findFirst()
        .ifPresent(
            user -> {
              waiting.remove(user);
              user.exited(exit);
            });
  }

  private final class Slot implements Child.Listener {
    final JvmProfile profile;
    final Child child;
    final Set<String> jobs = new HashSet<>();
    State state = State.STARTING;
    Duration timeInState = Duration.ZERO;
    long episode;
    boolean everReady;
    boolean slowToClear;
    int tasks;
    ChildRequest.@Nullable Tenancy tenancy;
    @Nullable ChildUser user;

    Slot(JvmProfile profile) {
      this.profile = profile;
      this.child = factory.start(profile, this);
    }

    boolean suits(ChildRequest request) {
      return state != State.BUSY
          && state != State.DYING
          && !slowToClear
          && profile.equals(request.profile())
          && (tenancy == null
              || (tenancy.equals(request.tenancy()) && !request.sparesWarmChildren()));
    }

    /** Lower is better: warm and idle, warm and clearing up, new and idle, still starting. */
    int rank() {
      return (tenancy == null ? 2 : 0) + (state == State.IDLE ? 0 : 1);
    }

    boolean isSpent() {
      return tenancy != null && tasks >= tenancy.maxTasks();
    }

    boolean hasSpent(Duration time) {
      return timeInState.compareTo(time) >= 0;
    }

    void enter(State next) {
      state = next;
      timeInState = Duration.ZERO;
      slowToClear = false;
      episode++;
    }

    void lend(ChildRequest request, ChildUser borrower) {
      enter(State.BUSY);
      user = borrower;
      tenancy = request.tenancy();
      tasks++;
      jobs.add(request.jobId());
      if (profile.isGeneral()) {
        popular = profile;
      }
      borrower.assigned(child);
    }

    void giveUpWaiting(long clearing) {
      if (episode == clearing) {
        slowToClear = true;
        dispatch();
      }
    }

    void retire() {
      if (state != State.DYING) {
        enter(State.DYING);
        child.kill();
      }
    }

    @Override
    public void received(FromChild message) {
      if (user != null) {
        user.received(message);
      } else if (message.hasReady() && state != State.DYING) {
        String reason = message.getReady().getRetireReason();
        if (reason.isEmpty()) {
          everReady = true;
          enter(State.IDLE);
        } else {
          LOG.info("Retiring a child: {}", reason);
          retire();
        }
        dispatch();
      }
    }

    @Override
    public void exited(Child.Exit exit) {
      slots.remove(this);
      size = slots.size();
      boolean retired = state == State.DYING;
      enter(State.DYING);
      if (user != null) {
        user.exited(exit);
      } else if (!everReady) {
        diedUnused(profile, exit);
        failOneRequest(profile, exit);
      } else if (tasks == 0 && !retired) {
        diedUnused(profile, exit);
      }
      dispatch();
    }
  }
}
