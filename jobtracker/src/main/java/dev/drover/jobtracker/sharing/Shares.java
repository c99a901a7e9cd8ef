package dev.drover.jobtracker.sharing;

import dev.drover.protocol.message.Priority;
import dev.drover.protocol.settings.JobTrackerSettings;
import dev.drover.protocol.settings.Settings;
import dev.drover.protocol.settings.ShareRule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose turn it is: between queues, then users, then jobs.
 *
 * @param <J> what stands for a job
 */
public final class Shares<J> {
  public static final String DEFAULT_QUEUE = "default";

  private final Share<J> root = new Share<>(null, "", "", null, ShareRule.ORDINARY, 0, Share.FAIR);
  private final Map<String, ShareRule> queueRules = new LinkedHashMap<>();
  private final Map<String, ShareRule> userRules;
  private final boolean fifo;
  private long arrivals;

  public Shares(Settings settings) {
    fifo = settings.get(JobTrackerSettings.SCHEDULER).equals("fifo");
    userRules = fifo ? Map.of() : settings.get(JobTrackerSettings.USERS);
    queueRules.put(DEFAULT_QUEUE, ShareRule.ORDINARY);
    queueRules.putAll(settings.get(JobTrackerSettings.QUEUES));
    queueRules.keySet().forEach(this::queue);
  }

  public static double weightOf(Priority priority) {
    return switch (priority) {
      case PRIORITY_VERY_LOW -> 0.25;
      case PRIORITY_LOW -> 0.5;
      case PRIORITY_NORMAL, UNRECOGNIZED -> 1;
      case PRIORITY_HIGH -> 2;
      case PRIORITY_VERY_HIGH -> 4;
    };
  }

  public Share<J> add(String queue, String user, String jobId, Priority priority, J job) {
    Share<J> parent = queue(queue);
    if (!fifo) {
      parent = child(parent, "user", user, null, userRule(user), Share.FAIR);
    }
    return child(parent, "job", jobId, job, new ShareRule(weightOf(priority), 0), Share.FAIR);
  }

  /** Forgets a job that holds no cores, and its user and queue if they have nothing else. */
  public void remove(Share<J> job) {
    job.setWants(false);
    Share<J> node = job;
    while (node.parent != null
        && node.children.isEmpty()
        && !(node.parent == root && queueRules.containsKey(node.name()))) {
      node.parent.children.remove(node.name());
      node = node.parent;
    }
  }

  /** The job that should get the next free place. */
  public @Nullable J firstInLine() {
    return root.firstInLine();
  }

  /** Those that are configured, and those that have jobs. */
  public Collection<Share<J>> queues() {
    return root.children.values();
  }

  public ShareRule queueRule(String queue) {
    return queueRules.getOrDefault(queue, ShareRule.ORDINARY);
  }

  public ShareRule userRule(String user) {
    return userRules.getOrDefault(user, ShareRule.ORDINARY);
  }

  public boolean isEmpty() {
    return root.usedCores() == 0
        && queues().size() == queueRules.size()
        && queues().stream().allMatch(queue -> queue.children.isEmpty());
  }

  /**
   * Divides cores between queues by weight. None gets more than it asks for or its limit allows,
   * and what one leaves goes to the others.
   */
  public Map<String, Double> divide(int cores, Map<String, Long> demands) {
    record Claim(String queue, double weight, double most) {}
    List<Claim> claims = new ArrayList<>();
    double weights = 0;
    for (var demand : demands.entrySet()) {
      ShareRule rule = queueRule(demand.getKey());
      long limit = rule.maxCores() > 0 ? rule.maxCores() : Long.MAX_VALUE;
      claims.add(
          new Claim(demand.getKey(), rule.weight(), (double) Math.min(limit, demand.getValue())));
      weights += rule.weight();
    }
    claims.sort(Comparator.comparingDouble(claim -> claim.most / claim.weight));
    Map<String, Double> shares = new LinkedHashMap<>();
    double left = cores;
    for (Claim claim : claims) {
      double share = Math.min(claim.most, left * claim.weight / weights);
      shares.put(claim.queue, share);
      left -= share;
      weights -= claim.weight;
    }
    return shares;
  }

  private Share<J> queue(String name) {
    return child(root, "queue", name, null, queueRule(name), fifo ? Share.FIFO : Share.FAIR);
  }

  private Share<J> child(
      Share<J> parent,
      String kind,
      String name,
      @Nullable J job,
      ShareRule rule,
      Comparator<Share<?>> childOrder) {
    return parent.children.computeIfAbsent(
        name, absent -> new Share<>(parent, kind, name, job, rule, ++arrivals, childOrder));
  }
}
