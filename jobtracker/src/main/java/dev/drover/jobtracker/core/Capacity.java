package dev.drover.jobtracker.core;

import dev.drover.protocol.message.TaskSpec;
import dev.drover.protocol.message.WorkerInfo;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Indexes of the workers in service, so that no question needs a scan of them all. */
final class Capacity implements CapacityView {
  /** How many workers a search looks at when it is only after a better choice. */
  static final int SEARCH_LIMIT = 64;

  private static final Comparator<Entry> ROOMIEST_FIRST =
      (a, b) ->
          a.freeCores != b.freeCores
              ? Integer.compare(b.freeCores, a.freeCores)
              : a.freeMemoryMb != b.freeMemoryMb
                  ? Integer.compare(b.freeMemoryMb, a.freeMemoryMb)
                  : Integer.compare(a.worker.ordinal, b.worker.ordinal);

  /** A worker as it was when it was indexed. */
  private record Entry(
      Worker worker, WorkerInfo info, List<String> hostKeys, int freeCores, int freeMemoryMb) {}

  private record Size(int cores, int memoryMb) {}

  private final Map<Worker, Entry> entries = new HashMap<>();
  private final NavigableSet<Entry> withFreeCores = new TreeSet<>(ROOMIEST_FIRST);
  private final Map<String, Set<Worker>> byHost = new HashMap<>();
  private final Map<String, Set<Worker>> byRack = new HashMap<>();
  private final Map<Size, Integer> sizes = new HashMap<>();
  private int cores;
  private long memoryMb;
  private long changes;

  /** To be called after a change to a worker's use, health or membership. */
  @SuppressWarnings("ReferenceEquality") // A new incarnation brings a new WorkerInfo.
  void update(Worker worker) {
    Entry now =
        worker.isInService()
            ? new Entry(
                worker, worker.info(), worker.hostKeys(), worker.freeCores(), worker.freeMemoryMb())
            : null;
    Entry before = now == null ? entries.remove(worker) : entries.put(worker, now);
    boolean sameWorker = before != null && now != null && before.info == now.info;
    if (before != null) {
      withFreeCores.remove(before);
      if (!sameWorker) {
        count(before, -1);
      }
    }
    if (now != null) {
      if (now.freeCores > 0 && worker.takesTasks()) {
        withFreeCores.add(now);
      }
      if (!sameWorker) {
        count(now, 1);
      }
    }
    changes++;
  }

  /** Grows with every update. */
  long changes() {
    return changes;
  }

  int workers() {
    return entries.size();
  }

  int cores() {
    return cores;
  }

  long memoryMb() {
    return memoryMb;
  }

  /** Whether some worker has a core and this much memory free. */
  boolean hasRoomFor(int taskMemoryMb) {
    return roomiest(1, taskMemoryMb, worker -> true) != null;
  }

  @Override
  public @Nullable Worker roomiest(TaskSpec task, Predicate<Worker> allowed) {
    return roomiest(task.getCores(), task.getMemoryMb(), allowed);
  }

  private @Nullable Worker roomiest(int taskCores, int taskMemoryMb, Predicate<Worker> allowed) {
    Entry entry = withFreeCores.isEmpty() ? null : withFreeCores.first();
    while (entry != null && entry.freeCores >= taskCores) {
      if (entry.freeMemoryMb < taskMemoryMb) {
        // The rest with this many free cores have no more memory.
        entry =
            withFreeCores.higher(
                new Entry(
                    entry.worker, entry.info, entry.hostKeys, entry.freeCores, Integer.MIN_VALUE));
      } else if (allowed.test(entry.worker)) {
        return entry.worker;
      } else {
        entry = withFreeCores.higher(entry);
      }
    }
    return null;
  }

  @Override
  public @Nullable Worker nearestToRoom(TaskSpec task, Predicate<Worker> allowed) {
    int looked = 0;
    for (Entry entry : withFreeCores) {
      if (entry.worker.isLargeEnoughFor(task) && allowed.test(entry.worker)) {
        return entry.worker;
      }
      if (++looked == SEARCH_LIMIT) {
        break;
      }
    }
    return null;
  }

  @Override
  public int countLargeEnough(TaskSpec task) {
    int count = 0;
    for (var size : sizes.entrySet()) {
      if (size.getKey().cores >= task.getCores() && size.getKey().memoryMb >= task.getMemoryMb()) {
        count += size.getValue();
      }
    }
    return count;
  }

  @Override
  public Collection<Worker> onHost(String hostKey) {
    return byHost.getOrDefault(hostKey, Set.of());
  }

  @Override
  public Collection<Worker> inRack(String rack) {
    return byRack.getOrDefault(rack, Set.of());
  }

  @Override
  public boolean hasSeveralRacks() {
    return byRack.size() > 1;
  }

  private void count(Entry entry, int sign) {
    WorkerInfo info = entry.info;
    cores += sign * info.getCores();
    memoryMb += sign * (long) info.getMemoryMb();
    sizes.merge(
        new Size(info.getCores(), info.getMemoryMb()), sign, (a, b) -> a + b == 0 ? null : a + b);
    entry.hostKeys.forEach(host -> list(byHost, host, entry.worker, sign));
    list(byRack, info.getRack(), entry.worker, sign);
  }

  private static void list(Map<String, Set<Worker>> index, String key, Worker worker, int sign) {
    Set<Worker> workers = index.computeIfAbsent(key, k -> new LinkedHashSet<>());
    if (sign > 0) {
      workers.add(worker);
    } else if (workers.remove(worker) && workers.isEmpty()) {
      index.remove(key);
    }
  }
}
