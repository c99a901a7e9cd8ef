package dev.drover.tasktracker.heartbeat;

import dev.drover.protocol.heartbeat.HeartbeatStream;
import dev.drover.protocol.heartbeat.WorkerSession;
import dev.drover.protocol.message.AttemptReport;
import dev.drover.protocol.message.HeartbeatRequest;
import dev.drover.protocol.message.HeartbeatResponse;
import dev.drover.protocol.message.InquiryAnswer;
import dev.drover.protocol.message.WorkerHealth;
import dev.drover.protocol.message.WorkerServiceGrpc;
import dev.drover.tasktracker.concurrent.EventLoop;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries a {@link WorkerSession}'s heartbeats over gRPC. It belongs to the event loop. */
public final class Heartbeats {
  /** What the JobTracker says. */
  public interface Listener {
    void obey(WorkerSession.Orders orders);

    /** The JobTracker will never accept this worker as it is. */
    void refused(String why);
  }

  private static final Logger LOG = LoggerFactory.getLogger(Heartbeats.class);
  private static final Duration RETRY_PAUSE = Duration.ofMillis(250);
  private static final Duration ANSWER_DEADLINE = Duration.ofSeconds(10);
  private static final Set<Status.Code> REFUSALS =
      EnumSet.of(
          Status.Code.UNAUTHENTICATED,
          Status.Code.PERMISSION_DENIED,
          Status.Code.FAILED_PRECONDITION);

  private final WorkerSession session;
  private final ManagedChannel channel;
  private final HeartbeatStream stream;
  private final EventLoop loop;
  private final Listener listener;
  private Runnable afterFarewell = () -> {};
  private boolean paused;
  private boolean stopped;
  private boolean complained;
  private volatile boolean connected;

  public Heartbeats(
      WorkerSession session, ManagedChannel channel, EventLoop loop, Listener listener) {
    this.session = session;
    this.channel = channel;
    this.stream = new HeartbeatStream(channel, loop, new Replies());
    this.loop = loop;
    this.listener = listener;
    loop.every(HeartbeatStream.PULSE, stream::checkPulse);
  }

  /** Whether the last heartbeat was accepted. For any thread. */
  public boolean isConnected() {
    return connected;
  }

  public void report(AttemptReport report) {
    session.report(report);
    sendWhatIsDue();
  }

  public void health(WorkerHealth health) {
    session.health(health);
    sendWhatIsDue();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The JobTracker says if no answer comes.
  public void answer(InquiryAnswer answer) {
    WorkerServiceGrpc.newFutureStub(channel)
        .withDeadlineAfter(ANSWER_DEADLINE.toMillis(), TimeUnit.MILLISECONDS)
        .answer(answer);
  }

  /** Sends no more heartbeats, and ignores the replies to those under way. */
  public void stop() {
    stopped = true;
  }

  /** Tells the JobTracker, if it is there, that this worker has gone; then runs the callback. */
  public void leave(Runnable then) {
    if (connected) {
      afterFarewell = then;
      stream.send(session.farewell());
    } else {
      then.run();
    }
  }

  private void sendWhatIsDue() {
    while (!paused && !stopped) {
      HeartbeatRequest request = session.poll();
      if (request == null) {
        return;
      }
      stream.send(request);
    }
  }

  private void obey(HeartbeatRequest request, HeartbeatResponse response) {
    WorkerSession.Orders orders = session.answered(request, response);
    if (!connected && session.isRegistered()) {
      LOG.info("Connected to the JobTracker");
    }
    connected = session.isRegistered();
    complained = false;
    try {
      listener.obey(orders);
    } finally {
      sendWhatIsDue();
    }
  }

  private void retry(HeartbeatRequest request, Status status) {
    session.failed(request);
    connected = false;
    if (REFUSALS.contains(status.getCode())) {
      stopped = true;
      listener.refused(String.valueOf(status.getDescription()));
      return;
    }
    if (!complained) {
      complained = true;
      LOG.warn(
          "Cannot reach the JobTracker ({}); tasks go on, and so do attempts to reach it",
          status.getCause() != null ? status.getCause().toString() : status.getDescription());
    }
    if (!paused) {
      paused = true;
      loop.after(RETRY_PAUSE, this::resume);
    }
  }

  private void resume() {
    paused = false;
    // Left to itself, gRPC would come to wait two minutes between attempts to connect.
    channel.resetConnectBackoff();
    sendWhatIsDue();
  }

  private final class Replies implements HeartbeatStream.Listener {
    @Override
    public void answered(HeartbeatRequest request, HeartbeatResponse response) {
      if (request.getLeaving()) {
        afterFarewell.run();
      } else if (!stopped) {
        obey(request, response);
      }
    }

    @Override
    public void failed(HeartbeatRequest request, Status status) {
      if (request.getLeaving()) {
        afterFarewell.run();
      } else if (!stopped) {
        retry(request, status);
      }
    }
  }
}
