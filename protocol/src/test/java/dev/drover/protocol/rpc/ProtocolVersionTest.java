package dev.drover.protocol.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.protocol.message.ClientServiceGrpc;
import dev.drover.protocol.message.GetClusterRequest;
import dev.drover.protocol.message.WorkerServiceGrpc;
import dev.drover.protocol.security.Caller;
import dev.drover.protocol.security.Role;
import dev.drover.protocol.security.TrackerSecurity;
import dev.drover.protocol.settings.HostAndPort;
import dev.drover.protocol.settings.Installation;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProtocolVersionTest {
  @Test
  void workersOfTheFirstReleaseAreToldApartThoughItsClientsAreNot() {
    assertThat(Headers.protocolOf(WorkerServiceGrpc.getHeartbeatMethod())).isNotEqualTo("1");
    assertThat(Headers.protocolOf(ClientServiceGrpc.getSubmitJobMethod())).isEqualTo("1");
  }

  @Test
  void anotherVersionIsRefusedWithBothNumbersAndTheRemedy(@TempDir Path data) throws IOException {
    TrackerSecurity security = TrackerSecurity.open(new Installation(data, data, data), null);
    Metadata headers = Headers.of(security.registry().issue(new Caller("ann", Role.USER)), "99");
    Server server =
        NettyServerBuilder.forAddress(security.bindAddress(0))
            .addService(
                Authentication.protect(
                    new ClientServiceGrpc.ClientServiceImplBase() {},
                    security.registry(),
                    Role.USER))
            .build()
            .start();
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(HostAndPort.LOOPBACK, server.getPort())
            .usePlaintext()
            .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
            .build();
    try {
      assertThatThrownBy(
              () ->
                  ClientServiceGrpc.newBlockingStub(channel)
                      .getCluster(GetClusterRequest.getDefaultInstance()))
          .hasMessageContainingAll(
              "FAILED_PRECONDITION", "protocol version 1", "version 99", "Install Drover");
    } finally {
      channel.shutdownNow();
      server.shutdownNow();
    }
  }
}
