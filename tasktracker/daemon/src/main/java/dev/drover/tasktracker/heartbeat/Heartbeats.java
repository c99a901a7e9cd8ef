package dev.drover.tasktracker.heartbeat;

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
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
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
  private static final Duration FAREWELL_DEADLINE = Duration.ofMillis(500);
  private static final Set<Status.Code> REFUSALS =
      EnumSet.of(
          Status.Code.UNAUTHENTICATED,
          Status.Code.PERMISSION_DENIED,
          Status.Code.FAILED_PRECONDITION);

  private final WorkerSession session;
  private final ManagedChannel channel;
  private final WorkerServiceGrpc.WorkerServiceStub tracker;
  private final EventLoop loop;
  private final Listener listener;
  private boolean paused;
  private boolean stopped;
  private boolean complained;
  private volatile boolean connected;

  public Heartbeats(
      WorkerSession session, ManagedChannel channel, EventLoop loop, Listener listener) {
    this.session = session;
    this.channel = channel;
    this.tracker = WorkerServiceGrpc.newStub(channel).withExecutor(loop);
    this.loop = loop;
    this.listener = listener;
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

  public void answer(InquiryAnswer answer) {
    within(WorkerSession.CALL_DEADLINE)
        .answer(
            answer,
            observer(
                done -> {}, status -> LOG.debug("The answer to an inquiry was lost: {}", status)));
  }

  /** Sends no more heartbeats, and ignores the replies to those under way. */
  public void stop() {
    stopped = true;
  }

  /** Tells the JobTracker, if it is there, that this worker has gone; then runs the callback. */
  public void leave(Runnable then) {
    if (connected) {
      within(FAREWELL_DEADLINE)
          .heartbeat(session.farewell(), observer(reply -> then.run(), status -> then.run()));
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
      within(WorkerSession.CALL_DEADLINE)
          .heartbeat(
              request,
              observer(reply -> answered(request, reply), status -> failed(request, status)));
    }
  }

  private void answered(HeartbeatRequest request, HeartbeatResponse response) {
    if (stopped) {
      return;
    }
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

  private void failed(HeartbeatRequest request, Status status) {
    if (stopped) {
      return;
    }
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

  private WorkerServiceGrpc.WorkerServiceStub within(Duration deadline) {
    return tracker.withDeadlineAfter(deadline.toMillis(), TimeUnit.MILLISECONDS);
  }

  private static <T> StreamObserver<T> observer(Consumer<T> onReply, Consumer<Status> onFailure) {
    return new StreamObserver<>() {
      @Override
      public void onNext(T reply) {
        onReply.accept(reply);
      }

      @Override
      public void onError(Throwable error) {
        onFailure.accept(Status.fromThrowable(error));
      }

      @Override
      public void onCompleted() {}
    };
  }
}
