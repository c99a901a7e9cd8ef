package dev.drover.jobtracker.core;

import dev.drover.protocol.message.JobRecord.Locality;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.message.TaskSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which of a stage's waiting tasks goes to which worker. It changes nothing, and never
 * leaves a place empty in the hope of a nearer one.
 */
final class Placement {
  /** How many retries are tried before a task that has not run yet. */
  private static final int RETRY_LIMIT = 16;

  private static final long RETURN_MILLIS = 3000;

  record Choice(int task, Worker worker, Locality locality, boolean speculative) {}

  private final CapacityView capacity;
  private final Time time;
  private final Job job;
  private final Stage stage;
  private final TaskSpec size;
  private final @Nullable Worker reserved;

  /** {@code reserved} is a worker that is being left to empty for a job further up the line. */
  Placement(CapacityView capacity, Time time, Job job, Stage stage, @Nullable Worker reserved) {
    this.capacity = capacity;
    this.time = time;
    this.job = job;
    this.stage = stage;
    this.size = stage.spec;
    this.reserved = reserved;
  }

  @Nullable Choice choose() {
    Choice choice = chooseAmong(stage.retries, false);
    if (choice == null && stage.firstUnlaunched() >= 0) {
      Predicate<Worker> allowed = allowedFor(null);
      Worker roomiest = capacity.roomiest(size, allowed);
      choice = roomiest == null ? null : chooseUnlaunched(roomiest, allowed);
    }
    return choice != null ? choice : chooseAmong(stage.stragglers, true);
  }

  /** If no worker has room only because smaller tasks keep taking it, one to leave to empty. */
  @Nullable Worker toReserve() {
    Predicate<Worker> allowed = allowedFor(null);
    return capacity.roomiest(size, allowed) == null ? capacity.nearestToRoom(size, allowed) : null;
  }

  /** Whether some worker, now or when it has room, could run a rival to the task's attempt. */
  boolean hasWorkerForRival(Task task) {
    return leavesOneBesides(unwantedForRival(job, task));
  }

  private @Nullable Choice chooseAmong(Set<Task> tasks, boolean speculative) {
    int tried = 0;
    for (Task task : tasks) {
      Predicate<Worker> allowed =
          speculative ? allBut(unwantedForRival(job, task)) : allowedFor(task);
      Worker worker = capacity.roomiest(size, allowed);
      if (worker == null && !speculative && mayReturn(task)) {
        allowed = allowedFor(null);
        worker = capacity.roomiest(size, allowed);
      }
      if (worker != null) {
        List<String> hosts = hostsOf(task.index);
        Worker near = onHostOf(hosts, allowed);
        near = near != null ? near : inRackOf(hosts, allowed);
        return choice(task.index, hosts, near != null ? near : worker, speculative);
      }
      if (++tried == RETRY_LIMIT) {
        break;
      }
    }
    return null;
  }

  /** A retry waits only so long for another worker, but its last attempt is kept for one. */
  private boolean mayReturn(Task task) {
    return task.failures > 0
        && task.failures + 1 < size.getMaxAttempts()
        && time.since(task.failedAt) >= RETURN_MILLIS * task.failures * task.failures;
  }

  /** Looks from both ends: for a worker near the next map, and for a map near a free worker. */
  private Choice chooseUnlaunched(Worker roomiest, Predicate<Worker> allowed) {
    int next = stage.firstUnlaunched();
    List<String> hosts = hostsOf(next);
    if (hosts.isEmpty()) {
      return choice(next, hosts, roomiest, false);
    }
    Worker near = onHostOf(hosts, allowed);
    int other = near == null ? firstLocalTo(List.of(roomiest)) : -1;
    if (near == null && other < 0 && capacity.hasSeveralRacks()) {
      near = inRackOf(hosts, allowed);
      other = near == null ? firstLocalTo(capacity.inRack(roomiest.info().getRack())) : -1;
    }
    return other >= 0
        ? choice(other, hostsOf(other), roomiest, false)
        : choice(next, hosts, near != null ? near : roomiest, false);
  }

  private int firstLocalTo(Collection<Worker> workers) {
    int looked = 0;
    for (Worker worker : workers) {
      for (String host : worker.hostKeys()) {
        int map = job.splits.firstOn(host, stage.unlaunched);
        if (map >= 0) {
          return map;
        }
      }
      if (++looked == Capacity.SEARCH_LIMIT) {
        break;
      }
    }
    return -1;
  }

  private @Nullable Worker onHostOf(List<String> hosts, Predicate<Worker> allowed) {
    Worker best = null;
    for (String host : hosts) {
      best = roomiestOf(capacity.onHost(host), allowed, best);
    }
    return best;
  }

  private @Nullable Worker inRackOf(List<String> hosts, Predicate<Worker> allowed) {
    Worker best = null;
    if (capacity.hasSeveralRacks()) {
      for (String rack : racksOf(hosts)) {
        best = roomiestOf(capacity.inRack(rack), allowed, best);
      }
    }
    return best;
  }

  private @Nullable Worker roomiestOf(
      Collection<Worker> workers, Predicate<Worker> allowed, @Nullable Worker soFar) {
    Worker best = soFar;
    int looked = 0;
    for (Worker worker : workers) {
      if (worker.hasRoomFor(size)
          && (best == null || worker.freeCores() > best.freeCores())
          && allowed.test(worker)) {
        best = worker;
      }
      if (++looked == Capacity.SEARCH_LIMIT) {
        break;
      }
    }
    return best;
  }

  private Choice choice(int task, List<String> hosts, Worker worker, boolean speculative) {
    return new Choice(task, worker, localityOf(hosts, worker), speculative);
  }

  /** As in Hadoop, a cluster that names no racks is one rack. */
  private Locality localityOf(List<String> hosts, Worker worker) {
    if (hosts.isEmpty()) {
      return Locality.ELSEWHERE;
    }
    for (String host : hosts) {
      if (worker.hostKeys().contains(host)) {
        return Locality.SAME_HOST;
      }
    }
    return !capacity.hasSeveralRacks() || racksOf(hosts).contains(worker.info().getRack())
        ? Locality.SAME_RACK
        : Locality.ELSEWHERE;
  }

  /** A host's rack is known from a worker on it. */
  private List<String> racksOf(List<String> hosts) {
    List<String> racks = new ArrayList<>();
    for (String host : hosts) {
      Collection<Worker> workers = capacity.onHost(host);
      if (!workers.isEmpty()) {
        racks.add(workers.iterator().next().info().getRack());
      }
    }
    return racks;
  }

  private List<String> hostsOf(int task) {
    if (stage.kind != TaskKind.MAP || !job.splits.namesHosts()) {
      return List.of();
    }
    List<String> hosts = new ArrayList<>(job.splits.get(task).getHostsList());
    hosts.replaceAll(Splits::hostKey);
    return hosts;
  }

  /** Keeps off workers where the task or the job has had trouble, unless no other would do. */
  private Predicate<Worker> allowedFor(@Nullable Task task) {
    Set<Worker> shunned = leavesOneBesides(job.shunned) ? job.shunned : Set.of();
    if (task == null || task.failedOn.isEmpty()) {
      return allBut(shunned);
    }
    Set<Worker> unwanted = new LinkedHashSet<>(shunned);
    unwanted.addAll(task.failedOn);
    if (leavesOneBesides(unwanted)) {
      return allBut(unwanted);
    }
    Set<Worker> failedOn = Set.copyOf(task.failedOn);
    // One of the two must be risked: the one that has cost this task less so far.
    return allBut(task.failures > task.losses && leavesOneBesides(failedOn) ? failedOn : shunned);
  }

  static Set<Worker> unwantedForRival(Job job, Task task) {
    Set<Worker> unwanted = new LinkedHashSet<>(job.shunned);
    unwanted.addAll(task.failedOn);
    task.running.forEach(attempt -> unwanted.add(attempt.worker));
    return unwanted;
  }

  private boolean leavesOneBesides(Set<Worker> unwanted) {
    if (unwanted.isEmpty()) {
      return true;
    }
    return unwanted.stream().filter(w -> w.isInService() && w.isLargeEnoughFor(size)).count()
        < capacity.countLargeEnough(size);
  }

  private Predicate<Worker> allBut(Set<Worker> unwanted) {
    return worker -> worker != reserved && !unwanted.contains(worker);
  }
}
