package dev.drover.protocol.heartbeat;

import dev.drover.protocol.message.HeartbeatRequest;
import dev.drover.protocol.message.HeartbeatResponse;
import dev.drover.protocol.message.WorkerServiceGrpc;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Carries a worker's heartbeats in one gRPC call, and opens another after that has failed. A call
 * for each heartbeat would cost the JobTracker more than the heartbeat does. It belongs to the one
 * thread of its executor.
 */
public final class HeartbeatStream {
  /** How often the owner calls {@link #checkPulse}. */
  public static final Duration PULSE = WorkerSession.LONGEST_HOLD.multipliedBy(2);

  /** Hears once of each heartbeat that was sent. */
  public interface Listener {
    void answered(HeartbeatRequest request, HeartbeatResponse response);

    void failed(HeartbeatRequest request, Status status);
  }

  private final Channel channel;
  private final Executor executor;
  private final Listener listener;
  private @Nullable Call current;

  public HeartbeatStream(Channel channel, Executor executor, Listener listener) {
    this.channel = channel;
    this.executor = executor;
    this.listener = listener;
  }

  public void send(HeartbeatRequest request) {
    if (current == null) {
      current = new Call();
      current.rpc.start(current, new Metadata());
      current.rpc.request(Integer.MAX_VALUE);
    }
    current.unanswered.put(request.getSequence(), request);
    current.rpc.sendMessage(request);
  }

  /** Gives up a call on which nothing has come since the last check. */
  public void checkPulse() {
    Call call = current;
    if (call == null) {
      return;
    }
    if (call.quiet && !call.unanswered.isEmpty()) {
      call.rpc.cancel("No answer", null);
      call.end(
          Status.DEADLINE_EXCEEDED.withDescription(
              "it has not answered for at least " + PULSE.toSeconds() + " s"));
    }
    call.quiet = true;
  }

  private final class Call extends ClientCall.Listener<HeartbeatResponse> {
    final ClientCall<HeartbeatRequest, HeartbeatResponse> rpc =
        channel.newCall(
            WorkerServiceGrpc.getHeartbeatMethod(), CallOptions.DEFAULT.withExecutor(executor));
    final Map<Long, HeartbeatRequest> unanswered = new HashMap<>();
    boolean quiet;

    @Override
    public void onMessage(HeartbeatResponse response) {
      quiet = false;
      HeartbeatRequest request = unanswered.remove(response.getAnswers());
      if (request != null) {
        listener.answered(request, response);
      }
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
      end(status);
    }

    void end(Status status) {
      if (current == this) {
        current = null;
      }
      unanswered.values().forEach(request -> listener.failed(request, status));
      unanswered.clear();
    }
  }
}
