package dev.drover.jobtracker.simulation;

import dev.drover.protocol.heartbeat.HeartbeatStream;
import dev.drover.protocol.message.HeartbeatRequest;
import dev.drover.protocol.message.HeartbeatResponse;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Carries heartbeats, and loses, repeats, delays and so reorders them. */
public final class Network {
  /** The chance of each of those, for each message. */
  public double trouble;

  private final World world;
  private final Timeline timeline;
  private final Set<Call> open = new LinkedHashSet<>();
  private final Set<List<String>> brokenLinks = new HashSet<>();

  /** One call, which ends once: with a reply, a broken connection or its deadline. */
  private final class Call implements Consumer<HeartbeatResponse> {
    final SimulatedWorker worker;
    final HeartbeatRequest request;
    final Consumer<HeartbeatResponse> onReply;
    final Runnable onFailure;

    Call(
        SimulatedWorker worker,
        HeartbeatRequest request,
        Consumer<HeartbeatResponse> onReply,
        Runnable onFailure) {
      this.worker = worker;
      this.request = request;
      this.onReply = onReply;
      this.onFailure = onFailure;
    }

    @Override
    public void accept(HeartbeatResponse response) {
      if (worker.deaf || worker.cutOff || timeline.chance(trouble)) {
        mayNoticeLoss();
      } else {
        timeline.after(delay(), () -> end(() -> onReply.accept(response)));
      }
    }

    void mayNoticeLoss() {
      if (timeline.chance(0.7)) {
        timeline.after(delay(), this::fail);
      }
    }

    void fail() {
      end(
          () -> {
            onFailure.run();
            if (!worker.cutOff) {
              timeline.after(1, () -> world.tracker.deliver(core -> core.hungUp(worker.id, this)));
            }
          });
    }

    void end(Runnable outcome) {
      if (open.remove(this)) {
        outcome.run();
      }
    }
  }

  Network(World world) {
    this.world = world;
    this.timeline = world.timeline;
  }

  /** Stops fetches in both directions. Both still reach the JobTracker. */
  public void breakLink(SimulatedWorker one, SimulatedWorker other) {
    brokenLinks.add(List.of(one.id, other.id));
    brokenLinks.add(List.of(other.id, one.id));
  }

  void mendLink(SimulatedWorker one, SimulatedWorker other) {
    brokenLinks.remove(List.of(one.id, other.id));
    brokenLinks.remove(List.of(other.id, one.id));
  }

  boolean connects(SimulatedWorker from, SimulatedWorker to) {
    return from == to
        || (!from.cutOff && !to.cutOff && !brokenLinks.contains(List.of(from.id, to.id)));
  }

  void call(
      SimulatedWorker worker,
      HeartbeatRequest request,
      Consumer<HeartbeatResponse> onReply,
      Runnable onFailure) {
    Call call = new Call(worker, request, onReply, onFailure);
    open.add(call);
    timeline.after(HeartbeatStream.PULSE.toMillis(), call::fail);
    if (worker.cutOff || timeline.chance(trouble)) {
      call.mayNoticeLoss();
      return;
    }
    timeline.after(delay(), () -> arrive(call));
    if (timeline.chance(trouble)) {
      timeline.after(
          timeline.between(1, 20_000),
          () -> world.tracker.deliver(core -> core.heartbeat(request, new Unheard())));
    }
  }

  void breakAllCalls() {
    List.copyOf(open).forEach(Call::mayNoticeLoss);
  }

  void breakCallsOf(SimulatedWorker worker) {
    List.copyOf(open).stream().filter(call -> call.worker == worker).forEach(Call::fail);
  }

  private void arrive(Call call) {
    if (world.tracker.isUp()) {
      world.tracker.deliver(core -> core.heartbeat(call.request, call));
    } else {
      call.fail();
    }
  }

  private int delay() {
    return timeline.chance(trouble)
        ? timeline.between(1, timeline.chance(0.2) ? 15_000 : 1500)
        : timeline.between(1, 3);
  }

  /** The reply to a repeated request, for which nobody waits. */
  private static final class Unheard implements Consumer<HeartbeatResponse> {
    @Override
    public void accept(HeartbeatResponse response) {}
  }
}
