package dev.drover.jobtracker.core;

import dev.drover.jobtracker.sharing.Share;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What a queue has, wants and is due, at one moment. */
final class QueueLoad {
  /** Keeps a share that should be whole from falling just short of it. */
  private static final double ROUNDING = 1e-6;

  final Share<Job> queue;
  final List<Job> jobs = new ArrayList<>();
  long waitingTasks;
  int fairCores;

  private final Map<Share<Job>, Long> waitingCoresByHolder = new HashMap<>();
  private long waitingCores;
  private int smallestWaitingCores = Integer.MAX_VALUE;

  private QueueLoad(Share<Job> queue) {
    this.queue = queue;
  }

  static List<QueueLoad> of(Cluster cluster) {
    Map<String, QueueLoad> loads = new LinkedHashMap<>();
    cluster.shares.queues().forEach(queue -> loads.put(queue.name(), new QueueLoad(queue)));
    for (Job job : cluster.jobs.values()) {
      Objects.requireNonNull(loads.get(job.queue)).add(job, cluster.capacity);
    }
    Map<String, Long> demands = new LinkedHashMap<>();
    loads.forEach((name, load) -> demands.put(name, load.queue.usedCores() + load.waitingCores));
    Map<String, Double> shares = cluster.shares.divide(cluster.capacity.cores(), demands);
    loads.forEach(
        (name, load) -> load.fairCores = (int) (shares.getOrDefault(name, 0.0) + ROUNDING));
    return List.copyOf(loads.values());
  }

  /** How many more cores it is due and could use. */
  int shortfall() {
    int shortfall = fairCores - queue.usedCores();
    return shortfall >= smallestWaitingCores ? shortfall : 0;
  }

  private void add(Job job, CapacityView capacity) {
    jobs.add(job);
    Stage stage = job.readyStage();
    if (stage == null) {
      return;
    }
    int cores = stage.spec.getCores();
    waitingTasks += stage.waiting();
    Share<Job> holder = job.share.holder();
    long allowed = (holder.headroom() - waitingCoresByHolder.getOrDefault(holder, 0L)) / cores;
    if (allowed > 0 && capacity.countLargeEnough(stage.spec) > 0) {
      // A job that waits for its set-up will want the cores of its maps a moment later.
      int tasks = stage == job.setup ? Math.max(1, job.maps.size) : stage.waiting();
      long wanted = cores * Math.min(allowed, tasks);
      waitingCoresByHolder.merge(holder, wanted, Long::sum);
      waitingCores += wanted;
      smallestWaitingCores = Math.min(smallestWaitingCores, cores);
    }
  }
}
