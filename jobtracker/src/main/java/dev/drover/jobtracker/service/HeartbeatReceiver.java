package dev.drover.jobtracker.service;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.HeartbeatRequest;
import dev.drover.protocol.message.HeartbeatResponse;
import dev.drover.protocol.message.WorkerInfo;
import dev.drover.protocol.rpc.Authentication;
import dev.drover.protocol.settings.Installation;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One worker's stream of heartbeats. They arrive on the network's threads, which must not block,
 * and are answered on the core's or the journal's.
 */
final class HeartbeatReceiver implements StreamObserver<HeartbeatRequest> {
  private final CoreThread core;
  private final ServerCallStreamObserver<HeartbeatResponse> call;
  private @Nullable Reply held;
  private boolean ended;

  HeartbeatReceiver(CoreThread core, ServerCallStreamObserver<HeartbeatResponse> call) {
    this.core = core;
    this.call = call;
    // With a handler, a reply to a cancelled call is dropped; without, it would throw.
    call.setOnCancelHandler(this::hangUp);
  }

  @Override
  public synchronized void onNext(HeartbeatRequest request) {
    if (ended) {
      return;
    }
    try {
      Authentication.requireStillValid();
      if (request.getTrackerEpoch() == 0) {
        checkNewcomer(request.getWorkerId(), request.getInfo());
      }
    } catch (UserException | StatusRuntimeException refusal) {
      hangUp();
      Calls.fail(call, refusal);
      return;
    }
    Reply reply = new Reply(request);
    if (request.getHold()) {
      held = reply;
    }
    core.tell(owned -> owned.heartbeat(request, reply));
  }

  @Override
  public void onError(Throwable cause) {
    hangUp();
  }

  @Override
  public synchronized void onCompleted() {
    if (!ended) {
      hangUp();
      call.onCompleted();
    }
  }

  private synchronized void answer(HeartbeatResponse response) {
    if (!ended) {
      call.onNext(response);
    }
  }

  private synchronized void hangUp() {
    Reply last = held;
    if (!ended && last != null) {
      core.tell(owned -> owned.hungUp(last.workerId, last));
    }
    ended = true;
  }

  private static void checkNewcomer(String workerId, WorkerInfo info) {
    if (!info.getVersion().equals(Installation.VERSION)) {
      throw new UserException(
          "Worker %s runs Drover %s, and the JobTracker Drover %s. Install the same version on both; start-cluster.sh does."
              .formatted(workerId, info.getVersion(), Installation.VERSION));
    }
    if (workerId.isEmpty() || info.getCores() < 1 || info.getMemoryMb() < 1) {
      throw new UserException("A worker needs an id, at least one core, and some memory.");
    }
  }

  private final class Reply implements Consumer<HeartbeatResponse> {
    final String workerId;
    final long sequence;

    Reply(HeartbeatRequest request) {
      workerId = request.getWorkerId();
      sequence = request.getSequence();
    }

    @Override
    public void accept(HeartbeatResponse response) {
      answer(response.toBuilder().setAnswers(sequence).build());
    }
  }
}
