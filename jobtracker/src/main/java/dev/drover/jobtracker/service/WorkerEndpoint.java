package dev.drover.jobtracker.service;

import dev.drover.jobtracker.store.BlobStore;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.Acknowledgement;
import dev.drover.protocol.message.BlobChunk;
import dev.drover.protocol.message.BlobRef;
import dev.drover.protocol.message.HeartbeatRequest;
import dev.drover.protocol.message.HeartbeatResponse;
import dev.drover.protocol.message.InquiryAnswer;
import dev.drover.protocol.message.WorkerInfo;
import dev.drover.protocol.message.WorkerServiceGrpc;
import dev.drover.protocol.settings.Installation;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.function.Consumer;

/** Serves workers. Heartbeats are handled on the network's threads, and so must not block. */
final class WorkerEndpoint extends WorkerServiceGrpc.WorkerServiceImplBase {
  private final CoreThread core;
  private final BlobStore blobs;
  private final Inquiries inquiries;

  WorkerEndpoint(CoreThread core, BlobStore blobs, Inquiries inquiries) {
    this.core = core;
    this.blobs = blobs;
    this.inquiries = inquiries;
  }

  @Override
  public void heartbeat(HeartbeatRequest request, StreamObserver<HeartbeatResponse> call) {
    if (request.getTrackerEpoch() == 0) {
      try {
        checkNewcomer(request.getWorkerId(), request.getInfo());
      } catch (UserException e) {
        Calls.fail(call, e);
        return;
      }
    }
    String workerId = request.getWorkerId();
    Consumer<HeartbeatResponse> reply = response -> Calls.reply(call, response);
    // With a handler, a reply to a cancelled call is dropped; without, it would throw.
    ((ServerCallStreamObserver<HeartbeatResponse>) call)
        .setOnCancelHandler(() -> core.tell(owned -> owned.hungUp(workerId, reply)));
    core.tell(owned -> owned.heartbeat(request, reply));
  }

  @Override
  public void getBlob(BlobRef request, StreamObserver<BlobChunk> call) {
    try {
      BlobSender.send(blobs.path(request.getSha256()), (ServerCallStreamObserver<BlobChunk>) call);
    } catch (UserException e) {
      Calls.fail(call, e);
    }
  }

  @Override
  public void answer(InquiryAnswer request, StreamObserver<Acknowledgement> call) {
    Calls.acknowledge(call, () -> inquiries.answered(request));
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
}
