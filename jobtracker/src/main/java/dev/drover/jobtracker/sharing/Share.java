package dev.drover.jobtracker.sharing;

import dev.drover.protocol.settings.ShareRule;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A node in the tree of claims on the cluster: the root, a queue, a user within a queue, or a job.
 * Each node keeps its children that want cores sorted by who is next, so that a change costs the
 * logarithm of their number.
 *
 * @param <J> what stands for a job
 */
public final class Share<J> {
  /** Fewest cores for its weight; among equals, the one that has waited longest for a turn. */
  static final Comparator<Share<?>> FAIR =
      Comparator.<Share<?>>comparingDouble(share -> share.usedCores / share.rule.weight())
          .thenComparingLong(share -> share.lastTurn)
          .thenComparingDouble(share -> -share.rule.weight())
          .thenComparingLong(share -> share.arrival);

  static final Comparator<Share<?>> FIFO =
      Comparator.<Share<?>>comparingDouble(share -> -share.rule.weight())
          .thenComparingLong(share -> share.arrival);

  final Map<String, Share<J>> children = new LinkedHashMap<>();
  final @Nullable Share<J> parent;
  private final String kind;
  private final String name;
  private final @Nullable J job;
  private final long arrival;
  private final NavigableSet<Share<J>> wanting;
  private ShareRule rule;
  private int usedCores;
  private long lastTurn;
  private boolean wants;

  Share(
      @Nullable Share<J> parent,
      String kind,
      String name,
      @Nullable J job,
      ShareRule rule,
      long arrival,
      Comparator<Share<?>> childOrder) {
    this.parent = parent;
    this.kind = kind;
    this.name = name;
    this.job = job;
    this.rule = rule;
    this.arrival = arrival;
    this.wanting = new TreeSet<>(childOrder);
  }

  public String name() {
    return name;
  }

  public ShareRule rule() {
    return rule;
  }

  public int usedCores() {
    return usedCores;
  }

  /** Says whether this job has a task that is ready to run. */
  public void setWants(boolean value) {
    if (wants != value) {
      leaveLine();
      wants = value;
      joinLine();
      if (parent != null) {
        parent.setWants(!parent.wanting.isEmpty());
      }
    }
  }

  public void setWeight(double weight) {
    leaveLine();
    rule = new ShareRule(weight, rule.maxCores());
    joinLine();
  }

  /** Counts cores as taken by this job or, if negative, as given back. */
  public void charge(int cores) {
    charge(cores, 0);
  }

  /** Counts cores as taken, and sends the job behind its equals. Turns must grow. */
  public void charge(int cores, long turn) {
    for (Share<J> node = this; node != null; node = node.parent) {
      node.leaveLine();
      node.usedCores += cores;
      node.lastTurn = Math.max(node.lastTurn, turn);
      node.joinLine();
    }
  }

  /** The user or queue whose limit this job would pass by taking more cores. */
  public @Nullable Share<J> limitAgainst(int cores) {
    for (Share<J> node = this; node != null; node = node.parent) {
      if (node.isLimitedFor(cores)) {
        return node;
      }
    }
    return null;
  }

  /** How many more cores its limit allows. */
  public int headroom() {
    return rule.maxCores() > 0 ? Math.max(0, rule.maxCores() - usedCores) : Integer.MAX_VALUE;
  }

  /** A job's user or, where users have no shares, its queue. */
  public Share<J> holder() {
    return Objects.requireNonNull(parent);
  }

  @Override
  public String toString() {
    return kind + " " + name;
  }

  @Nullable J firstInLine() {
    for (Share<J> child : wanting) {
      J found = child.isLimitedFor(1) ? null : child.firstInLine();
      if (found != null) {
        return found;
      }
    }
    return job;
  }

  private boolean isLimitedFor(int cores) {
    return cores > headroom();
  }

  private void leaveLine() {
    if (wants && parent != null) {
      parent.wanting.remove(this);
    }
  }

  private void joinLine() {
    if (wants && parent != null) {
      parent.wanting.add(this);
    }
  }
}
