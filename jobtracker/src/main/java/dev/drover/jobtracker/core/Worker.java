package dev.drover.jobtracker.core;

import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.HeartbeatResponse;
import dev.drover.protocol.message.TaskSpec;
import dev.drover.protocol.message.WorkerHealth;
import dev.drover.protocol.message.WorkerInfo;
import dev.drover.protocol.message.WorkerRecord;
import dev.drover.protocol.message.WorkerRecord.Membership;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A TaskTracker, through all its incarnations. After a change, {@link Capacity} must be told. */
final class Worker {
  final String id;
  final int ordinal;
  final Mailbox mailbox;
  final Map<AttemptId, Attempt> attempts = new LinkedHashMap<>();
  final Set<Presence> presences = new LinkedHashSet<>();

  /** Heartbeats that are to be answered as soon as the core has settled. */
  final List<Consumer<HeartbeatResponse>> newsCalls = new ArrayList<>(1);

  @Nullable Consumer<HeartbeatResponse> heldCall;

  /** Whether the held call came after the latest reply, and so may show that it was lost. */
  boolean heldCallIsNew;

  WorkerHealth health = WorkerHealth.getDefaultInstance();
  int usedCores;
  int usedMemoryMb;
  long sequence;
  long heardAt;
  long heardAtWall;
  long progressAskedAt;

  /** By this JobTracker, which from then on waits for its full report. */
  long firstHeardAt = Time.NEVER;

  /** Overdue or disconnected, but not yet given up. */
  boolean silent;

  boolean failedSinceSuccess;

  /** Failures since its last success that were its own fault and not the task's. */
  int faults;

  long setAsideSince = Time.NEVER;

  private WorkerRecord record;
  private List<String> hostKeys = List.of();

  Worker(String id, int ordinal, Set<Worker> awaitingReply) {
    this.id = id;
    this.ordinal = ordinal;
    this.mailbox = new Mailbox(() -> awaitingReply.add(this));
    this.record = WorkerRecord.newBuilder().setWorkerId(id).setMembership(Membership.LOST).build();
  }

  WorkerRecord record() {
    return record;
  }

  void setRecord(WorkerRecord latest) {
    record = latest;
    hostKeys =
        Stream.concat(
                Stream.of(info().getHost(), info().getShuffleAddress()),
                info().getHostAliasesList().stream())
            .map(Splits::hostKey)
            .distinct()
            .toList();
  }

  WorkerInfo info() {
    return record.getInfo();
  }

  /** The names by which a split or an operator may mean this machine. */
  List<String> hostKeys() {
    return hostKeys;
  }

  Membership membership() {
    return record.getMembership();
  }

  /** Whether its attempts and map outputs still count. */
  boolean isMember() {
    return membership() == Membership.JOINED || membership() == Membership.DRAINING;
  }

  boolean isSetAside() {
    return setAsideSince != Time.NEVER;
  }

  /** Whether it takes tasks, or will as soon as it is heard from. */
  boolean isInService() {
    return membership() == Membership.JOINED && !isSetAside() && health.getProblem().isEmpty();
  }

  boolean takesTasks() {
    return isInService() && mailbox.isOpen() && !silent;
  }

  int freeCores() {
    return info().getCores() - usedCores;
  }

  int freeMemoryMb() {
    return info().getMemoryMb() - usedMemoryMb;
  }

  boolean hasRoomFor(TaskSpec task) {
    return takesTasks() && freeCores() >= task.getCores() && freeMemoryMb() >= task.getMemoryMb();
  }

  /** Whether it would have room if it were idle. */
  boolean isLargeEnoughFor(TaskSpec task) {
    return info().getCores() >= task.getCores() && info().getMemoryMb() >= task.getMemoryMb();
  }

  @Override
  public String toString() {
    return id.contains(info().getHost()) ? id : id + " on " + info().getHost();
  }
}
