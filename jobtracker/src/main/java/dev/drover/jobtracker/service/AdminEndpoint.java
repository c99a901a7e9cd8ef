package dev.drover.jobtracker.service;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.Acknowledgement;
import dev.drover.protocol.message.AdminServiceGrpc;
import dev.drover.protocol.message.DrainHostRequest;
import dev.drover.protocol.message.Inquiry;
import dev.drover.protocol.message.PeerProbe;
import dev.drover.protocol.message.ProbeLinkRequest;
import dev.drover.protocol.message.ProbeLinkResponse;
import dev.drover.protocol.message.WorkerInfo;
import io.grpc.stub.StreamObserver;
import java.time.Duration;

/** Serves the administrator. */
final class AdminEndpoint extends AdminServiceGrpc.AdminServiceImplBase {
  /** Longer than a worker takes to give up on a peer. */
  private static final Duration PROBE_PATIENCE = Duration.ofSeconds(15);

  private final CoreThread core;
  private final Inquiries inquiries;

  AdminEndpoint(CoreThread core, Inquiries inquiries) {
    this.core = core;
    this.inquiries = inquiries;
  }

  @Override
  public void drainHost(DrainHostRequest request, StreamObserver<Acknowledgement> call) {
    Calls.acknowledge(call, () -> core.order(owned -> owned.drain(request.getHost())));
  }

  @Override
  public void probeLink(ProbeLinkRequest request, StreamObserver<ProbeLinkResponse> call) {
    Calls.answer(
        call,
        () -> {
          WorkerInfo to =
              core.ask(owned -> owned.worker(request.getToWorkerId()))
                  .orElseThrow(
                      () ->
                          new UserException("There is no worker " + request.getToWorkerId() + "."));
          Inquiry.Builder probe =
              Inquiry.newBuilder()
                  .setProbePeer(
                      PeerProbe.newBuilder()
                          .setAddress(to.getShuffleAddress())
                          .setPort(to.getShufflePort()));
          String error = inquiries.ask(request.getFromWorkerId(), probe, PROBE_PATIENCE).getError();
          return ProbeLinkResponse.newBuilder().setError(error).build();
        });
  }
}
