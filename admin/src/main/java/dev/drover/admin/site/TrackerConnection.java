package dev.drover.admin.site;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.AdminServiceGrpc;
import dev.drover.protocol.message.ClientServiceGrpc;
import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.GetClusterRequest;
import dev.drover.protocol.message.ProbeLinkRequest;
import dev.drover.protocol.rpc.Channels;
import dev.drover.protocol.security.Credential;
import dev.drover.protocol.settings.HostAndPort;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** What the operator's commands ask a JobTracker. A failed call throws {@link UserException}. */
public final class TrackerConnection implements AutoCloseable {
  private static final int CALL_SECONDS = 30;

  private final HostAndPort address;
  private final ManagedChannel channel;

  public TrackerConnection(HostAndPort address, Credential credential) {
    this.address = address;
    channel = Channels.open(address, credential);
  }

  public ClusterReport cluster() {
    return call(
        () ->
            ClientServiceGrpc.newBlockingStub(channel)
                .withDeadlineAfter(CALL_SECONDS, TimeUnit.SECONDS)
                .getCluster(GetClusterRequest.getDefaultInstance()));
  }

  /** Why one worker cannot fetch from another; empty if it can. */
  public String probeLink(String fromWorkerId, String toWorkerId) {
    ProbeLinkRequest request =
        ProbeLinkRequest.newBuilder()
            .setFromWorkerId(fromWorkerId)
            .setToWorkerId(toWorkerId)
            .build();
    return call(
        () ->
            AdminServiceGrpc.newBlockingStub(channel)
                .withDeadlineAfter(CALL_SECONDS, TimeUnit.SECONDS)
                .probeLink(request)
                .getError());
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }

  private <T> T call(Supplier<T> call) {
    try {
      return call.get();
    } catch (StatusRuntimeException e) {
      Status status = e.getStatus();
      if (status.getCode() != Status.Code.UNAVAILABLE
          && status.getCode() != Status.Code.DEADLINE_EXCEEDED) {
        throw new UserException(String.valueOf(status.getDescription()), e);
      }
      Throwable cause = status.getCause();
      throw new UserException(
          "The JobTracker at %s does not answer (%s). Check that it runs; start-cluster.sh restarts it."
              .formatted(address, cause == null ? status.getDescription() : cause.getMessage()),
          e);
    }
  }
}
