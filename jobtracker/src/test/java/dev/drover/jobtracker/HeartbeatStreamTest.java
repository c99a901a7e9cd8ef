package dev.drover.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.protocol.heartbeat.HeartbeatStream;
import dev.drover.protocol.message.HeartbeatRequest;
import dev.drover.protocol.message.HeartbeatResponse;
import dev.drover.protocol.security.Role;
import io.grpc.Status;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Both ends of the stream, over real RPC. The test's thread is the worker's event loop. */
@Timeout(60)
class HeartbeatStreamTest implements HeartbeatStream.Listener {
  private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
  private final Queue<String> outcomes = new ArrayDeque<>();
  private RunningTracker running;
  private HeartbeatStream stream;

  @BeforeEach
  void join(@TempDir Path data) throws InterruptedException {
    running = new RunningTracker(data);
    stream = new HeartbeatStream(running.connect(InstantWorker.ID, Role.WORKER), events::add, this);
    stream.send(heartbeat(1).build());
    assertThat(next()).isEqualTo("1 answered");
  }

  @AfterEach
  void stop() {
    running.close();
  }

  @Test
  void eachReplyFindsItsHeartbeatThoughALaterOneHasBeenApplied() throws InterruptedException {
    stream.send(heartbeat(2).setHold(true).build());
    stream.send(heartbeat(3).build());

    assertThat(List.of(next(), next())).containsExactlyInAnyOrder("2 answered", "3 answered");
  }

  @Test
  void aRevokedCredentialEndsAStreamThatIsOpen() throws InterruptedException {
    running.security.registry().revoke(InstantWorker.ID);
    stream.send(heartbeat(2).build());

    assertThat(next()).startsWith("2 UNAUTHENTICATED").contains("revoked");
  }

  @Test
  void onlyAStreamThatWasQuietBetweenTwoChecksIsReplaced() throws InterruptedException {
    stream.checkPulse();
    stream.send(heartbeat(2).build());
    assertThat(next()).isEqualTo("2 answered");
    stream.send(heartbeat(3).build());
    stream.checkPulse();
    assertThat(next()).isEqualTo("3 answered");

    stream.send(heartbeat(4).setHold(true).build());
    stream.checkPulse();
    stream.checkPulse();
    assertThat(next()).startsWith("4 DEADLINE_EXCEEDED").contains("not answered");
    stream.send(heartbeat(5).build());
    assertThat(next()).isEqualTo("5 answered");
  }

  @Override
  public void answered(HeartbeatRequest request, HeartbeatResponse response) {
    outcomes.add(request.getSequence() + " answered");
  }

  @Override
  public void failed(HeartbeatRequest request, Status status) {
    outcomes.add(request.getSequence() + " " + status.getCode() + ": " + status.getDescription());
  }

  private String next() throws InterruptedException {
    while (outcomes.isEmpty()) {
      events.take().run();
    }
    return outcomes.remove();
  }

  private static HeartbeatRequest.Builder heartbeat(long sequence) {
    return HeartbeatRequest.newBuilder()
        .setWorkerId(InstantWorker.ID)
        .setIncarnation(1)
        .setSequence(sequence)
        .setInfo(InstantWorker.INFO);
  }
}
