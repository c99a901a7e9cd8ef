package dev.drover.jobtracker.service;

import dev.drover.jobtracker.store.BlobStore;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.Acknowledgement;
import dev.drover.protocol.message.BlobChunk;
import dev.drover.protocol.message.BlobRef;
import dev.drover.protocol.message.HeartbeatRequest;
import dev.drover.protocol.message.HeartbeatResponse;
import dev.drover.protocol.message.InquiryAnswer;
import dev.drover.protocol.message.WorkerServiceGrpc;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;

/** Serves workers. Answers are handled on the network's threads, and so must not block. */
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
  public StreamObserver<HeartbeatRequest> heartbeat(StreamObserver<HeartbeatResponse> call) {
    return new HeartbeatReceiver(core, (ServerCallStreamObserver<HeartbeatResponse>) call);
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
}
