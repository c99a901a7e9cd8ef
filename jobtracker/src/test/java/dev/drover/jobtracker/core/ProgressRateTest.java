package dev.drover.jobtracker.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.jobtracker.simulation.World;
import dev.drover.protocol.heartbeat.WorkerSession;
import dev.drover.protocol.message.HeartbeatRequest;
import dev.drover.protocol.message.HeartbeatResponse;
import dev.drover.protocol.message.Inquiry;
import dev.drover.protocol.message.WorkerInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** How often a worker is asked for progress when orders cut every held heartbeat short. */
class ProgressRateTest {
  private static final String WORKER = "busy";
  private static final int HOLDS = 30;
  private static final int MILLIS_EACH = 100;

  private final World world = new World();
  private final WorkerSession session =
      new WorkerSession(WORKER, 1, WorkerInfo.newBuilder().setCores(1).setMemoryMb(1024).build());

  @Test
  void inASmallClusterEveryTime() {
    assertThat(timesAsked(10)).isEqualTo(HOLDS);
  }

  @Test
  void inALargeClusterOnceForEachSecondThatAHoldWouldLast() {
    assertThat(timesAsked(500)).isEqualTo(HOLDS * MILLIS_EACH / 1000);
  }

  private int timesAsked(int otherWorkers) {
    for (int number = 0; number < otherWorkers; number++) {
      world.addWorker("idle-" + number, 1);
    }
    exchange();
    int asked = 0;
    for (int hold = 0; hold < HOLDS; hold++) {
      world.tracker.deliver(core -> core.inquire(WORKER, Inquiry.getDefaultInstance()));
      asked += exchange().getSkipProgress() ? 0 : 1;
    }
    return asked;
  }

  private HeartbeatResponse exchange() {
    HeartbeatRequest request = Objects.requireNonNull(session.poll());
    List<HeartbeatResponse> replies = new ArrayList<>();
    world.tracker.deliver(core -> core.heartbeat(request, replies::add));
    world.runFor(MILLIS_EACH);
    assertThat(replies).hasSize(1);
    session.answered(request, replies.get(0));
    return replies.get(0);
  }
}
